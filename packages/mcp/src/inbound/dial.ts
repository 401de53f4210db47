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
import { HttpTransport } from './http-transport.js';
import { isRemote, type Remote } from './options.js';
import { screenedFetch } from './screened-fetch.js';

/** One connection to a server. */
export interface Connection {
  readonly client: Client;
  readonly overHttp: boolean;
  /** Resolves, with how it ended, when nothing of it is left. */
  readonly ended: Promise<string>;
  stop(): void;
}

/** Sets a client's handlers, before anything can arrive. */
type Prepare = (client: Client) => void;

/** Some 2025 servers never answer a request that comes before `initialize`. */
const PROBE_MS = 2_000;
const FAREWELL_MS = 500;
const PING_MS = 10_000;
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

/** It cannot be reached, or has forgotten our session. One that is merely slow or overloaded keeps its calls. */
const isGone = (error: unknown) =>
  error instanceof SdkHttpError ? [400, 404].includes(error.status) : error instanceof TypeError;

/** An HTTP server gives no sign when it dies, so any trouble is followed by a question. */
function watchOver(client: Client, stop: (why: string) => void): void {
  let asking = false;
  client.onerror = async () => {
    if (asking || client.getProtocolEra() === 'modern') return;
    asking = true;
    await client.ping({ timeout: PING_MS }).catch((error) => isGone(error) && stop(explain(error)));
    asking = false;
  };
}

/** `fetch` keeps the reason in `cause`. */
export function explain(error: unknown): string {
  if (error instanceof SdkHttpError && [401, 403].includes(error.status))
    return `it refused the request (HTTP ${error.status}); put its credentials in headers`;
  return error instanceof Error && error.cause instanceof Error ? explain(error.cause) : messageOf(error);
}

async function dialRemote(
  { url, headers }: Remote,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Connection> {
  const { Agent } = await import('undici');
  // By default `fetch` gives up on a reply that is silent for five minutes, as one that waits on a form is.
  const dispatcher = new Agent({ bodyTimeout: 0, headersTimeout: 0 });
  const requestInit = { headers, dispatcher };
  const address = new URL(url);
  const transport = new HttpTransport(address, requestInit, context);
  const tryOldTransport = async (error: unknown) => {
    if (!(error instanceof SdkHttpError && [400, 404, 405].includes(error.status))) throw error;
    const fetch = screenedFetch(context, (reply) => old.send(reply));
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
      await dispatcher.destroy();
      return why;
    });
    watchOver(client, stop);
    // The old transport has one stream for every reply, and a new stream would be a new session.
    if (client.transport !== transport)
      client.onerror = (error) => void (error instanceof SseError && stop(explain(error)));
    client.onclose = () => stop('its connection closed');
    return { client, overHttp: true, ended, stop: () => stop('it was closed') };
  } catch (cause) {
    await transport.close();
    await dispatcher.destroy();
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
