import type { Host, Joined, OwnerContext } from 'capbroker/host';
import { type Birth, type Core, coreOf, type Life } from '#host';
import { ConnectionError, type Log, messageOf, randomId } from '#protocol';
import { followTools } from './follow.js';
import { Lanes } from './lanes.js';
import type { Listed } from './list.js';
import { keepAsking } from './liveness.js';
import { type ConnectMcpOptions, checkOptions } from './options.js';
import { Publisher } from './publisher.js';
import { toolOf } from './tools.js';

/** One life of the server. Its tools are listed while it lasts, so a call between lives waits before admission. */
async function live(
  publisher: Publisher,
  lanes: Lanes,
  { trustAnnotations: trusted = false, filterTools = () => true }: ConnectMcpOptions,
  birth: Birth,
  context: OwnerContext,
): Promise<Life> {
  const { signal, log } = context;
  const { connection, calls } = await lanes.open(signal);
  const { client, stop } = connection;
  const publish = (listed: Listed[]) =>
    publisher.publish(
      listed
        .filter(({ name }) => filterTools(name))
        .map((tool) => toolOf(tool, lanes, trusted, context.limits)),
      birth,
    );
  try {
    await followTools(connection, publish, context);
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
  const { name, sessionId } = options;
  const log: Log = (level, message) => owner.log(level, `${name}: ${message}`);
  const context = { ...owner, log };
  const publisher = new Publisher(name);
  const lanes = new Lanes(options, context);
  const begin = (birth: Birth) =>
    live(publisher, lanes, options, birth, { ...context, signal: birth.signal }).catch((cause) => {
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
