import { type CallRecord, idOfRequest, routes, type SessionEvent, type Snapshot } from '#contract';
import { contain, type Progress, Refused } from '#protocol';
import { ServerError } from './errors.js';
import type { Feed } from './feed.js';
import { OpenRequests, type PendingRequest } from './open-requests.js';
import type { Work } from './pursuit.js';
import { readWork } from './read-work.js';
import { isConflict, neverStarted } from './run-failures.js';

/** How `client.run` names, stops and watches a call. */
export interface RunOptions {
  /** Give one to be able to find the same call again. It then runs at most once, however often this is called. */
  readonly callId?: string;
  /** Cancels the call. */
  readonly signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Told of each of the call's forms and permission requests. `signal` aborts when that no longer waits. */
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

const eventOf = (request: PendingRequest): SessionEvent =>
  'form' in request
    ? { type: 'interaction_request', id: 0, ...request }
    : { type: 'permission_request', id: 0, ...request };

/** One call, as a pursuit needs it. */
export class CallWork implements Work<Fate> {
  readonly #requests: OpenRequests;
  readonly #params: { readonly id: string; readonly callId: string };
  readonly #resolved = new Set<string>();
  /** A cancel does not abort a start, whose reply says whether there is a call to cancel. */
  readonly #closed = new AbortController();
  #posting: Promise<unknown> | undefined;
  /** Of the session that the first start went to. */
  #createdAt: number | undefined;

  constructor(
    private readonly feed: Feed,
    private readonly call: Call,
    private readonly options: RunOptions,
  ) {
    const { callId } = call;
    this.#params = { id: feed.sessionId, callId };
    this.#requests = new OpenRequests((request, signal) => {
      if (request.callId === callId) contain(() => options.onRequest?.(request, signal));
    });
  }

  get wasPosted(): boolean {
    return this.#posting !== undefined;
  }

  start(): Promise<unknown> {
    const { http, cursor } = this.feed;
    const isFirst = !this.#posting;
    this.#createdAt ??= cursor.createdAt;
    const body = { ...this.call, sessionCreatedAt: this.#createdAt };
    this.#posting = http
      .request(routes.startCall, this.#params, { body, signal: this.#closed.signal })
      .catch((error) => {
        const isClear = isFirst && error instanceof ServerError && CLEAR_REFUSALS.includes(error.code);
        throw isClear ? new Refused(neverStarted(error)) : error;
      });
    return this.#posting;
  }

  async cancel(signal: AbortSignal): Promise<Fate | undefined> {
    // If the id turns out to be another call's, that one is not ours to cancel.
    await this.#posting?.catch((error) => isConflict(error) && Promise.reject(error));
    return fateOf(await this.feed.http.request(routes.cancelCall, this.#params, { signal }));
  }

  async look(signal: AbortSignal, how: string): Promise<Fate | undefined> {
    const { http } = this.feed;
    const read = (request: object) => http.request(routes.getCall, this.#params, request);
    return fateOf(await readWork(read, { signal, wait: how === 'wait' }));
  }

  resume(snapshot: Snapshot): boolean {
    if (this.options.onRequest) this.#requests.reset(snapshot);
    return snapshot.calls.some(({ callId }) => callId === this.call.callId);
  }

  take(event: SessionEvent): Fate | undefined {
    this.#requests.take(event);
    if (event.type === 'interaction_resolved' || event.type === 'permission_resolved')
      this.#resolved.add(idOfRequest(event));
    if (event.type === 'call_progress') contain(() => this.options.onProgress?.(event.progress));
    return event.type === 'call_ended' ? event : undefined;
  }

  /** A call that was found running may have asked before this run began. */
  async showEarlierRequests(signal: AbortSignal): Promise<void> {
    const { interactions, permissions } = await this.feed.http.request(routes.getSnapshot, this.#params, {
      signal,
    });
    for (const request of [...permissions, ...interactions])
      if (!signal.aborted && !this.#resolved.has(idOfRequest(request))) this.#requests.take(eventOf(request));
  }

  close(): void {
    this.#closed.abort();
    this.#requests.reset();
  }
}
