import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { ConnectionError } from '#protocol';

type OnUpgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

interface Router {
  readonly paths: Map<string, OnUpgrade>;
  readonly listener: OnUpgrade;
}

/** One listener serves all our paths of a server, so that any other listener is known to be the app's. */
const routers = new WeakMap<Server, Router>();

export function turnAway(socket: Duplex, status: string, reason: string): void {
  const head = `HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Type: text/plain\r\nContent-Length: ${reason.length}`;
  socket.on('error', () => socket.destroy());
  socket.end(`${head}\r\n\r\n${reason}`, () => socket.destroy());
}

/**
 * Once a server has an upgrade listener, Node keeps from its routes every request that offers an upgrade,
 * as `curl --http2` and Java's client do. This has the server read the request again, without the offer.
 */
function handBack(server: Server, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const { method, url, httpVersion, rawHeaders } = request;
  const headers = rawHeaders.flatMap((name, at) =>
    at % 2 === 0 && name.toLowerCase() !== 'upgrade' ? `${name}: ${rawHeaders[at + 1]}\r\n` : [],
  );
  const text = `${method} ${url} HTTP/${httpVersion}\r\n${headers.join('')}\r\n`;
  socket.unshift(Buffer.concat([Buffer.from(text, 'latin1'), head]));
  server.emit('encrypted' in socket ? 'secureConnection' : 'connection', socket);
}

function createRouter(server: Server): Router {
  const paths = new Map<string, OnUpgrade>();
  const listener: OnUpgrade = (request, socket, head) => {
    const ours = paths.get(request.url?.split('?')[0] ?? '');
    if (ours) ours(request, socket, head);
    else if (server.listenerCount('upgrade') > 1) return;
    else if (request.headers.upgrade?.toLowerCase() === 'websocket')
      turnAway(socket, '404 Not Found', 'Nothing listens at this path.');
    else handBack(server, request, socket, head);
  };
  server.on('upgrade', listener);
  return { paths, listener };
}

/** Sends a server's upgrade requests for `path` to `onUpgrade`, until the returned function is called. */
export function routeUpgrades(server: Server, path: string, onUpgrade: OnUpgrade): () => void {
  const router = routers.get(server) ?? createRouter(server);
  const { paths, listener } = router;
  if (paths.has(path)) {
    throw new ConnectionError(
      'cannot_listen',
      `A host already listens at ${path} of this server. Choose another path.`,
    );
  }
  routers.set(server, router);
  paths.set(path, onUpgrade);
  return () => {
    if (paths.get(path) !== onUpgrade) return;
    paths.delete(path);
    if (paths.size > 0) return;
    server.off('upgrade', listener);
    routers.delete(server);
  };
}
