import {
  type Client,
  ProtocolError,
  ProtocolErrorCode,
  RELATED_TASK_META_KEY,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import { Abortable, CallTable } from '#protocol';
import { requestOwner } from './delivery.js';
import { elicit } from './elicitation.js';
import type { RelayedCall } from './relayed-call.js';

/** How long a cancelled call is taken to be able to ask. */
const CANCELLED_MS = 60_000;

const ofTaskSchema = z.object({
  _meta: z.object({ [RELATED_TASK_META_KEY]: z.object({ taskId: z.string() }) }),
});

/** Gives what a server sends on one connection to the call that it belongs to. A 2025 server may not say which. */
export class Switchboard {
  /** By progress token. */
  readonly #calls = new CallTable<RelayedCall, number>();
  readonly #askers = new Set<string>();
  /** The latest two sessions to cancel or lose a call. The server may be working on that still, and may yet ask. */
  #cancelled: { sessionId: string | undefined; until: number }[] = [];
  #count = 0;

  constructor(
    client: Client,
    private readonly now: () => number,
  ) {
    // The SDK's own handler would refuse schemas that real servers send, such as one with a nullable field.
    client.fallbackRequestHandler = async ({ method, params }, { mcpReq }) => {
      if (method === 'elicitation/create') return this.#answer(params, mcpReq.signal);
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, `capbroker does not offer ${method}.`);
    };
    // The SDK's own would stop at the reply that starts a task.
    client.setNotificationHandler(
      'notifications/progress',
      ({ params: { progressToken, progress, total, message } }) =>
        this.#calls.get(Number(progressToken))?.ctx.progress({ current: progress, total, message }),
    );
  }

  get isIdle(): boolean {
    return this.#calls.size === 0;
  }

  /** Gives the call's progress token, by which it is also removed. */
  add(call: RelayedCall): number {
    this.#calls.set(++this.#count, call);
    return this.#count;
  }

  callWith(token: unknown): RelayedCall | undefined {
    return this.#calls.get(Number(token));
  }

  /** `wasCut` says that its reply never came, so the server may still be at work on it. */
  remove(token: number, wasCut: boolean): void {
    const ctx = this.#calls.get(token)?.ctx;
    const sessionId = ctx?.sessionId;
    this.#calls.delete(token);
    if (!wasCut && !(ctx && Abortable.isAborted(ctx))) return;
    const other = this.#cancelled.findLast((one) => one.sessionId !== sessionId) ?? [];
    this.#cancelled = [other, { sessionId, until: this.now() + CANCELLED_MS }].flat();
  }

  /** Whether a form that came now could only be this session's. Calls in flight are not counted. */
  isClearFor(sessionId: string | undefined): boolean {
    return this.#cancelled.every((one) => one.sessionId === sessionId || one.until <= this.now());
  }

  async #answer(params: unknown, signal: AbortSignal) {
    const taskId = ofTaskSchema.safeParse(params).data?._meta[RELATED_TASK_META_KEY].taskId;
    const carrier = requestOwner.getStore()?.ctx;
    const isOwner = (call: RelayedCall) =>
      taskId === undefined ? call.ctx === carrier : call.taskId === taskId;
    const tried = new Set<RelayedCall>();
    for (;;) {
      const open = this.#calls.all().filter((call) => !tried.has(call) && !call.ctx.signal.aborted);
      const call = open.find(isOwner) ?? (carrier ? undefined : this.#guess(open, tried, taskId));
      if (!call && tried.size > 0) return { action: 'cancel' };
      if (!call)
        throw new ProtocolError(
          ProtocolErrorCode.InvalidRequest,
          'This request cannot be tied to a call, so nobody was asked.',
        );
      if (open.length === 1) this.#askers.add(call.tool);
      tried.add(call);
      const result = await elicit(call, params, signal);
      // If the call ended under its form, the form may have been another call's.
      if (this.#calls.all().includes(call) || signal.aborted) return result;
    }
  }

  /** Within one session: a call with no form open, of a tool that is known to ask, and of those the newest. */
  #guess(
    open: RelayedCall[],
    tried: ReadonlySet<RelayedCall>,
    taskId: string | undefined,
  ): RelayedCall | undefined {
    const [first] = tried;
    const sessionId = (first ?? open[0])?.ctx.sessionId;
    const isAlone = open.every(({ ctx }) => ctx.sessionId === sessionId);
    if (!isAlone || !this.isClearFor(sessionId) || first?.ctx.signal.aborted) return undefined;
    // A task may ask before the reply that names it has been read.
    const likely = taskId === undefined ? open : open.filter((call) => call.taskId === undefined);
    const free = likely.filter(({ asking }) => asking === 0);
    return free.find(({ tool }) => this.#askers.has(tool)) ?? free.at(-1) ?? likely.at(-1);
  }
}
