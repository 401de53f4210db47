import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { lstat, unlink } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { resolve } from 'node:path';
import { type Channel, ConnectionError, type Encoding, messageOf } from '#protocol';
import type { DialOptions } from '../dial-options.js';
import { LINGER_MS } from '../inbox.js';
import type { Listener, ListenerHooks } from '../listener.js';
import { OpenSockets } from '../open-sockets.js';
import { ByteStreamChannel } from './channel.js';

export interface SocketOptions {
  /** A Unix socket's path or, on Windows, a pipe's name such as `\\.\pipe\my-app`. */
  readonly socketPath: string;
}

export const SOCKET_SCHEME = 'unix:';
/** The shortest limit among Unix systems. Node would cut a longer path short without a word. */
const LONGEST_PATH = 103;

function channelOf(socket: Socket, maxMessageBytes: number, encoding?: Encoding): Channel {
  const destroy = () => socket.destroy();
  const close = () => {
    socket.end();
    setTimeout(destroy, LINGER_MS).unref();
  };
  return new ByteStreamChannel({
    input: socket,
    output: socket,
    ownsInput: true,
    socket,
    encoding,
    maxMessageBytes,
    close,
    destroy,
  });
}

export async function dialSocket(url: string, { encoding = 'cbor', signal }: DialOptions): Promise<Channel> {
  const socket = connect(url.slice(SOCKET_SCHEME.length));
  const channel = channelOf(socket, Infinity, encoding);
  try {
    await once(socket, 'connect', { signal });
    return channel;
  } catch (cause) {
    socket.destroy();
    signal?.throwIfAborted();
    throw new ConnectionError(
      'unreachable',
      `cannot reach ${url}: ${messageOf(cause)}. Is the host listening there?`,
      { cause },
    );
  }
}

/** Removes a socket file that a dead process left. Anything else at the path is somebody's, and stays. */
async function clearStale(path: string): Promise<void> {
  const found = await lstat(path).catch(() => undefined);
  if (!found) return;
  if (!found.isSocket()) throw new Error('something other than a socket is there');
  const probe = connect(path);
  const refusal = await once(probe, 'connect').then(
    () => undefined,
    (error: NodeJS.ErrnoException) => error,
  );
  probe.destroy();
  if (refusal?.code !== 'ECONNREFUSED') throw refusal ?? new Error('another process is listening there');
  // Another host may have replaced it while we were probing.
  if ((await lstat(path)).ctimeMs === found.ctimeMs) await unlink(path);
}

/** Listens for providers on a local socket that only this user can open. */
export async function listenOnSocket({ socketPath }: SocketOptions, hooks: ListenerHooks): Promise<Listener> {
  const isFile = process.platform !== 'win32';
  const path = isFile ? resolve(socketPath) : socketPath;
  const sockets = new OpenSockets();
  const server = createServer((socket) => {
    sockets.add(socket);
    hooks.onChannel(channelOf(socket, hooks.limits.maxMessageBytes), {
      headers: {},
      remoteAddress: undefined,
    });
  });
  try {
    if (isFile && Buffer.byteLength(path) > LONGEST_PATH)
      throw new Error(`the path is over ${LONGEST_PATH} bytes`);
    if (isFile) await clearStale(path);
    await once(server.listen(path), 'listening');
    // No connection is accepted before this runs, and one that was quick enough to queue still needs the token.
    if (isFile) chmodSync(path, 0o600);
  } catch (cause) {
    server.close();
    throw new ConnectionError(
      'cannot_listen',
      `Cannot listen on ${path}: ${messageOf(cause)}. Choose another socketPath.`,
      { cause },
    );
  }
  server.on('error', (error) => hooks.onTrouble(messageOf(error)));
  return {
    url: SOCKET_SCHEME + path,
    async close() {
      await Promise.all([new Promise((closed) => server.close(closed)), sockets.closeAll()]);
    },
  };
}
