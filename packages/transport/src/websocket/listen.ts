import { once } from 'node:events';
import type { Server } from 'node:http';
import { ConnectionError, messageOf } from '#protocol';
import { cannotListen, httpAccess, urlOf } from '../http/access.js';
import type { RequestRules } from '../http/guard.js';
import type { Listener, ListenerHooks } from '../listener.js';
import { handleUpgrades } from './upgrade.js';

export interface PortOptions extends RequestRules {
  /** Default: 0, any free port. */
  readonly port?: number;
  /** Default: 127.0.0.1. */
  readonly hostname?: string;
}

export interface ServerOptions extends RequestRules {
  /** The app's own `http` or `https` server, already told to listen. Its other routes are left alone. */
  readonly server: Server;
  /** Default: `/capbroker`. */
  readonly path?: string;
}

const LONGEST_SOCKET_TIMEOUT_MS = 2 ** 31 - 1;

/** Listens for providers on a port of its own. */
export async function listenOnPort(options: PortOptions, hooks: ListenerHooks): Promise<Listener> {
  const { port, hostname, rules } = httpAccess({ ...options, token: undefined });
  const { createServer } = await import('node:http');
  const patience = Math.min(hooks.limits.handshakeMs, LONGEST_SOCKET_TIMEOUT_MS);
  const timeouts = {
    headersTimeout: patience,
    requestTimeout: patience,
    connectionsCheckingInterval: patience,
  };
  const server = createServer(timeouts, (_request, response) => {
    response.writeHead(426, { connection: 'close', 'content-type': 'text/plain' });
    response.end('This is a capbroker host. Providers connect by WebSocket.\n');
  });
  // Ends a socket that never says anything. An upgrade lifts it.
  server.timeout = patience;
  const stopUpgrades = await handleUpgrades(server, '/', rules, hooks);
  try {
    await once(server.listen(port, hostname), 'listening');
  } catch (cause) {
    throw cannotListen(hostname, port, cause);
  }
  server.on('error', (error) => hooks.onTrouble(messageOf(error)));
  return {
    url: urlOf('ws', server.address()),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([stopUpgrades(), closed]);
    },
  };
}

/** Listens for providers at one path of the app's server. */
export async function listenOnServer(options: ServerOptions, hooks: ListenerHooks): Promise<Listener> {
  const { server, path = '/capbroker' } = options;
  if (!path.startsWith('/')) throw new TypeError(`path must begin with "/", not "${path}".`);
  if (!server.listening) {
    await once(server, 'listening', {
      signal: AbortSignal.timeout(Math.min(hooks.limits.handshakeMs, 60_000)),
    }).catch((cause) => {
      const message = `The server is not listening (${messageOf(cause)}). Call server.listen() before host.listen().`;
      throw new ConnectionError('cannot_listen', message, { cause });
    });
  }
  const url = urlOf('setSecureContext' in server ? 'wss' : 'ws', server.address()) + path;
  return { url, close: await handleUpgrades(server, path, options, hooks) };
}
