import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { type Log, messageOf, systemClock, waitAtMost } from '#protocol';
import { cannotListen, urlOf } from './access.js';

/** An HTTP server that is listening. */
export interface HttpServer {
  readonly url: string;
  /** Resolves once every socket has closed, and every response has heard of that. */
  close(): Promise<void>;
}

/** How long the last replies and events have to leave before their sockets are cut. */
const FAREWELL_MS = 100;
/** How long a client may go on sending a body that has already been refused. */
const DISCARD_MS = 30_000;

/**
 * Reads and drops the rest of a body that was answered early. Closing a socket with bytes unread resets it,
 * and the client would then see a network error in place of the refusal.
 */
function discardRest(request: IncomingMessage, isLast: boolean): void {
  const { socket } = request;
  const cancel = systemClock.scheduleTimeout(() => socket.destroy(), DISCARD_MS, { purpose: 'shutdown' });
  const stop = () => {
    cancel();
    socket.off('close', stop);
    if (isLast) socket.destroy();
  };
  // Node calls this after the last response of a connection.
  if (isLast) socket.destroySoon = () => void socket.end();
  socket.once('close', stop);
  request.once('end', stop).resume();
}

/** Node tells a response that its socket has closed only if it was the one being written, not one pipelined behind it. */
function abandon(response: ServerResponse): void {
  if (response.socket || response.destroyed) return;
  response.destroy();
  response.emit('close');
}

/** Listens, with a server in which every response ends with `close` and every refusal reaches its client. */
export async function serveHttp(
  { port, hostname }: { readonly port: number; readonly hostname: string },
  listener: RequestListener,
  log: Log,
): Promise<HttpServer> {
  const server = createServer({ keepAliveTimeout: 65_000 });
  const sockets = new Map<
    Socket,
    { readonly responses: Set<ServerResponse>; readonly gone: Promise<void> }
  >();
  server.on('connection', (socket) => {
    const responses = new Set<ServerResponse>();
    const gone = new Promise((resolve) => socket.once('close', resolve)).then(() => {
      sockets.delete(socket);
      for (const response of responses) abandon(response);
    });
    sockets.set(socket, { responses, gone });
  });
  server.on('request', (request, response) => {
    const responses = sockets.get(request.socket)?.responses.add(response);
    response.once('close', () => responses?.delete(response));
    response.prependOnceListener(
      'finish',
      () => request.complete || request.socket.destroyed || discardRest(request, !response.shouldKeepAlive),
    );
    listener(request, response);
  });
  await once(server.listen(port, hostname), 'listening').catch((cause) => {
    throw cannotListen(hostname, port, cause);
  });
  server.on('error', (error) => log('warn', messageOf(error)));
  return {
    url: urlOf('http', server.address()),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      await waitAtMost(systemClock, closed, FAREWELL_MS, 'shutdown');
      server.closeAllConnections();
      // Node reports a server closed before its sockets have said so.
      await Promise.all([closed, ...[...sockets.values()].map(({ gone }) => gone)]);
    },
  };
}
