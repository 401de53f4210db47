import { setTimeout as sleep } from 'node:timers/promises';
import { persist, type ServerClient, type SessionClient, type SessionEvent } from 'capbroker/client';
import type { Random } from './random.js';

const IN_FLIGHT = 4;
const LONGEST_THOUGHT_MS = 40;
const NEVER = new AbortController().signal;

export type Ending = Extract<SessionEvent, { type: 'call_ended' }>;

/** What the callers of one run share. */
export interface Job {
  readonly random: Random;
  readonly server: ServerClient;
  /** The number of the next payment, until there are no more. */
  take(): number | undefined;
  /** Hears each event once. */
  onEvent(event: SessionEvent): void;
  onPaid(id: number, ending: Ending): void;
}

export const needsApproval = (id: number): boolean => id % 3 === 0;

/** Makes payments in one session, and plays the person who approves them and fills in their forms. */
export async function makePayments(client: SessionClient, job: Job): Promise<void> {
  const waiting = new Map<string, (ending: Ending) => void>();
  const done = new AbortController();
  const reply = async (request: () => Promise<unknown>) => {
    await sleep(job.random(LONGEST_THOUGHT_MS));
    await persist(request, NEVER);
  };
  const read = async () => {
    const replies: Promise<void>[] = [];
    for await (const event of client.events({ signal: done.signal, reconnectMs: Infinity })) {
      if (event.type === 'sequence_gap') throw new Error(`Session ${client.id} has a gap in its events.`);
      job.onEvent(event);
      if (event.type === 'permission_request')
        replies.push(reply(() => client.respondToPermission(event.requestId, { decision: 'allow' })));
      else if (event.type === 'interaction_request') {
        const values = { code: `c${event.form.message}` };
        replies.push(reply(() => client.answer(event.interactionId, { action: 'accept', values })));
      } else if (event.type === 'call_ended') waiting.get(event.callId)?.(event);
    }
    await Promise.all(replies);
  };
  const pay = async (id: number, attempt: number): Promise<Ending> => {
    const callId = `${id}-${attempt}`;
    const ended = new Promise<Ending>((resolve) => waiting.set(callId, resolve));
    await persist(() => client.call(needsApproval(id) ? 'guarded' : 'open', { id }, { callId }), NEVER);
    const ending = await ended;
    waiting.delete(callId);
    if (ending.error?.code !== 'unknown_tool') return ending;
    // It reached a new host ahead of the provider, and was turned away.
    while ((await persist(() => job.server.tools(), NEVER)).length === 0) await sleep(50);
    return pay(id, attempt + 1);
  };
  const work = async () => {
    for (let id = job.take(); id !== undefined; id = job.take()) job.onPaid(id, await pay(id, 0));
  };
  const reading = read().catch((error) => done.signal.aborted || Promise.reject(error));
  await Promise.all(Array.from({ length: IN_FLIGHT }, work));
  done.abort();
  await reading;
}
