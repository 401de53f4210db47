import type { Host, Joined, OwnerContext } from 'capbroker/host';
import { type Birth, type Core, coreOf, type Life } from '#host';
import { ConnectionError, coalesced, type Log, messageOf, randomId, waitAtMost } from '#protocol';
import type { Connection } from './dial.js';
import { explain } from './explain.js';
import { Lanes } from './lanes.js';
import { keepAsking } from './liveness.js';
import { type ConnectMcpOptions, checkOptions } from './options.js';
import { Publisher } from './publisher.js';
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
  closed.then(reopen).catch((error) => stop(explain(error)));
}

/** One life of the server. Its tools are listed while it lasts, so a call between lives waits before admission. */
async function live(
  publisher: Publisher,
  lanes: Lanes,
  trusted: boolean,
  birth: Birth,
  context: OwnerContext,
): Promise<Life> {
  const { signal, log } = context;
  let onChange = () => {};
  const { connection, isModern, calls } = await lanes.open(signal, (client) =>
    client.setNotificationHandler('notifications/tools/list_changed', () => onChange()),
  );
  const { client, stop } = connection;
  const publish = coalesced(async () => {
    const listed = await listTools(client, context);
    if (client.transport)
      await publisher.publish(
        listed.map((tool) => toolOf(tool, lanes, trusted, context.limits)),
        birth,
      );
  });
  onChange = () =>
    void publish().catch(
      (error) => client.transport && log('warn', `its tools could not be listed again: ${messageOf(error)}`),
    );
  try {
    if (isModern && client.getServerCapabilities()?.tools?.listChanged)
      await subscribe(connection, onChange, context);
    await publish();
    if (!client.transport) throw new Error('its connection closed');
  } catch (cause) {
    stop();
    throw new Error(`its tools could not be listed: ${messageOf(cause)}. Then ${await connection.ended}`, {
      cause,
    });
  }
  const stopAsking = connection.overHttp && keepAsking(client, () => calls.size === 0, stop, context.clock);
  const ended = connection.ended.then(async (how) => {
    if (stopAsking) stopAsking();
    if (!signal.aborted) log('warn', how);
    birth.down(how);
    // A list that was still on its way would bring the server up again.
    await publisher.settled;
    return how;
  });
  // Its calls are cancelled first, so that the server hears of that.
  return { ended, stop: () => void publisher.close().then(() => stop()) };
}

async function start(core: Core, options: ConnectMcpOptions, owner: OwnerContext): Promise<Joined> {
  const { name, sessionId, trustAnnotations = false } = options;
  const log: Log = (level, message) => owner.log(level, `${name}: ${message}`);
  const context = { ...owner, log };
  const publisher = new Publisher(name);
  const lanes = new Lanes(options, context);
  const begin = (birth: Birth) =>
    live(publisher, lanes, trustAnnotations, birth, { ...context, signal: birth.signal }).catch((cause) => {
      birth.signal.throwIfAborted();
      const why = cause instanceof Error ? cause.message : cause;
      throw new ConnectionError('start_failed', `MCP server "${name}" did not start: ${why}`, { cause });
    });
  const leave = async () => {
    await publisher.close();
    await lanes.close();
  };
  try {
    const kept = await core.keep({ name, sessionId, credential: `app:${randomId(16)}` }, begin, owner.signal);
    return { name, close: () => kept.close().then(leave) };
  } catch (error) {
    await leave();
    throw error;
  }
}

/**
 * Publishes an MCP server's tools as a provider, and restarts or redials the server whenever it is lost.
 * Resolves once they are callable. Closing the host closes it too.
 */
export async function connectMcp(host: Host, options: ConnectMcpOptions): Promise<Joined> {
  checkOptions(options);
  const core = coreOf(host, 'connectMcp');
  return host.own((owner) => start(core, options, owner));
}
