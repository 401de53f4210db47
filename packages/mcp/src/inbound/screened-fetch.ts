import { type FetchLike, SdkError, SdkErrorCode, type Transport } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { isRecord, onAbort, systemClock, waitAtMost } from '#protocol';
import { screeningOf } from '../screen.js';
import { Errands } from './errands.js';
import type { PatientFetch, Reply } from './patient-fetch.js';
import type { StreamEvent } from './reading/events.js';
import { rationed } from './reading/flood.js';
import { clippedBody, EventBody, eventOf, wholeBody } from './reading/http-body.js';
import { excerptOf, Reader } from './reading/reader.js';
import { type Asked, failed } from './reading/replies.js';
import { roomFor } from './room.js';

type Address = string | URL;

const EVENTS = 'text/event-stream';
const LAST_EVENT_ID = 'last-event-id';
/** Of a refusal, or of what is no MCP message, such as a document for signing in. */
const OTHER_BODY_BYTES = 1024 * 1024;
/** A server may ask to be called again at once, and for ever. */
const LEAST_RETRY_MS = 500;
/** How long a server that has only accepted a request gets to show that it answers on its GET stream. */
const ELSEWHERE_MS = 1_000;
const MOST_IN_A_BODY = 1_000;

const wantsEvents = ({ method = 'GET', headers }: RequestInit) =>
  method === 'GET' && Boolean(new Headers(headers).get('accept')?.includes(EVENTS));

/** Whether it asks for the server's own stream, and not for the rest of a reply. */
export const isNewStream = (init: RequestInit): boolean =>
  wantsEvents(init) && !new Headers(init.headers).has(LAST_EVENT_ID);

function messageIn({ method, body }: RequestInit): Record<string, unknown> | undefined {
  const parsed = method === 'POST' && typeof body === 'string' && body.startsWith('{') && JSON.parse(body);
  return isRecord(parsed) && 'jsonrpc' in parsed ? parsed : undefined;
}

const typeOf = ({ headers }: Reply) => new Headers([...headers]).get('content-type') ?? '';

/** `reply` with another body, and perhaps the status and type by which the SDK knows how to read it. */
function responseOf(
  reply: Reply,
  body: ReadableStream<Uint8Array> | string | null,
  { status = reply.status, type }: { status?: number; type?: string } = {},
): Response {
  const headers = new Headers([...reply.headers]);
  if (type) headers.set('content-type', type);
  // The constructor takes none of these, or not every value of them that a server may send.
  return Object.defineProperties(new Response(body, { headers }), {
    ok: { value: reply.ok },
    status: { value: status },
    statusText: { value: reply.statusText },
    url: { value: reply.url },
    redirected: { value: reply.redirected },
  });
}

const AS_EVENTS = { status: 200, type: EVENTS };
const ACCEPTED = { status: 202 };
const untouched = (reply: Reply) => responseOf(reply, clippedBody(reply, OTHER_BODY_BYTES));

/** One connection's HTTP exchanges. Whatever the server sends goes through its `Reader` before the SDK sees it. */
class Exchanges {
  readonly #reader: Reader;
  readonly #errands: Errands;
  /** Ends the POST of each request that has no response yet. */
  readonly #posts = new Map<Asked, AbortController>();
  /** Requests that were only accepted, and what to call if the reply comes on the GET stream. */
  readonly #accepted = new Map<Asked, () => void>();
  /** The one stream of the old transport. */
  #oldStream: EventBody | undefined;
  #answersElsewhere = false;
  #hasPosted = false;
  #streams = 0;
  #lastNoticeId: string | undefined;

  constructor(
    private readonly fetch: PatientFetch,
    private readonly context: OwnerContext,
    send: Transport['send'],
  ) {
    const log = rationed(context.log, context.clock);
    this.#reader = new Reader(
      screeningOf({ limits: context.limits, log }, send),
      () => Boolean(this.#oldStream) || this.#answersElsewhere,
    );
    this.#errands = new Errands(context);
  }

  async run(address: Address, init: RequestInit): Promise<Response> {
    if (wantsEvents(init)) return this.#listen(address, init);
    const message = messageIn(init);
    if (!message) return untouched(await this.fetch(address, init));
    this.#hasPosted = true;
    const asked = this.#reader.sent(message);
    if (asked && 'id' in message) return this.#ask(asked, address, init);
    // The body of a cancelled call would otherwise wait for as long as the server does not read it.
    if (asked) this.#posts.get(asked)?.abort();
    const told = await this.#errands.run(message, String(init.body).length, () => this.#tell(address, init));
    return told ?? new Response(null, ACCEPTED);
  }

  async #listen(address: Address, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    const resumed = headers.get(LAST_EVENT_ID);
    // The ids of the server's own stream are kept from the SDK, so that its requests for the two kinds differ.
    if (!resumed && this.#lastNoticeId) headers.set(LAST_EVENT_ID, this.#lastNoticeId);
    const ended = () => void this.#streams--;
    this.#streams++;
    const reply = await this.fetch(address, { ...init, headers }).catch((error) => {
      ended();
      throw error;
    });
    if (!reply.ok) {
      ended();
      if (!resumed && reply.status < 500) this.#lastNoticeId = undefined;
      return untouched(reply);
    }
    const body: EventBody = new EventBody(reply, roomFor('an event', this.context.limits), (event) => {
      if (event.event === 'endpoint') {
        if (this.#hasPosted) return [''];
        this.#oldStream = body;
        return [`event: endpoint\ndata: ${event.data.toString('utf8', 0, OTHER_BODY_BYTES).trim()}\n\n`];
      }
      if (resumed) return this.#rewrite(event);
      this.#lastNoticeId = event.id ?? this.#lastNoticeId;
      return this.#rewrite({ ...event, id: undefined }, undefined, true);
    });
    if (resumed) body.add(`id: ${resumed}\ndata:\n\n`);
    void body.ended.then(ended);
    return responseOf(reply, body.readable);
  }

  *#rewrite({ data, id, retry }: StreamEvent, own?: Asked, isElsewhere = false): Generator<string> {
    const wait = retry && /^\d+$/.test(retry) ? `retry: ${Math.max(Number(retry), LEAST_RETRY_MS)}\n\n` : '';
    yield id ? `${wait}id: ${id}\ndata:\n\n` : wait;
    for (const { message, asked } of this.#reader.read(data, own)) {
      if (asked) {
        this.#reader.settle(asked);
        this.#answersElsewhere ||= isElsewhere;
        this.#accepted.get(asked)?.();
      }
      yield eventOf(message);
    }
  }

  async #tell(address: Address, init: RequestInit): Promise<Response> {
    const post = new AbortController();
    const giveUp = () => post.abort(new Error('it did not take a message'));
    const cancel = systemClock.scheduleTimeout(giveUp, this.context.limits.startupMs, { purpose: 'probe' });
    const unwatch = follow(init.signal, post);
    try {
      const reply = await this.fetch(address, { ...init, signal: post.signal });
      if (!reply.ok) return responseOf(reply, await untouched(reply).text());
      // Its body says nothing, and may never end.
      await clippedBody(reply, 0)?.cancel();
      return responseOf(reply, null, ACCEPTED);
    } finally {
      cancel();
      unwatch();
    }
  }

  async #ask(asked: Asked, address: Address, init: RequestInit): Promise<Response> {
    const post = new AbortController();
    const unwatch = follow(init.signal, post);
    let done: Promise<unknown> = Promise.resolve();
    let mayComeLater = false;
    this.#posts.set(asked, post);
    try {
      const reply = await this.fetch(address, { ...init, signal: post.signal });
      if (!reply.ok) return untouched(reply);
      if (this.#oldStream || !typeOf(reply).toLowerCase().includes(EVENTS)) {
        const response = await this.#readWhole(asked, reply);
        mayComeLater = true;
        return response;
      }
      const body = new EventBody(reply, roomFor('an event', this.context.limits), (event) => {
        // The SDK resumes a stream whose events have ids.
        mayComeLater ||= Boolean(event.id) && !asked.isModern;
        return this.#rewrite(event, asked);
      });
      done = body.ended;
      return responseOf(reply, body.readable, AS_EVENTS);
    } catch (error) {
      // Its cancellation is no trouble of the server's.
      if (post.signal.aborted && !init.signal?.aborted) return new Response(null, ACCEPTED);
      throw error;
    } finally {
      this.#posts.delete(asked);
      // A redirect, or a retry after signing in, opens the request anew.
      void done.then(() => {
        unwatch();
        if (!mayComeLater) this.#reader.settle(asked);
      });
    }
  }

  /** Whatever its type says, a body is read for what it holds. */
  async #readWhole(asked: Asked, reply: Reply): Promise<Response> {
    const data = await wholeBody(reply, roomFor('a reply', this.context.limits));
    let text = '';
    let count = 0;
    for (const piece of this.#rewrite({ data }, asked)) {
      text += piece;
      if (++count > MOST_IN_A_BODY) break;
    }
    if (this.#oldStream) {
      this.#oldStream.add(text);
      return responseOf(reply, null, ACCEPTED);
    }
    if (text && !this.#reader.isOpen(asked)) return responseOf(reply, text, AS_EVENTS);
    if (reply.status === 202 && (await this.#isAnsweredElsewhere(asked))) return responseOf(reply, null);
    const held = excerptOf(data.toString('utf8', 0, 1024));
    const what = held ? `no reply to it in the body: ${held}` : 'an empty body';
    const complaint = `it answered ${asked.method} with HTTP ${reply.status} and ${what}`;
    // To the SDK, only an error in reply to its probe means an older server.
    if (asked.method === 'server/discover' && this.#reader.settle(asked))
      return responseOf(reply, eventOf(failed(asked, complaint)), AS_EVENTS);
    throw new SdkError(SdkErrorCode.ClientHttpUnexpectedContent, complaint, { contentType: typeOf(reply) });
  }

  /** Some servers answer every request on their GET stream, as the old transport did. */
  async #isAnsweredElsewhere(asked: Asked): Promise<boolean> {
    if (!this.#answersElsewhere && this.#streams > 0 && this.#reader.isOpen(asked)) {
      const answered = new Promise<void>((resolve) => this.#accepted.set(asked, resolve));
      await waitAtMost(systemClock, answered, ELSEWHERE_MS, 'probe');
      this.#accepted.delete(asked);
    }
    return this.#answersElsewhere;
  }
}

/** Aborts `controller` with `signal`. Returns the function that stops watching. */
function follow(signal: AbortSignal | null | undefined, controller: AbortController): () => void {
  if (signal?.aborted) controller.abort(signal.reason);
  return signal ? onAbort(signal, () => controller.abort(signal.reason)) : () => {};
}

/** The `fetch` of an HTTP transport, which bounds and mends every message before the SDK reads it. */
export function screenedFetch(
  fetch: PatientFetch,
  context: OwnerContext,
  send: Transport['send'],
): FetchLike {
  const exchanges = new Exchanges(fetch, context, send);
  return (address, init = {}) => exchanges.run(address, init);
}
