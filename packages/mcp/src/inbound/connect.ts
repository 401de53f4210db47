import type { Host, Joined, OwnerContext } from 'capbroker/host';
import { connectProvider, type Provider } from 'capbroker/provider';
import { ConnectionError, coalesced, type Log, messageOf, waitAtMost } from '#protocol';
import { channelPair, type Life, supervise } from '#transport';
import type { Connection } from './dial.js';
import { Lanes } from './lanes.js';
import { type ConnectMcpOptions, checkOptions } from './options.js';
import { listTools, toolOf } from './tools.js';

const RESUBSCRIBE_MS = 500;

/**
 * A 2026 server tells of changes only on a subscription. One that is dropped is opened again, and only if that
 * fails is the server given up, since its calls may be doing well.
 */
async function subscribe(
  connection: Connection,
  onReopened: () => void,
  context: OwnerContext,
): Promise<void> {
  const { client, stop } = connection;
  const { closed } = await client.listen({ toolsListChanged: true }, { timeout: context.limits.startupMs });
  const reopen = async () => {
    await waitAtMost(context.clock, connection.ended, RESUBSCRIBE_MS, 'reconnect');
    await subscribe(connection, onReopened, context);
    onReopened();
  };
  closed.then(reopen).catch(stop);
}

/** One life of the server. Its tools are published while it lasts, so a call between lives is known not to have run. */
async function live(
  provider: Provider,
  lanes: Lanes,
  trusted: boolean,
  context: OwnerContext,
): Promise<Life> {
  const { signal, log } = context;
  let onChange = () => {};
  const { connection, isModern } = await lanes.open(signal, (client) =>
    client.setNotificationHandler('notifications/tools/list_changed', () => onChange()),
  );
  const { client, stop } = connection;
  const publish = coalesced(async () => {
    const listed = await listTools(client, context);
    if (client.transport)
      await provider.setTools(listed.map((tool) => toolOf(tool, lanes, trusted, context.limits)));
  });
  onChange = () =>
    void publish().catch(
      (error) => client.transport && log('warn', `its tools could not be listed again: ${messageOf(error)}`),
    );
  try {
    if (isModern && client.getServerCapabilities()?.tools?.listChanged)
      await subscribe(connection, onChange, context);
    await publish();
  } catch (cause) {
    stop();
    throw new Error(`its tools could not be listed: ${messageOf(cause)}. Then ${await connection.ended}`, {
      cause,
    });
  }
  const ended = connection.ended.then(async (how) => {
    await provider.setTools([]).then(
      () => log('warn', how),
      () => {},
    );
    return true;
  });
  return { ended, stop };
}

async function start(host: Host, options: ConnectMcpOptions, owner: OwnerContext): Promise<Joined> {
  const { name, sessionId, trustAnnotations = false } = options;
  const log: Log = (level, message) => owner.log(level, `${name}: ${message}`);
  const context = { ...owner, log };
  const [ours, theirs] = channelPair();
  const [joined, provider] = await Promise.all([
    host.accept(theirs, { name, sessionId }),
    connectProvider({ name, channel: ours, tools: [] }),
  ]);
  const leave = () => Promise.all([joined.close(), provider.close()]);
  const lanes = new Lanes(options, context);
  try {
    const begin = (signal: AbortSignal) => live(provider, lanes, trustAnnotations, { ...context, signal });
    const supervised = await supervise(begin, { clock: owner.clock, log, first: owner.signal });
    const close = async () => {
      await leave();
      await Promise.all([supervised.close(), lanes.close()]);
    };
    return { name, close };
  } catch (cause) {
    await Promise.all([leave(), lanes.close()]);
    owner.signal.throwIfAborted();
    throw new ConnectionError(
      'start_failed',
      `MCP server "${name}" did not start: ${cause instanceof Error ? cause.message : cause}`,
      { cause },
    );
  }
}

/**
 * Publishes an MCP server's tools as a provider, and restarts or redials the server whenever it is lost.
 * Resolves once they are callable. Closing the host closes it too.
 */
export async function connectMcp(host: Host, options: ConnectMcpOptions): Promise<Joined> {
  checkOptions(options);
  return host.own((owner) => start(host, options, owner));
}
