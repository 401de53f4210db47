import type { RawFrame } from '#protocol';
import { type CallRecord, PREFIX } from '../conform/call-record.js';
import { tightLimits } from '../conform/raw-link.js';
import { answer } from '../conform/steps.js';
import { Examiner, type Played } from './examiner.js';
import { Fault } from './fault.js';
import type { Launched } from './launch.js';
import { advance, type Model, nextForm, phaseOf, toolFor } from './model.js';
import { Outbox } from './outbox.js';
import { type AnswerName, labelOf, type Order, type Step } from './transcript.js';
import { answerOf, argumentsOf } from './values.js';
import type { Witness } from './witness.js';

/** What the length of a long text adds to its head in CBOR. */
const LENGTH_BYTES = 2;

/** Takes the steps of one run against one process. Each method throws a `Breach` if the provider does wrong. */
export class Player {
  readonly #launched: Launched;
  readonly #witness: Witness;
  readonly #outbox: Outbox;
  readonly #examiner: Examiner;
  readonly #made = new Map<number, Omit<Played, 'model'>>();
  readonly #patienceMs: number;
  #model: Model = new Map();
  /** The call that was last dealt with, and so the likeliest to matter in a failure. */
  suspect: number | undefined;

  constructor(launched: Launched, witness: Witness, patienceMs: number) {
    this.#launched = launched;
    this.#witness = witness;
    this.#outbox = new Outbox(launched, (frames, how) => witness.sent(frames, how));
    this.#examiner = new Examiner(launched.host, this.#outbox, witness, patienceMs);
    this.#patienceMs = patienceMs;
    launched.wire.onFrame = (frame) => witness.heard(frame);
  }

  /** Resolves with the `PHASE EVENT` that it was, if it was about a call. A step that is not possible is skipped. */
  async take(step: Step): Promise<string | undefined> {
    const next = advance(this.#model, step);
    if (!next) return undefined;
    const call = this.#played(labelOf(step));
    this.suspect = labelOf(step) ?? this.suspect;
    if (step.do === 'call') await this.#call(step);
    else if (call) await this.#move(call, step);
    else if (step.do === 'ping') await this.#ping(step);
    else await this.#outbox.post({ frame: { kind: 'link.novelty' } }, step.write);
    this.#model = next;
    await this.#examiner.frames();
    return call && step.do !== 'check' ? `${phaseOf(call.model)} ${step.do}` : undefined;
  }

  /** Checks every call, and that the provider still serves. */
  async checkAll(): Promise<void> {
    for (const call of this.#all()) {
      this.suspect = call.model.order.call;
      await this.#examiner.check(call);
    }
    await this.#examiner.roundTrip();
  }

  /** Closes the provider's input, with whatever calls are in flight. */
  async close(): Promise<void> {
    const { child, wire, host } = this.#launched;
    await this.#outbox.flush();
    for (const call of this.#all()) {
      this.#examiner.judge(call);
      // The end of its input ends every call, so whatever it says as it leaves has crossed that.
      call.record.hostSaid(call.record.frame('cancel'));
    }
    this.#witness.note('host', "closes the child's input");
    await wire.end();
    let exited = false;
    void child.ended.then(() => {
      exited = true;
      host.waiting.wake();
    });
    await host.waiting
      .until({ what: 'its exit', ms: this.#patienceMs }, () => exited)
      .catch(() => {
        throw new Fault('provider-lifetime', 'TR-4', 'it did not exit when its input ended');
      });
    await this.#examiner.frames();
  }

  #played(label: number | undefined): Played | undefined {
    const model = label === undefined ? undefined : this.#model.get(label);
    const made = model && this.#made.get(model.order.call);
    return model && made && { ...made, model };
  }

  #all(): Played[] {
    return [...this.#model.keys()].flatMap((label) => this.#played(label) ?? []);
  }

  async #call(order: Order): Promise<void> {
    const { host } = this.#launched;
    const tool = order.tool === 'unknown' ? 'no-such-tool' : toolFor(order);
    const admission = order.tool === 'echo' && order.admitted ? { admitted: true } : {};
    const [record, bare] = host.prepare(tool, undefined, {
      offerId: host.offerOf.get(toolFor(order)),
      ...admission,
    });
    const sizeWith = (text: string) => this.#outbox.sizeOf({ ...bare, args: argumentsOf(order, () => text) });
    const args = argumentsOf(order, (character, spare) => {
      const room = tightLimits.maxMessageBytes - spare - sizeWith('') - LENGTH_BYTES;
      return character.repeat(Math.max(0, room / (sizeWith(character) - sizeWith(''))));
    });
    this.#made.set(order.call, { record, args });
    this.#witness.name(record.id, order.call);
    await this.#outbox.post({ frame: { ...bare, args }, call: record, isAwaited: true }, order.write);
  }

  async #ping({ write }: Step): Promise<void> {
    const { link } = this.#launched.host;
    const before = link.pongs;
    await this.#outbox.post({ frame: { kind: 'link.ping' } }, write);
    await this.#outbox.flush();
    await this.#examiner.until('HS-3', 'link.pong', () => link.pongs > before);
  }

  async #answer(call: Played, nth: number, name: AnswerName): Promise<RawFrame> {
    const form = await this.#examiner.form(call, nth);
    return answer(call.record, form ?? '', answerOf(name, call.model.order.call, nth));
  }

  /** Waits until the host may send the admission, the answer or the credit that the call needs next. */
  async #awaited(call: Played, name: AnswerName = 'accept', chunks = 1): Promise<RawFrame> {
    const phase = phaseOf(call.model);
    if (phase === 'asking') return this.#answer(call, nextForm(call.model), name);
    if (phase === 'sending') await this.#examiner.streamStarted(call);
    else await this.#examiner.accepted(call);
    return phase === 'sending' ? call.record.frame('credit', { chunks }) : call.record.frame('admitted');
  }

  async #move(call: Played, step: Step): Promise<void> {
    const { record } = call;
    const post = (frame: RawFrame, told: CallRecord | undefined, isAwaited = false) =>
      this.#outbox.post({ frame, call: told, isAwaited }, step.write);
    switch (step.do) {
      case 'admit':
        return post(await this.#awaited(call), record, true);
      case 'answer':
        return post(await this.#awaited(call, step.with), record, true);
      case 'answer_withdrawn':
        return post(await this.#answer(call, 1, 'accept'), record);
      case 'credit':
        return post(await this.#awaited(call, undefined, step.chunks), record);
      case 'drain':
        for (await this.#examiner.creditSpent(call); !record.outcome; await this.#examiner.creditSpent(call))
          await post(record.frame('credit', { chunks: 1 }), record);
        return;
      case 'overtake': {
        const late = await this.#awaited(call);
        await post(record.frame('cancel'), record);
        return post(late, undefined);
      }
      case 'cancel':
      case 'release':
        return post(record.frame(step.do), record);
      case 'novelty':
        return post({ kind: `${PREFIX}novelty`, invocationId: record.id }, undefined);
      default:
        return this.#examiner.check(call);
    }
  }
}
