import { Readable, Writable } from 'node:stream';
import { ServerError } from 'capbroker/client';
import { Hono } from 'hono';
import { shortcuts } from '#client';
import { onAbort, systemClock, waitAtMost } from '#protocol';
import type { Context } from '../context.js';
import type { Sessions } from '../sessions.js';
import { endpointsOf, refusalFor, withApi } from './app.js';
import type { ApiEnv, Exchange } from './endpoint.js';
import type { Outgoing } from './outlet.js';
import { THE_APP } from './visitor.js';

/** What may wait unread before the writer is held back, as a socket's buffer would hold it. */
const UNREAD_BYTES = 64 * 1024;

/** At closing, a reader that takes nothing for this long is cut off. */
const STALL_MS = 250;

/** A response that a client in this process reads. */
class LocalResponse extends Writable implements Outgoing {
  /** Set once its head has been written. */
  response: Response | undefined;
  writes = 0;
  #body: ReadableStreamDefaultController<Uint8Array> | undefined;
  #onRoom: (() => void) | undefined;

  writeHead(status: number, headers: Record<string, string>): this {
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.#body = controller;
        },
        pull: () => this.#makeRoom(),
        cancel: () => void this.destroy(),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: UNREAD_BYTES }),
    );
    this.response = new Response(body, { status, headers });
    return this;
  }

  override _write(chunk: Uint8Array, _encoding: string, written: () => void): void {
    this.writes++;
    this.#body?.enqueue(chunk);
    if ((this.#body?.desiredSize ?? 0) > 0) written();
    else this.#onRoom = written;
  }

  override _final(done: () => void): void {
    this.#body?.close();
    this.#body = undefined;
    done();
  }

  override _destroy(_error: Error | null, done: () => void): void {
    this.#body?.error(new Error('its reply was cut short'));
    done();
  }

  #makeRoom(): void {
    const written = this.#onRoom;
    this.#onRoom = undefined;
    written?.();
  }
}

/** A run whose call has ended may still be reading its result. */
async function letFinish(outgoing: LocalResponse, closed: Promise<unknown>): Promise<void> {
  for (let seen = -1; seen < outgoing.writes; ) {
    seen = outgoing.writes;
    if (await waitAtMost(systemClock, closed, STALL_MS, 'shutdown')) return;
  }
  outgoing.destroy();
  await closed;
}

/** Below 500, so that a client does not wait for them to come back. */
const closedError = () => new ServerError(410, 'closed', 'These sessions have been closed.');

interface Front {
  readonly fetch: typeof fetch;
  close(): Promise<unknown>;
}

/** The API as a `fetch` that opens no socket, and so needs no token. */
export function inProcess(sessions: Sessions, context: Context): Front {
  const door = new Hono<ApiEnv<Exchange>>().use((http, next) => {
    http.set('visitor', THE_APP);
    return next();
  });
  const endpoints = endpointsOf(sessions, context);
  const app = withApi(door, endpoints, context);
  const open = new Map<LocalResponse, Promise<undefined>>();
  let isClosed = false;
  const front: Front = {
    async fetch(address, { body, signal, ...init } = {}) {
      signal?.throwIfAborted();
      if (isClosed) throw closedError();
      const incoming = Object.assign(Readable.from(body ? [Buffer.from(String(body))] : []), { headers: {} });
      const outgoing = new LocalResponse();
      const unwatch = signal && onAbort(signal, () => outgoing.destroy());
      const cut = new Promise<undefined>((resolve) =>
        outgoing.once('close', () => {
          unwatch?.();
          open.delete(outgoing);
          resolve(undefined);
        }),
      );
      open.set(outgoing, cut);
      const whole = await Promise.race([app.fetch(new Request(address, init), { incoming, outgoing }), cut]);
      if (outgoing.response) return outgoing.response;
      outgoing.destroy();
      if (whole) return whole;
      throw signal?.aborted ? signal.reason : new Error('the sessions were closed before they had replied');
    },
    close() {
      isClosed = true;
      return Promise.all([...open].map((exchange) => letFinish(...exchange)));
    },
  };
  const answerers = new Map(endpoints.map(({ route, answer }) => [route, answer]));
  shortcuts.set(front.fetch, (route, request) => {
    if (isClosed) return undefined;
    return answerers
      .get(route)?.(request, THE_APP, context)
      .catch((error) => {
        const { status, code, message, issues } = refusalFor(error, `${route.method} ${route.path}`, context);
        throw new ServerError(status, code, message, issues);
      });
  });
  return front;
}
