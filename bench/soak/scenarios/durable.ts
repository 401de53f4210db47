import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectProvider, defineTool } from 'capbroker';
import { ServerClient, SessionClient, type SessionEvent } from 'capbroker/client';
import * as z from 'zod';
import { HostProcess } from '../../restart/host-process.js';
import { type Job, makePayments, needsApproval } from '../durable-caller.js';
import { type Random, seeded } from '../random.js';
import type { Scenario } from '../scenario.js';
import { receiptFor } from '../workload.js';

const SESSIONS = 16;
const LONGEST_WORK_MS = 20;
/** About as long as a host takes to start, restore its calls and be found. */
const LONGEST_SHORT_LIFE_MS = 1_000;

const asksForm = (id: number) => id % 4 === 0;
/** One in a hundred is long enough to go in chunks. */
const resultOf = (id: number, code: string) => receiptFor(id, code).repeat(id % 100 === 7 ? 20 : 1);

function paymentTool(name: string, runs: Map<number, number>, random: Random) {
  return defineTool({
    name,
    input: z.object({ id: z.int() }),
    async run({ id }, ctx) {
      runs.set(id, (runs.get(id) ?? 0) + 1);
      await sleep(random(LONGEST_WORK_MS));
      if (!asksForm(id)) return resultOf(id, '');
      const answer = await ctx.ask({ message: String(id), schema: z.object({ code: z.string() }) });
      return answer.action === 'accept' ? resultOf(id, answer.values.code) : answer.action;
    },
  });
}

/** Counts the events of each payment, and those that came in a later life of the host than the one before them. */
class Tally {
  life = 0;
  readonly outlived = new Map<string, number>();
  readonly #counts = new Map<string, number>();
  readonly #lastLives = new Map<string, number>();

  add(event: SessionEvent): void {
    if (!('callId' in event) || event.callId === undefined) return;
    const { callId } = event;
    const error = event.type === 'call_ended' ? event.error : undefined;
    const kind = error ? (error.code === 'unknown_tool' ? 'turned_away' : error.ran) : event.type;
    for (const key of [`${kind}`, `${kind} ${Number.parseInt(callId, 10)}`])
      this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
    if ((this.#lastLives.get(callId) ?? this.life) < this.life)
      this.outlived.set(event.type, (this.outlived.get(event.type) ?? 0) + 1);
    this.#lastLives.set(callId, this.life);
  }

  count(kind: string, id?: number): number {
    return this.#counts.get(id === undefined ? kind : `${kind} ${id}`) ?? 0;
  }
}

/** A durable host is killed over and over. While its provider lives, no call, form or approval shows it. */
export const durable: Scenario = {
  name: 'durable',
  async run({ size, random, scratch, check, figure }) {
    const [total, kills] = [Math.ceil(20_000 * size), Math.ceil(100 * size)];
    const host = new HostProcess(join(scratch, 'sessions.db'));
    const { token } = host;
    const { providers, sessions: url } = await host.start();
    const runs = new Map<number, number>();
    const delays = seeded(random(2 ** 32));
    const tools = ['open', 'guarded'].map((name) => paymentTool(name, runs, delays));
    const provider = await connectProvider({ url: providers, token, name: 'payments', tools });

    const tally = new Tally();
    const paid = new Set<number>();
    let taken = 0;
    let onTaken = () => {};
    const job: Job = {
      random: delays,
      server: new ServerClient({ url, token }),
      take() {
        onTaken();
        return taken < total ? taken++ : undefined;
      },
      onEvent: (event) => tally.add(event),
      onPaid(id, { result, error }) {
        const [block] = result?.content ?? [];
        if (block?.type === 'text' && block.text === resultOf(id, asksForm(id) ? `c${id}` : '')) paid.add(id);
        else figure(`payment ${id}`, error?.message ?? 'a wrong result');
      },
    };
    const clients = await Promise.all(
      Array.from({ length: SESSIONS }, (_, at) => SessionClient.createOrAttach({ url, token, id: `s${at}` })),
    );
    const working = Promise.all(clients.map((client) => makePayments(client, job)));

    // Kills go by the work done, so that a slow machine has as many under load as a fast one.
    const untilTaken = (count: number) =>
      new Promise<void>((resolve) => {
        onTaken = () => taken >= count && resolve();
        onTaken();
      });
    let isShortLife = false;
    while (tally.life < kills) {
      if (isShortLife) await sleep(random(LONGEST_SHORT_LIFE_MS));
      else await untilTaken(((tally.life + 0.5 + random(100) / 100) * total) / (kills + 1));
      await host.kill();
      isShortLife = ++tally.life < kills && random(5) === 0;
      if (isShortLife) host.spawn();
      else await host.start();
    }
    await working;

    const ids = Array.from({ length: total }, (_, id) => id);
    const checkNone = (rule: string, isFaulty: (id: number) => boolean) => {
      const { length } = ids.filter(isFaulty);
      check(rule, length === 0, `${length} of ${total}`);
    };
    const isAskedWrongly = (kind: string, needs: (id: number) => boolean) => (id: number) =>
      tally.count(kind, id) !== Number(needs(id));
    checkNone('no call ran twice', (id) => (runs.get(id) ?? 0) > 1);
    checkNone(
      'no call was lost: each ran, and ended once with its own result',
      (id) => !paid.has(id) || !runs.has(id) || tally.count('call_ended', id) !== 1,
    );
    checkNone("no call ended ran: 'maybe'", (id) => tally.count('maybe', id) > 0);
    checkNone('no form was asked twice, or not at all', isAskedWrongly('interaction_request', asksForm));
    checkNone(
      'no approval was asked twice, or not at all',
      isAskedWrongly('permission_request', needsApproval),
    );
    const { interactions, permissions } = await job.server.inbox();
    const left = interactions.length + permissions.length;
    check('nothing is left in the inbox', left === 0, left);
    const outlived = (type: SessionEvent['type']) => tally.outlived.get(type) ?? 0;
    check('the kills caught calls in flight', tally.outlived.size > 0, JSON.stringify([...tally.outlived]));
    figure('SIGKILLs', kills);
    figure('forms, approvals', `${tally.count('interaction_request')}, ${tally.count('permission_request')}`);
    figure(
      'of those, seen before a kill and resolved after it',
      `${outlived('interaction_resolved')}, ${outlived('permission_resolved')}`,
    );
    figure('turned away before the provider was back, and made again', tally.count('turned_away'));
    await provider.close();
    await host.kill();
  },
};
