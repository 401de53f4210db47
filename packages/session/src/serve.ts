import { getRequestListener } from '@hono/node-server';
import { checkAuthenticate, httpAccess, serveHttp } from '#transport';
import { withApi } from './http/app.js';
import { guardedApp } from './http/guard.js';
import type { ServeOptions, SessionServer } from './options.js';
import { checkOptions, startSessions } from './start.js';

/** Serves a host's sessions over HTTP and server-sent events: by default on a free port of 127.0.0.1, with a fresh token. */
export async function serveSessions(options: ServeOptions): Promise<SessionServer> {
  checkOptions(options, 'serveSessions');
  const { authenticate } = options;
  checkAuthenticate(authenticate);
  const access = httpAccess(options);
  const { token, rules } = access;
  const { front, close } = await startSessions(options, { alsoAsksHost: false }, (sessions, context) => {
    const gate = { token, authenticate, clock: context.clock, log: context.log };
    const app = withApi(guardedApp(gate, rules, options.pages), sessions, context);
    // The app that links this owns `Request` and `Response`, and `serveHttp` sees to bodies that are left unread.
    const listener = getRequestListener(app.fetch, {
      overrideGlobalObjects: false,
      autoCleanupIncoming: false,
    });
    return serveHttp(access, listener, context.log);
  });
  return { url: front.url, token, close, [Symbol.asyncDispose]: close };
}
