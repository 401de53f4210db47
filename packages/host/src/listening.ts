import { createHash, timingSafeEqual } from 'node:crypto';
import { ConnectionError, type Hello, randomId } from '#protocol';
import {
  type Listener,
  type ListenerHooks,
  listenOnPort,
  listenOnServer,
  listenOnSocket,
  type Peer,
  type PortOptions,
  type ServerOptions,
  type SocketOptions,
} from '#transport';
import type { Connection } from './connection.js';
import type { Connections } from './connections.js';
import type { Identity } from './names.js';
import { provenanceOfEntrant } from './provenance.js';
import type { Runtime } from './runtime.js';

/** What the app may decide about a provider that it lets in. */
export interface Admission {
  /** The name to know it by, whatever it calls itself. */
  readonly name?: string;
  /** Makes it visible to this session alone. */
  readonly sessionId?: string;
  /** Who it is. Only the same credential can share its name, resume its link or use its grants. */
  readonly credential?: string;
}

/** Decides who may connect: `true` or an `Admission` lets the provider in. The default credential is its token. */
export type Authenticate = (
  request: Peer & { readonly token: string | undefined; readonly name: string },
) => Admission | boolean | undefined | Promise<Admission | boolean | undefined>;

/** Where providers may connect, and who is let in. */
export type ListenOptions = (PortOptions | ServerOptions | SocketOptions) & {
  /** The token that providers must present. Default: a fresh one. */
  readonly token?: string;
  /** Replaces the check of `token`, for a token per provider. */
  readonly authenticate?: Authenticate;
  /** Makes every provider that connects here visible to this session alone. */
  readonly sessionId?: string;
};

/** An address that providers can connect to. */
export interface Listening {
  readonly url: string;
  readonly token: string;
  /** Stops listening, and releases the providers that came in this way. */
  close(): Promise<void>;
}

/** Digests have one length, so comparing them takes the same time whatever was presented. */
const digestOf = (token: string | undefined) =>
  createHash('sha256')
    .update(token ?? '')
    .digest();

function openListener(options: ListenOptions, hooks: ListenerHooks): Promise<Listener> {
  const { socketPath, server, ...rest }: Partial<PortOptions & ServerOptions & SocketOptions> = options;
  if (socketPath !== undefined) return listenOnSocket({ socketPath }, hooks);
  return server === undefined ? listenOnPort(rest, hooks) : listenOnServer({ ...rest, server }, hooks);
}

export async function listen(
  options: ListenOptions,
  connections: Connections,
  { limits, log }: Runtime,
): Promise<Listening> {
  const { token = randomId(32) } = options;
  if (typeof token !== 'string' || token === '')
    throw new TypeError('token must be a non-empty string; leave it out to get a fresh one.');
  const expected = digestOf(token);
  const { authenticate = (request) => timingSafeEqual(digestOf(request.token), expected) } = options;
  const shut = new AbortController();
  const admitted = new Set<Connection>();

  const identify = async (hello: Hello, peer: Peer): Promise<Identity | undefined> => {
    const verdict = await authenticate({ ...peer, token: hello.token, name: hello.name });
    if (verdict !== true && (typeof verdict !== 'object' || verdict === null)) return undefined;
    const {
      name = hello.name,
      sessionId = options.sessionId,
      credential,
    }: Admission = verdict === true ? {} : verdict;
    if (credential !== undefined)
      return { name, sessionId, credential: `app:${credential}`, provenance: `app:${credential}` };
    const ofToken = `token:${digestOf(hello.token).toString('hex')}`;
    // The next start may keep a fresh token, or give another to whomever had this one.
    const isFresh = options.token === undefined && hello.token === token;
    const provenance = [ofToken, ...(isFresh ? ['fresh token'] : [])].map((way) =>
      provenanceOfEntrant(way, sessionId),
    );
    return { name, sessionId, credential: ofToken, provenance };
  };
  const keep = (connection: Connection) => {
    if (shut.signal.aborted) connection.link.close(shut.signal.reason);
    if (admitted.has(connection)) return;
    admitted.add(connection);
    void connection.released.then(() => admitted.delete(connection));
  };
  const listener = await openListener(options, {
    limits,
    onTrouble: (message) => log('warn', message),
    onChannel(channel, peer) {
      const door = {
        identify: (hello: Hello) => identify(hello, peer),
        resumable: channel.networked,
        patience: 'handshakeMs',
        signal: shut.signal,
      } as const;
      // A refusal has been logged and told to the peer, and concerns nobody else.
      connections.accept(channel, door).then(keep, () => {});
    },
  });

  let closing: Promise<unknown> | undefined;
  return {
    url: listener.url,
    token,
    async close() {
      if (!closing) {
        const reason = new ConnectionError('closed', 'the host stopped listening');
        shut.abort(reason);
        closing = Promise.all([
          ...[...admitted].map((connection) => connection.close(reason)),
          listener.close(),
        ]);
      }
      await closing;
    },
  };
}
