import { setTimeout as sleep } from 'node:timers/promises';
import { isRecord } from '#protocol';
import type { CallRecord } from '../conform/call-record.js';
import type { DifficultHost } from '../conform/difficult-host.js';
import { Breach, type RuleId } from '../conform/rules.js';
import { show } from '../conform/show.js';
import { hasCounter, judgeAccount, judgeCounter, judgeOutcome, nameOf } from './expected.js';
import { Fault } from './fault.js';
import { type CallModel, isRefused, nextForm, phaseOf } from './model.js';
import type { Outbox } from './outbox.js';
import { keyOf } from './values.js';
import type { Witness } from './witness.js';

/** A call that has been made: what should have happened to it, and what has. */
export interface Played {
  readonly model: CallModel;
  readonly record: CallRecord;
  readonly args: Record<string, unknown> | undefined;
}

/** Nothing says that a tool has stopped but its counter, so that is read until it has. */
const POLL_MS = 5;
const SIGNS_OF_LIFE = ['progress', 'interaction_request', 'result_start', 'result'];

/** Waits for what a provider owes, and throws a `Breach` if that is late or wrong. */
export class Examiner {
  constructor(
    private readonly host: DifficultHost,
    private readonly outbox: Outbox,
    private readonly witness: Witness,
    private readonly patienceMs: number,
  ) {}

  /** Throws if any frame so far has broken a rule. */
  async frames(): Promise<void> {
    await this.host.until({ what: 'nothing' }, () => true);
  }

  async until(rule: RuleId, what: string, look: () => unknown): Promise<void> {
    try {
      await this.host.until({ what, ms: this.patienceMs }, () => Boolean(look()));
    } catch (error) {
      if (!(error instanceof Breach)) throw error;
      await this.frames();
      const { down } = this.host.link;
      if (down) throw new Fault('provider-lifetime', 'CALL-8', `it stopped serving: ${down}`);
      throw new Fault('provider-replies', rule, `waited in vain for ${what}`);
    }
  }

  /** Waits for something in a call, unless the call ends first in a way that it should not. */
  async #within(call: Played, rule: RuleId, what: string, look: () => unknown): Promise<void> {
    await this.outbox.flushFor(call.record);
    await this.until(rule, `${what} of ${nameOf(call.model)}`, () => look() || call.record.outcome);
    this.judge(call);
  }

  accepted(call: Played): Promise<void> {
    return this.#within(call, 'CALL-1', 'accepted or rejected', () => call.record.accepted);
  }

  async form(call: Played, nth: number): Promise<string | undefined> {
    const { record, model } = call;
    await this.#within(
      call,
      model.answers.length > 0 ? 'FORM-4' : 'CALL-6',
      `form ${nth}`,
      () => record.forms[nth - 1],
    );
    return record.forms[nth - 1];
  }

  async streamStarted(call: Played): Promise<void> {
    await this.#within(call, 'CALL-6', 'result_start', () => call.record.transfer);
    if (!call.record.isStream)
      throw new Fault(
        'provider-results',
        'STREAM-1',
        `${nameOf(call.model)} gave its bytes without a stream`,
      );
  }

  /** Resolves once a stream has ended or can go no further without credit. */
  async creditSpent(call: Played): Promise<void> {
    const { record, model } = call;
    const length = model.order.tool === 'stream' ? model.order.length : 0;
    const isWhole = () => (record.transfer?.byteLength ?? 0) >= length;
    await this.outbox.flush();
    await this.streamStarted(call);
    await this.#within(
      call,
      'STREAM-1',
      'a chunk, with credit to spend,',
      () => record.credit === 0 || isWhole(),
    );
    if (isWhole()) await this.#within(call, 'STREAM-2', 'the result_end', () => false);
  }

  /** Waits until the call has come to rest. */
  async rest(call: Played): Promise<void> {
    const { model, record } = call;
    const phase = phaseOf(model);
    if (phase === 'waiting') await this.accepted(call);
    else if (phase === 'running') await this.#within(call, 'CALL-6', 'the progress', () => record.progressed);
    else if (phase === 'asking') await this.form(call, nextForm(model));
    else if (phase === 'sending') await this.creditSpent(call);
    else if (phase === 'over' && isRefused(model.order)) await this.accepted(call);
    else if (phase === 'over')
      await this.#within(call, model.answers.length > 0 ? 'FORM-4' : 'CALL-6', 'the end', () => false);
  }

  /** Judges all that has come of a call so far. */
  judge({ model, record, args }: Played): void {
    const { order, ended } = model;
    const fault = record.outcome && judgeOutcome(model, args, record.outcome);
    if (fault) throw fault;
    if (record.accepted && isRefused(order)) {
      const rule = order.tool === 'unfit' ? 'CALL-2' : 'CALL-3';
      throw new Fault(
        'provider-results',
        rule,
        `${nameOf(model)} was accepted, with ${show(args)} as arguments`,
      );
    }
    if (!ended) return;
    // Whatever crossed the ending on the wire was set off by an earlier frame, and these cannot have been.
    const wentOn =
      this.witness.count(order.call, 'interaction_request') > nextForm(model) ||
      (order.tool === 'stream' &&
        !model.drained &&
        this.witness.count(order.call, 'result_chunk') > model.credit);
    if (wentOn) throw new Fault('provider-stops', 'END-2', `${nameOf(model)} went on after it was ended`);
  }

  async check(call: Played): Promise<void> {
    await this.outbox.flush();
    await this.rest(call);
    if (hasCounter(call.model)) await this.#audit(call);
    this.judge(call);
    if (call.model.ended === 'cancel' && this.host.agreesTo('reconcile')) await this.#inquire(call);
  }

  /** Asks what became of a cancelled call, and holds the answer against what was seen of it. */
  async #inquire({ model, record }: Played): Promise<void> {
    if (record.isInquired) return;
    await this.outbox.post({ frame: record.frame('inquire'), call: record });
    await this.until('REC-2', `reconciled for ${nameOf(model)}`, () => record.account);
    const label = model.order.call;
    const fault = judgeAccount(model, record.account?.ran, {
      outcome: record.outcome?.type,
      hasSpoken: SIGNS_OF_LIFE.some((name) => this.witness.count(label, name) > 0),
      count: hasCounter(model) ? await this.#read(label) : undefined,
    });
    if (fault) throw fault;
  }

  /** Has a tool run from start to end, which gives the provider's other tools their turn to do wrong. */
  async roundTrip(): Promise<void> {
    await this.#read(0);
  }

  async #audit({ model, record }: Played): Promise<void> {
    const { call: label, tool } = model.order;
    const mustStop = tool === 'wait' && model.ended && this.witness.count(label, 'progress') > 0;
    const hasRun = record.outcome?.type === 'result';
    const deadline = Date.now() + this.patienceMs;
    let count = await this.#read(label);
    // A reading that was asked for in time proves nothing, however late it comes.
    for (let isLate = false; mustStop && count === 0 && !isLate; count = await this.#read(label)) {
      isLate = Date.now() > deadline;
      await sleep(POLL_MS);
    }
    this.witness.note('host', `reads the counter of call ${label} with count: ${show(count)}`);
    if (mustStop && count === 0)
      throw new Fault('provider-stops', 'END-2', `${nameOf(model)} is still running after it was ended`);
    const fault = judgeCounter(model, hasRun, count);
    if (fault) throw fault;
  }

  async #read(label: number): Promise<unknown> {
    const [probe, frame] = this.host.prepare('count', { key: keyOf(label), add: 0 });
    const what = `a call of count that reads ${keyOf(label)}`;
    this.witness.name(probe.id, undefined);
    await this.outbox.post({ frame, call: probe });
    await this.until('CALL-8', `the acceptance of ${what}`, () => probe.accepted || probe.outcome);
    if (!probe.outcome) await this.outbox.post({ frame: probe.frame('admitted'), call: probe });
    await this.until('CALL-8', `the end of ${what}`, () => probe.outcome);
    await this.outbox.post({ frame: probe.frame('release'), call: probe });
    const { outcome } = probe;
    const value = outcome?.type === 'result' ? outcome.result.structuredContent : undefined;
    if (isRecord(value) && typeof value.count === 'number') return value.count;
    const rule = outcome?.type === 'rejected' ? 'CALL-2' : 'CALL-6';
    throw new Fault('provider-results', rule, `${what} got ${show(outcome)}`);
  }
}
