import { type CallRecord, routes, type SessionEvent, type Snapshot } from '#contract';
import { Abortable, contain, type Progress, Refused } from '#protocol';
import { ServerError } from './errors.js';
import type { Feed } from './feed.js';
import { OpenRequests, type PendingRequest } from './open-requests.js';
import type { Work } from './pursuit.js';
import { type Reading, readWork } from './read-work.js';
import { neverStarted } from './run-failures.js';

/** How `client.run` names, stops and watches a call. */
export interface RunOptions {
  /** Give one to be able to find the same call again. It then runs at most once, however often this is called. */
  readonly callId?: string;
  /** Cancels the call. */
  readonly signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Told of each of the call's forms and permission requests. `signal` aborts when that no longer waits. A throw ends the call, unless it only says that a durable server is away. */
  onRequest?(request: PendingRequest, signal: AbortSignal): void;
}

export interface Call {
  readonly callId: string;
  readonly tool: string;
  readonly args: unknown;
}

export type Fate = Pick<CallRecord, 'result' | 'error'>;

/** Unlike other failures of a server, these say that nothing was done. */
const CLEAR_REFUSALS = ['store_failed', 'shutting_down'];

const fateOf = (call: CallRecord): Fate | undefined => (call.state === 'running' ? undefined : call);

/** One call, as a pursuit needs it. */
export class CallWork implements Work<Fate> {
  /** Whether the server has said that the id belongs to this call, and not to another. */
  isConfirmed = false;
  readonly #requests: OpenRequests;
  readonly #params: { readonly id: string; readonly callId: string };
  /** A cancel does not abort a start, whose reply says whether there is a call to cancel. */
  readonly #closed = new Abortable();
  #posting: Promise<unknown> | undefined;
  /** Of the session that the first request went to. */
  #createdAt: number | undefined;

  constructor(
    private readonly feed: Feed,
    private readonly call: Call,
    private readonly options: RunOptions,
    onUnshown: (request: PendingRequest, cause: unknown) => void,
  ) {
    const { callId } = call;
    this.#params = { id: feed.sessionId, callId };
    this.#requests = new OpenRequests((request, signal) =>
      contain(
        () => options.onRequest?.(request, signal),
        (cause) => {
          // Somebody else may have answered first.
          const isMoot =
            signal.aborted || (cause instanceof ServerError && cause.code === 'already_resolved');
          if (!isMoot && !feed.outlasts(cause)) onUnshown(request, cause);
        },
      ),
    );
  }

  get wasPosted(): boolean {
    return this.#posting !== undefined;
  }

  start(): Promise<unknown> {
    const isFirst = !this.#posting;
    const request = { body: this.call, query: this.#sameSession(), until: this.#closed };
    this.#posting = this.feed.http.request(routes.startCall, this.#params, request).then(
      () => {
        this.isConfirmed = true;
      },
      (error) => {
        const isClear = isFirst && error instanceof ServerError && CLEAR_REFUSALS.includes(error.code);
        throw isClear ? new Refused(neverStarted(error)) : error;
      },
    );
    return this.#posting;
  }

  async cancel(signal: AbortSignal): Promise<Fate | undefined> {
    await this.#posting?.catch(() => {});
    if (!this.isConfirmed && this.options.callId !== undefined) {
      // Once a call is known to have the id, a start can only say whether that call is ours to cancel.
      await this.look(signal, 'now');
      await this.start();
    }
    const request = { query: this.#sameSession(), signal };
    return fateOf(await this.feed.http.request(routes.cancelCall, this.#params, request));
  }

  async look(signal: AbortSignal, how: string): Promise<Fate | undefined> {
    const read = (request: Reading) =>
      this.feed.http.request(routes.getCall, this.#params, {
        ...request,
        query: { ...request.query, ...this.#sameSession() },
      });
    return fateOf(await readWork(read, { signal, wait: how === 'wait' }));
  }

  resume(snapshot: Snapshot): boolean {
    if (snapshot.createdAt !== this.#sameSession().sessionCreatedAt)
      throw new Error('its session was deleted');
    if (this.options.onRequest) this.#requests.reset(snapshot);
    return snapshot.calls.some(({ callId, state }) => callId === this.call.callId && state === 'running');
  }

  take(event: SessionEvent): Fate | undefined {
    this.#requests.take(event);
    if (event.type === 'call_progress') contain(() => this.options.onProgress?.(event.progress));
    return event.type === 'call_ended' ? event : undefined;
  }

  /** A call that was found running may have asked before this run began. */
  showEarlierRequests(): void {
    this.#requests.reset(this.feed.requestsOf(this.call.callId));
  }

  close(): void {
    Abortable.abort(this.#closed);
    this.#requests.reset();
  }

  #sameSession(): { sessionCreatedAt: number | undefined } {
    this.#createdAt ??= this.feed.cursor.createdAt;
    return { sessionCreatedAt: this.#createdAt };
  }
}
