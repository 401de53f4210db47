import { SdkHttpError, SSEClientTransport, SseError, type Transport } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { systemClock, waitAtMost } from '#protocol';
import { type Connection, didNotStart, type Prepare } from './connection.js';
import { accounted } from './delivery.js';
import { explain } from './explain.js';
import { shakeHands } from './handshake.js';
import { HttpTransport } from './http-transport.js';
import { patientFetch } from './patient-fetch.js';
import type { Remote } from './remote.js';
import { screenedFetch } from './screened-fetch.js';

const FAREWELL_MS = 500;

export async function dialRemote(
  { url, headers }: Remote,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection> {
  const http = await patientFetch();
  const requestInit = { headers };
  const address = new URL(url);
  const transport = new HttpTransport(address, { requestInit }, accounted(http.fetch), context);
  const tryOldTransport = async (error: unknown) => {
    if (!(error instanceof SdkHttpError && [400, 404, 405].includes(error.status))) throw error;
    const fetch = screenedFetch(accounted(http.fetch), context, (reply) => old.send(reply));
    const old: Transport = new SSEClientTransport(address, { requestInit, fetch });
    return shakeHands(old, { mode: 'legacy' }, prepare, context).catch(() =>
      old.close().then(() => Promise.reject(error)),
    );
  };
  try {
    const client = await shakeHands(transport, { mode: 'auto' }, prepare, context).catch(tryOldTransport);
    let stop = (_why: string) => {};
    const ended = new Promise<string>((resolve) => {
      stop = resolve;
    }).then(async (why) => {
      client.onerror = undefined;
      await waitAtMost(systemClock, transport.terminateSession(), FAREWELL_MS, 'shutdown');
      await client.close();
      await http.close();
      return why;
    });
    // The old transport has one stream for every reply, and a new stream would be a new session.
    if (client.transport !== transport)
      client.onerror = (error) => void (error instanceof SseError && stop(explain(error)));
    client.onclose = () => stop('its connection closed');
    return { client, overHttp: true, ended, stop: (why = 'it was closed') => stop(why) };
  } catch (cause) {
    await transport.close();
    await http.close();
    context.signal.throwIfAborted();
    // The rest of the URL may hold a key.
    throw didNotStart(`${address.origin} cannot be used: ${explain(cause)}`, cause);
  }
}
