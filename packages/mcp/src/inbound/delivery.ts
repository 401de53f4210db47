// Whether an HTTP request can have reached the tool. It is seen at the socket's end of `fetch`, so that it holds
// whatever the SDK retries, and however it words its errors.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { ToolContext } from 'capbroker/provider';
import type { PatientFetch } from './patient-fetch.js';

/**
 * Each says that the request was not acted on. Any other may follow the tool's work: a 302 or a 303 may point to a
 * result, a 402 may be a payment that failed afterwards, a 408 may be a limit on the handler's time, and a 400, 409,
 * 422 or 5xx may come from the tool, or from a proxy that has passed the call on.
 */
const REFUSALS = new Set([
  301, 307, 308, 401, 403, 404, 405, 406, 410, 411, 413, 414, 415, 421, 426, 429, 431,
]);
const BEFORE_SENDING =
  /^(UND_ERR_CONNECT_TIMEOUT|ERR_TLS_CERT_ALTNAME_INVALID|ERR_SSL_WRONG_VERSION_NUMBER)$|^(CERT_|UNABLE_TO_)|SELF_SIGNED_CERT/;
const NO_TUNNEL = /^Proxy response \(\d+\) !== 200 when HTTP Tunneling/;

/** Whether `fetch` failed before it had a connection to write to. */
function isUnconnected(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.length > 0 && error.errors.every(isUnconnected);
  if (!(error instanceof Error)) return false;
  const syscall = 'syscall' in error && error.syscall;
  const code = 'code' in error ? String(error.code) : '';
  return (
    syscall === 'connect' ||
    syscall === 'getaddrinfo' ||
    BEFORE_SENDING.test(code) ||
    NO_TUNNEL.test(error.message) ||
    isUnconnected(error.cause)
  );
}

/** What has become of the POSTs of one request of a call. */
export class Delivery {
  /** The status of the latest, if it got one. */
  status: number | undefined;
  #sent = 0;
  #refused = 0;
  #isClosed = false;

  get wasTried(): boolean {
    return this.#sent > 0;
  }

  get mayHaveArrived(): boolean {
    return this.#refused < this.#sent;
  }

  /** Lets no more POSTs leave, so that what is said of it stays true. One may still be waiting for a token. */
  close(): void {
    this.#isClosed = true;
  }

  async post(send: () => ReturnType<PatientFetch>): ReturnType<PatientFetch> {
    if (this.#isClosed) throw new Error('the call has ended');
    this.#sent++;
    this.status = undefined;
    try {
      const reply = await send();
      this.status = reply.status;
      if (REFUSALS.has(reply.status)) this.#refused++;
      return reply;
    } catch (error) {
      if (isUnconnected(error)) this.#refused++;
      throw error;
    }
  }
}

interface Owner {
  readonly ctx: ToolContext;
  readonly delivery: Delivery;
  /** Aborts when the reply is no longer wanted. A server need not end the stream of a cancelled request. */
  readonly signal: AbortSignal;
  onStreamEnd(): void;
}

/** The call on whose behalf a request is made. What the server sends down that request's stream runs under it. */
export const requestOwner = new AsyncLocalStorage<Owner>();

/** The requests that a call on the host opens with. */
const OPENING =
  /"method":"(?:tools\/call|resources\/(?:read|subscribe|list|templates\/list)|prompts\/(?:get|list)|completion\/complete)"/;

const opensCall = (body: unknown) => typeof body === 'string' && OPENING.test(body);

/** The innermost `fetch` of a connection. */
export const accounted =
  (fetch: PatientFetch): PatientFetch =>
  (address, init) => {
    const owner = opensCall(init?.body) ? requestOwner.getStore() : undefined;
    return owner ? owner.delivery.post(() => fetch(address, init)) : fetch(address, init);
  };
