// The requests of discovery, registration and tokens. Their addresses and replies are a stranger's word.
import { type FetchLike, OAuthErrorCode } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import * as z from 'zod';
import { describeIssues, isRecord, onAbort } from '#protocol';
import { isLoopback } from '#transport';
import { explain } from '../explain.js';
import { type PatientFetch, patientFetch } from '../patient-fetch.js';
import type { Remote } from '../remote.js';

const REPLY_MS = 20_000;
const REPLY_BYTES = 1024 * 1024;
const KNOWN_ERRORS: readonly unknown[] = Object.values(OAuthErrorCode);

type Bounds = Pick<OwnerContext, 'clock'> & { readonly signal?: AbortSignal };

/** A distant server may not send us to this machine's own ports, nor anywhere else in the clear. */
export function checkAddress(address: URL, server: URL): void {
  if (address.origin === server.origin) return;
  const isAllowed = isLoopback(address.hostname)
    ? isLoopback(server.hostname) && /^https?:$/.test(address.protocol)
    : address.protocol === 'https:';
  if (isAllowed) return;
  throw new TypeError(
    `it names ${address.protocol}//${address.host} for sign-in, which must be https, or loopback for a server on loopback`,
  );
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * A token endpoint may echo what it was sent, in any encoding, and the SDK quotes what it cannot use. So all that is
 * kept of a failure is a standard code, and `server_error` stands for one that may pass.
 */
function tokenReply(status: number, text: string): Response {
  const body = parsed(text);
  const said = isRecord(body) ? body.error : undefined;
  if (status < 300 && isRecord(body) && said === undefined) return new Response(text);
  const mayPass = status >= 500 || status === 408 || status === 429 || !isRecord(body);
  const code = KNOWN_ERRORS.includes(said) ? said : undefined;
  return Response.json(
    {
      error: mayPass ? OAuthErrorCode.ServerError : (code ?? OAuthErrorCode.InvalidGrant),
      error_description: `the authorization server gave no token (HTTP ${status}${code ? `, ${code}` : ''})`,
    },
    { status: 400 },
  );
}

function boundedFetch(fetch: PatientFetch, server: Remote, { clock, signal }: Bounds): FetchLike {
  const home = new URL(server.url);
  return async (to, init) => {
    const address = new URL(to);
    checkAddress(address, home);
    signal?.throwIfAborted();
    const stop = new AbortController();
    const giveUp = () => stop.abort(new Error(`no answer in ${REPLY_MS / 1000} s`));
    const cancel = clock.scheduleTimeout(giveUp, REPLY_MS, { purpose: 'request' });
    const unwatch = signal && onAbort(signal, () => stop.abort(signal.reason));
    try {
      // A gateway in front of the server may want its headers here too. No other origin gets them.
      const headers = new Headers(address.origin === home.origin ? server.headers : undefined);
      for (const [name, value] of new Headers(init?.headers)) headers.set(name, value);
      const reply = await fetch(address, { ...init, headers, redirect: 'manual', signal: stop.signal });
      const chunks: Uint8Array[] = [];
      let length = 0;
      const write = (chunk: Uint8Array) => {
        length += chunk.length;
        if (length > REPLY_BYTES) throw new Error('its reply is over 1 MiB');
        chunks.push(chunk);
      };
      await reply.body?.pipeTo(new WritableStream({ write }));
      const text = Buffer.concat(chunks).toString();
      const { status } = reply;
      const isRedirect = status >= 300 && status < 400;
      if (init?.body instanceof URLSearchParams && !isRedirect) return tokenReply(status, text);
      const body = isRedirect || !text ? null : text;
      return new Response(body, { status, headers: [...reply.headers] });
    } catch (error) {
      // Any other kind the SDK takes for "no such document", and goes on to guess.
      throw new TypeError(`${address.origin} failed: ${explain(error)}`);
    } finally {
      cancel();
      unwatch?.();
    }
  };
}

/** A parser's message quotes its input, which may be a client's secret. */
function whyOf(error: unknown): string {
  if (error instanceof SyntaxError) return 'the authorization server answered with something other than JSON';
  if (error instanceof z.core.$ZodError)
    return `the authorization server's answer is not to the standard: ${describeIssues(error.issues)}`;
  return explain(error);
}

/** Runs `work` with a `fetch` that is bounded in size and time. It rejects with a bare message, fit to be shown. */
export async function withIssuerFetch<Result>(
  server: Remote,
  bounds: Bounds,
  work: (fetchFn: FetchLike) => Promise<Result>,
): Promise<Result> {
  const http = await patientFetch();
  try {
    return await work(boundedFetch(http.fetch, server, bounds));
  } catch (error) {
    throw new Error(whyOf(error));
  } finally {
    await http.close();
  }
}
