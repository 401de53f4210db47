import type { Dispatcher } from 'undici';
import { loadUndici, routes } from './route.js';

/** As much of a response as is read from one. */
export type Reply = Pick<Response, 'ok' | 'status' | 'statusText' | 'url' | 'redirected'> & {
  readonly headers: Iterable<[string, string]>;
  readonly body: { pipeTo(sink: WritableStream<Uint8Array>): Promise<void> } | null;
};

export type PatientFetch = (address: string | URL, init?: RequestInit) => Promise<Reply>;

/**
 * By default `fetch` gives up on a reply that is silent for five minutes, as one that waits on a form is. The
 * runtime's own `fetch` takes an `Agent` only from its own version of undici, so both come from ours.
 */
export async function patientFetch(): Promise<{ fetch: PatientFetch; close(): Promise<void> }> {
  const undici = await loadUndici();
  const { to, close } = routes(undici);
  // Set on each request, so that it holds for the app's dispatcher too.
  const dispatcher = Object.assign(new undici.Dispatcher(), {
    dispatch: (options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler) =>
      to(new URL(String(options.origin))).dispatch(
        { ...options, bodyTimeout: 0, headersTimeout: 0 },
        handler,
      ),
  });
  return {
    fetch(address, { method, headers, body, signal, redirect } = {}) {
      const text = body === undefined || body === null ? undefined : String(body);
      const pairs = [...new Headers(headers)];
      return undici.fetch(String(address), {
        method,
        headers: pairs,
        body: text,
        signal,
        redirect,
        dispatcher,
      });
    },
    close,
  };
}
