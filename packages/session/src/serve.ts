import type { Writable } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import type { Caller } from '#protocol';
import { checkAuthenticate, httpAccess, type IncomingRequest, serveHttp } from '#transport';
import { Guests } from './guests.js';
import { endpointsOf, withApi } from './http/app.js';
import { guardedApp } from './http/guard.js';
import type { Visitor } from './http/visitor.js';
import type { ServeOptions, SessionServer } from './options.js';
import { checkOptions, startSessions } from './start.js';
import type { StoreSettings } from './store/store.js';

/** With what only the command asks for. */
export type DaemonOptions = ServeOptions & Pick<StoreSettings, 'onCutShort'>;

/** Another protocol on a session server's port, behind the same guard. */
export interface Mount {
  readonly path: string;
  respond(
    request: Request,
    incoming: IncomingRequest,
    caller: Caller,
    pass: Pick<Visitor, 'isUnchanged'> & { readonly outgoing: Writable },
  ): Promise<Response>;
  /** Called once the sessions' work has ended or been parked. */
  close(): Promise<void>;
}

/** `serveSessions`, with a mount whose clients get their sessions from `guests`. The API waits for `ready`. */
export async function serveSessionsWith(
  options: DaemonOptions,
  mountFor: ((guests: Guests) => Mount) | undefined,
  ready?: Promise<unknown>,
): Promise<SessionServer> {
  checkOptions(options, 'serveSessions');
  const { authenticate } = options;
  checkAuthenticate(authenticate);
  const access = httpAccess(options);
  const { token, rules } = access;
  const { front, close } = await startSessions(
    options,
    { alsoAsksHost: false },
    async (sessions, context) => {
      const gate = { token, authenticate, clock: context.clock, log: context.log };
      const guarded = guardedApp(gate, rules, options.pages);
      const mount = mountFor?.(new Guests(sessions, context));
      if (mount)
        guarded.all(mount.path, (http) => {
          const { incoming, outgoing } = http.env;
          const { caller, isUnchanged } = http.get('visitor');
          return mount.respond(http.req.raw, incoming, caller, { outgoing, isUnchanged });
        });
      if (ready) guarded.use((_http, next) => ready.then(next));
      // The app that links this owns `Request` and `Response`, and `serveHttp` sees to bodies that are left unread.
      const app = withApi(guarded, endpointsOf(sessions, context), context);
      const listener = getRequestListener(app.fetch, {
        overrideGlobalObjects: false,
        autoCleanupIncoming: false,
      });
      const server = await serveHttp(access, listener, context.log);
      return { url: server.url, close: () => Promise.resolve(mount?.close()).finally(() => server.close()) };
    },
  );
  return { url: front.url, token, close, [Symbol.asyncDispose]: close };
}

/** Serves a host's sessions over HTTP and server-sent events: by default on a free port of 127.0.0.1, with a fresh token. */
export function serveSessions(options: ServeOptions): Promise<SessionServer> {
  return serveSessionsWith(options, undefined);
}
