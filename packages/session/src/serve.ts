import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { logTo, messageOf, systemClock, waitAtMost } from '#protocol';
import { cannotListen, httpAccess, urlOf } from '#transport';
import { Changes } from './changes.js';
import { createApp } from './http/app.js';
import { resolveSessionLimits } from './limits.js';
import type { ServeOptions, SessionServer } from './options.js';
import { Sessions } from './sessions.js';
import { openStore } from './store/store.js';

/** How long the last replies and events have to leave before their sockets are cut. */
const FAREWELL_MS = 100;

function checkOptions({ host, store, runTurn }: ServeOptions): void {
  if (typeof host?.attachSink !== 'function')
    throw new TypeError('serveSessions needs a host, from createHost().');
  if (store !== undefined && (typeof store !== 'string' || store === ''))
    throw new TypeError("store must be a file's path; leave it out to keep sessions in memory.");
  if (runTurn !== undefined && typeof runTurn !== 'function')
    throw new TypeError('runTurn must be a function.');
}

/** Node reports a server closed before its sockets have said so, and a stream keeps its timers until then. */
function closerOf(server: Server): () => Promise<void> {
  const sockets = new Set<Promise<unknown>>();
  server.on('connection', (socket) => {
    const gone: Promise<boolean> = new Promise((resolve) => socket.once('close', resolve)).then(() =>
      sockets.delete(gone),
    );
    sockets.add(gone);
  });
  return async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    await waitAtMost(systemClock, closed, FAREWELL_MS, 'shutdown');
    server.closeAllConnections();
    await Promise.all([closed, ...sockets]);
  };
}

/** Serves a host's sessions over HTTP and server-sent events: by default on a free port of 127.0.0.1, with a fresh token. */
export async function serveSessions(options: ServeOptions): Promise<SessionServer> {
  checkOptions(options);
  const { host, scheduleTimeout = systemClock.scheduleTimeout, now = systemClock.now } = options;
  const { port, hostname, token, rules } = httpAccess(options);
  const [clock, log, limits] = [
    { scheduleTimeout, now },
    logTo(options.logger),
    resolveSessionLimits(options.limits),
  ];
  const store = await openStore(options.store, clock, log, limits);
  const context = { host, options, store, changes: new Changes(), limits, clock, log };
  const sessions = new Sessions(context);
  const app = createApp(sessions, context, token, rules);
  // The app that links this owns `Request` and `Response`.
  const server = createServer(
    { keepAliveTimeout: 65_000 },
    getRequestListener(app.fetch, { overrideGlobalObjects: false }),
  );

  const stopListening = closerOf(server);
  let closing: Promise<void> | undefined;
  const shutDown = async () => {
    await sessions.close();
    store.writer.close();
    store.log.finishReaders();
    await stopListening();
    store.db.close();
  };
  const close = () => {
    closing ??= shutDown();
    return closing;
  };
  try {
    sessions.attach();
    await once(server.listen(port, hostname), 'listening').catch((cause) => {
      throw cannotListen(hostname, port, cause);
    });
  } catch (error) {
    await close();
    throw error;
  }
  server.on('error', (error) => log('warn', messageOf(error)));
  return { url: urlOf('http', server.address()), token, close, [Symbol.asyncDispose]: close };
}
