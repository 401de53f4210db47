// The 2026 revision has no requests from server to client. A call that asks returns `input_required`, and
// stays parked here until the client calls again with the answer, so the tool itself runs only once.
import {
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { type CancelTimer, type Clock, onAbort, randomId } from '#protocol';
import { type Elicit, inputRequestOf } from './asking.js';
import { callerOf } from './caller.js';
import { type Exchange, onAbandon, progressTo, type Run } from './exchange.js';
import { Meter } from './progress.js';

type Reply = CallToolResult | InputRequiredResult;

/** What a call must be asked for again, and by whom, to go on. */
interface Claim {
  readonly tool: string;
  readonly person: string | undefined;
}

const KEY = 'form';

export const UNKNOWN_STATE =
  'This requestState has been used or has expired. The tool may have run: check before calling it again.';

/** One call across its requests. */
class Conversation {
  readonly stop = new AbortController();
  readonly meter = new Meter();
  /** Takes the answer to the question that was last sent, while that is still open. */
  answer: ((reply: unknown) => void) | undefined;
  onProgress: Exchange['onProgress'] | undefined;
  #next: (() => Reply) | undefined;
  #wake = () => {};

  constructor(run: Run) {
    run({
      signal: this.stop.signal,
      elicit: this.#elicit,
      onProgress: (progress) => this.onProgress?.(progress),
    }).then(
      (result) => this.#offer(() => result),
      (error) =>
        this.#offer(() => {
          throw error;
        }),
    );
  }

  /** The call's next question, or its result. */
  async next(): Promise<Reply> {
    while (!this.#next)
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    const take = this.#next;
    this.#next = undefined;
    return take();
  }

  readonly #elicit: Elicit = (params, signal) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const request = inputRequestOf(params);
      const send = () => {
        this.answer = (reply) => {
          unwatch();
          resolve(reply);
        };
        return inputRequired({ inputRequests: { [KEY]: request } });
      };
      const unwatch = onAbort(signal, () => {
        if (this.#next === send) this.#next = undefined;
        reject(signal.reason);
      });
      this.#offer(send);
    });

  #offer(next: () => Reply): void {
    this.#next = next;
    this.#wake();
  }
}

/** The calls that wait for a 2026 client to come back. */
export class Rounds {
  readonly #parked = new Map<string, Claim & { conversation: Conversation; cancelTimer: CancelTimer }>();

  constructor(
    private readonly clock: Clock,
    private readonly abandonedMs: number,
  ) {}

  async serve(tool: string, ctx: ServerContext, run: Run): Promise<Reply> {
    const state = ctx.mcpReq.requestState();
    const claim = { tool, person: callerOf(ctx)?.id };
    const conversation = state === undefined ? new Conversation(run) : this.#resume(String(state), claim);
    conversation.onProgress = progressTo(ctx, conversation.meter);
    conversation.answer?.(ctx.mcpReq.inputResponses?.[KEY] ?? { action: 'cancel' });
    const unwatch = onAbandon(ctx, () => conversation.stop.abort());
    const reply = await conversation.next().finally(unwatch);
    conversation.onProgress = undefined;
    return isInputRequiredResult(reply) ? { ...reply, requestState: this.#park(claim, conversation) } : reply;
  }

  holds(state: string, person: Claim['person']): boolean {
    const parked = this.#parked.get(state);
    return parked !== undefined && parked.person === person;
  }

  close(): void {
    for (const state of [...this.#parked.keys()]) this.#take(state)?.stop.abort();
  }

  #park(claim: Claim, conversation: Conversation): string {
    const state = randomId(24);
    const cancelTimer = this.clock.scheduleTimeout(() => this.#take(state)?.stop.abort(), this.abandonedMs, {
      purpose: 'idle',
    });
    this.#parked.set(state, { ...claim, conversation, cancelTimer });
    return state;
  }

  #resume(state: string, { tool, person }: Claim): Conversation {
    const conversation =
      this.holds(state, person) && this.#parked.get(state)?.tool === tool && this.#take(state);
    if (conversation) return conversation;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, UNKNOWN_STATE);
  }

  #take(state: string): Conversation | undefined {
    const parked = this.#parked.get(state);
    this.#parked.delete(state);
    parked?.cancelTimer();
    return parked?.conversation;
  }
}
