import { getRequestListener } from '@hono/node-server';
import { coreOf } from '#host';
import { logTo, systemClock } from '#protocol';
import { type HttpServer, httpAccess, serveHttp } from '#transport';
import { Changes } from './changes.js';
import { createApp } from './http/app.js';
import { resolveRetain, resolveSessionLimits } from './limits.js';
import type { ServeOptions, SessionServer } from './options.js';
import { Sessions } from './sessions.js';
import { openStore } from './store/store.js';

function checkOptions({ store, runTurn }: ServeOptions): void {
  if (store !== undefined && (typeof store !== 'string' || store === ''))
    throw new TypeError("store must be a file's path; leave it out to keep sessions in memory.");
  if (runTurn !== undefined && typeof runTurn !== 'function')
    throw new TypeError('runTurn must be a function.');
}

/** Serves a host's sessions over HTTP and server-sent events: by default on a free port of 127.0.0.1, with a fresh token. */
export async function serveSessions(options: ServeOptions): Promise<SessionServer> {
  const { host, scheduleTimeout = systemClock.scheduleTimeout, now = systemClock.now } = options;
  const core = coreOf(host, 'serveSessions');
  checkOptions(options);
  const access = httpAccess(options);
  const { token, rules } = access;
  const settings = {
    clock: { scheduleTimeout, now },
    log: logTo(options.logger),
    limits: resolveSessionLimits(options.limits),
  };
  const store = await openStore(options.store, { ...settings, retain: resolveRetain(options.retain) });
  const context = { ...settings, host, core, options, store, changes: new Changes() };
  const sessions = new Sessions(context);

  let server: HttpServer | undefined;
  let closing: Promise<void> | undefined;
  const shutDown = async () => {
    await sessions.close();
    store.stopWriting();
    store.log.finishReaders();
    await server?.close();
    store.db.close();
  };
  const close = () => {
    closing ??= shutDown();
    return closing;
  };
  try {
    sessions.attach();
    // The app that links this owns `Request` and `Response`, and `serveHttp` sees to bodies that are left unread.
    const listener = getRequestListener(createApp(sessions, context, token, rules).fetch, {
      overrideGlobalObjects: false,
      autoCleanupIncoming: false,
    });
    server = await serveHttp(access, listener, settings.log);
  } catch (error) {
    await close();
    throw error;
  }
  return { url: server.url, token, close, [Symbol.asyncDispose]: close };
}
