import { SseError } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { onAbort, systemClock, waitAtMost } from '#protocol';
import { type Connection, didNotStart, type Prepare } from './connection.js';
import { accounted } from './delivery.js';
import { explain } from './explain.js';
import { greetRemote } from './greet-remote.js';
import { hidingKeys } from './hiding-keys.js';
import { HttpTransport } from './http-transport.js';
import { type PatientFetch, patientFetch } from './patient-fetch.js';
import type { Remote } from './remote.js';
import { SignInRequired } from './sign-in-required.js';

const FAREWELL_MS = 500;

/** A server, and what adds credentials to the requests for it. */
type Destination = Remote & { readonly authorize?: (fetch: PatientFetch) => PatientFetch };

export async function dialRemote(
  destination: Destination,
  knownToBeOld: boolean,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection> {
  const http = await patientFetch();
  const direct = hidingKeys(destination, accounted(http.fetch));
  const authorized = destination.authorize?.(direct) ?? direct;
  // The SDK wraps what `fetch` throws during a greeting, or keeps only its text, so a call for sign-in goes round it.
  const greeting = new AbortController();
  let isGreeting = true;
  const fetch: PatientFetch = (address, init) =>
    authorized(address, init).catch((error) => {
      if (isGreeting && error instanceof SignInRequired) greeting.abort(error);
      throw error;
    });
  const unwatch = onAbort(context.signal, () => greeting.abort(context.signal.reason));
  try {
    context.signal.throwIfAborted();
    const { signal } = greeting;
    const client = await greetRemote(destination, knownToBeOld, fetch, prepare, { ...context, signal });
    const { transport } = client;
    let stop = (_why: string) => {};
    const ended = new Promise<string>((resolve) => {
      stop = resolve;
    }).then(async (why) => {
      client.onerror = undefined;
      if (transport instanceof HttpTransport)
        await waitAtMost(systemClock, transport.terminateSession(), FAREWELL_MS, 'shutdown');
      await client.close();
      await http.close();
      return why;
    });
    // The old transport has one stream for every reply, and a new stream would be a new session.
    if (!(transport instanceof HttpTransport))
      client.onerror = (error) => void (error instanceof SseError && stop(explain(error)));
    client.onclose = () => stop('its connection closed');
    if (!transport) stop('its connection closed');
    return { client, overHttp: true, ended, stop: (why = 'it was closed') => stop(why) };
  } catch (cause) {
    await http.close();
    greeting.signal.throwIfAborted();
    // The rest of the URL may hold a key.
    throw didNotStart(`${new URL(destination.url).origin} cannot be used: ${explain(cause)}`, cause);
  } finally {
    isGreeting = false;
    unwatch();
  }
}
