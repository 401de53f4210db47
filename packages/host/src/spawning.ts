import { ConnectionError, describeIssues, type Log, messageOf, providerNameSchema } from '#protocol';
import { ChildEnded, type Command, childChannel, type Life, startChild, supervise } from '#transport';
import { type Connections, nameTaken } from './connections.js';
import { type Joined, join } from './joining.js';
import type { Runtime } from './runtime.js';

/** A provider to start as a child. */
export interface SpawnOptions extends Command {
  /** The provider's name, whatever the child calls itself. */
  readonly name: string;
  /** Makes it visible to this session alone. */
  readonly sessionId?: string;
  /** Whether to start it again, with backoff, when it ends other than by closing its provider. Default: true. */
  readonly restart?: boolean;
}

export async function spawn(
  options: SpawnOptions,
  connections: Connections,
  runtime: Runtime,
  first: AbortSignal,
): Promise<Joined> {
  const { name, sessionId, command, args = [], cwd, restart = true } = options;
  const checked = providerNameSchema.safeParse(name);
  if (!checked.success)
    throw new TypeError(`host.spawn needs a name: ${describeIssues(checked.error.issues)}`);
  if (!Array.isArray(args)) throw new TypeError('args must be a list of strings.');
  const log: Log = (level, message) => runtime.log(level, `${name}: ${message}`);
  // Spawning the same program twice under one name makes two instances; another program cannot have the name.
  const identity = { name, sessionId, credential: `spawn:${JSON.stringify([command, args, cwd])}` };

  const start = async (signal: AbortSignal): Promise<Life> => {
    const child = await startChild(options, log);
    try {
      const channel = childChannel(child, runtime.limits.maxMessageBytes, log);
      const connection = await join(channel, () => identity, connections, runtime, signal);
      return {
        ended: connection.released
          .then(child.stop)
          .then(() => restart && connection.ended?.code !== 'closed'),
        stop: () => connection.link.close(new ConnectionError('closed', 'the host closed this provider')),
      };
    } catch (cause) {
      const ending = await child.stop();
      signal.throwIfAborted();
      const why =
        cause instanceof ChildEnded
          ? ending
          : `${messageOf(cause)}; is it a capbroker provider? Then ${ending}`;
      throw new ConnectionError('start_failed', `Provider "${name}" did not start: ${why}`, { cause });
    }
  };

  // Held across restarts, so that nobody takes the name while the child is down.
  const disclaim = connections.names.claim(identity);
  if (!disclaim) throw nameTaken(name);
  try {
    const supervised = await supervise(start, { clock: runtime.clock, log, first });
    const ended = supervised.ended.then(disclaim);
    return { name, close: () => supervised.close().then(() => ended) };
  } catch (error) {
    disclaim();
    throw error;
  }
}
