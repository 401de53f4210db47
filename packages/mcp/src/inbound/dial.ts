import {
  Client,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  type Transport,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { ConnectionError, messageOf, onAbort, systemClock, waitAtMost } from '#protocol';
import { type Command, startChild } from '#transport';
import { IMPLEMENTATION } from '../sdk.js';
import { ChildTransport } from './child-transport.js';
import { explain } from './explain.js';
import { HttpTransport } from './http-transport.js';
import { watchOver } from './liveness.js';
import { isRemote, type Remote } from './options.js';
import { patientFetch } from './patient-fetch.js';
import { screenedFetch } from './screened-fetch.js';

/** One connection to a server. */
export interface Connection {
  readonly client: Client;
  readonly overHttp: boolean;
  /** Resolves, with how it ended, when nothing of it is left. */
  readonly ended: Promise<string>;
  /** `why` becomes how it ended, where the server cannot tell. */
  stop(why?: string): void;
}

/** Sets a client's handlers, before anything can arrive. */
type Prepare = (client: Client) => void;

/** Some 2025 servers never answer a request that comes before `initialize`. */
const PROBE_MS = 2_000;
const FAREWELL_MS = 500;
const MODERN = { pin: '2026-07-28' };

async function shakeHands(
  transport: Transport,
  mode: VersionNegotiationMode,
  prepare: Prepare,
  context: OwnerContext,
) {
  const { signal, limits, log } = context;
  const timeoutMs = transport instanceof ChildTransport && mode === 'auto' ? PROBE_MS : limits.startupMs;
  const client = new Client(IMPLEMENTATION, {
    capabilities: { elicitation: { form: {}, url: {} } },
    versionNegotiation: { mode, probe: { timeoutMs } },
    logger: { warn: (message) => log('warn', String(message)) },
  });
  prepare(client);
  signal.throwIfAborted();
  const unwatch = onAbort(signal, () => void transport.close());
  await client.connect(transport, { signal, timeout: limits.startupMs }).finally(unwatch);
  return client;
}

const didNotStart = (why: string, cause: unknown) => new ConnectionError('start_failed', why, { cause });

async function dialChild(
  command: Command,
  mode: VersionNegotiationMode,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection> {
  const child = await startChild(command, context.log);
  const stop = () => void child.stop();
  try {
    const client = await shakeHands(
      new ChildTransport(child, context.limits, context.log),
      mode,
      prepare,
      context,
    );
    client.onclose = stop;
    return { client, overHttp: false, ended: child.ended, stop };
  } catch (cause) {
    const died = child.stdout.destroyed || child.stdout.readableEnded;
    const ending = await child.stop();
    context.signal.throwIfAborted();
    // An old server may die of the probe, and a new one that was slow to start refuses the old greeting.
    const isRefusal = cause instanceof ProtocolError;
    if (mode === 'auto' && (died || isRefusal))
      return dialChild(command, isRefusal ? MODERN : 'legacy', prepare, context);
    throw didNotStart(died ? ending : `${messageOf(cause)}; is it an MCP server? Then ${ending}`, cause);
  }
}

async function dialRemote(
  { url, headers }: Remote,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection> {
  const http = await patientFetch();
  const requestInit = { headers };
  const address = new URL(url);
  const transport = new HttpTransport(address, requestInit, http.fetch, context);
  const tryOldTransport = async (error: unknown) => {
    if (!(error instanceof SdkHttpError && [400, 404, 405].includes(error.status))) throw error;
    const fetch = screenedFetch(http.fetch, context, (reply) => old.send(reply));
    const old: Transport = new SSEClientTransport(address, { requestInit, fetch });
    return shakeHands(old, 'legacy', prepare, context).catch(() =>
      old.close().then(() => Promise.reject(error)),
    );
  };
  try {
    const client = await shakeHands(transport, 'auto', prepare, context).catch(tryOldTransport);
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
    watchOver(client, stop);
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

/** Connects in the newest revision that the server speaks, unless it is `knownToBeOld`. Leaves nothing if it rejects. */
export function dial(
  target: Command | Remote,
  knownToBeOld: boolean,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection> {
  return isRemote(target)
    ? dialRemote(target, prepare, context)
    : dialChild(target, knownToBeOld ? 'legacy' : 'auto', prepare, context);
}
