import {
  type Channel,
  ConnectionError,
  describeLimit,
  type Hello,
  onAbort,
  randomId,
  schedulePeerTimeout,
} from '#protocol';
import { type Port, portChannel } from '#transport';
import type { Connection, Entrant } from './connection.js';
import type { Connections } from './connections.js';
import type { Admission } from './listening.js';
import { provenanceOfEntrant } from './provenance.js';
import type { Runtime } from './runtime.js';

/** A provider that the app added itself. Its tools are callable. */
export interface Joined {
  readonly name: string;
  /** Removes it. Its calls in flight are settled first. */
  close(): Promise<void>;
}

/** Lets in a provider on a channel that the app vouches for, and waits until it has registered. */
export async function join(
  channel: Channel,
  identify: (hello: Hello) => Entrant,
  connections: Connections,
  { clock, limits }: Runtime,
  signal?: AbortSignal,
): Promise<Connection> {
  const connection = await connections.accept(channel, {
    identify,
    resumable: channel.networked,
    patience: 'startupMs',
    signal,
  });
  const late = new ConnectionError(
    'handshake_timeout',
    `it did not register within ${describeLimit(limits, 'startupMs')}`,
  );
  const giveUp = () => connection.link.close(new ConnectionError('closed', 'the host closed'));
  const cancelTimer = schedulePeerTimeout(
    clock,
    () => connection.link.close(late),
    limits.startupMs,
    'startup',
  );
  const unwatch = signal && onAbort(signal, giveUp);
  if (signal?.aborted && !connection.info) giveUp();
  const failure = await connection.ready;
  cancelTimer();
  unwatch?.();
  if (failure) throw failure;
  return connection;
}

/** Throws at once, rather than rejecting, if `source` is neither a port nor a channel. */
export function accept(
  source: Channel | Port,
  { name, sessionId, credential: given }: Admission,
  connections: Connections,
  runtime: Runtime,
): Promise<Joined> {
  const channel =
    typeof source === 'object' && source !== null && 'listen' in source ? source : portChannel(source);
  const credential = `app:${given ?? randomId(16)}`;
  const provenance = given === undefined ? provenanceOfEntrant('app', sessionId) : credential;
  const identify = (hello: Hello) => ({ name: name ?? hello.name, sessionId, credential, provenance });
  return join(channel, identify, connections, runtime).then((connection) => ({
    name: connection.name,
    close: () => connection.close(new ConnectionError('closed', 'the host closed this provider')),
  }));
}
