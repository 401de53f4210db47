import { isDeepStrictEqual } from 'node:util';
import type { HttpBindings } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { CREATED_AT_HEADER } from '#contract';
import { SERVER_TOKEN } from '#protocol';
import { type Gate, identify, type RequestRules, refusalOfRequest } from '#transport';
import type { ServeOptions } from '../options.js';
import { Refusal } from '../refusal.js';
import type { ApiEnv } from './endpoint.js';

type Middleware = MiddlewareHandler<ApiEnv<HttpBindings>>;

const CORS = {
  // The wildcard is for a mount's own headers, and does not cover `authorization`.
  'access-control-allow-headers': 'authorization, content-type, last-event-id, *',
  'access-control-allow-methods': 'GET, POST, DELETE',
  'access-control-expose-headers': `${CREATED_AT_HEADER}, *`,
  vary: 'origin',
};

const PAGE_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
    "media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
};

/** Lets in programs, this server's own pages and the allowed origins. */
function checkSource({ allowedOrigins = [], allowedHosts }: RequestRules): Middleware {
  return async (http, next) => {
    const { origin, host } = http.env.incoming.headers;
    const own = [`http://${host}`, `https://${host}`];
    const refusal = refusalOfRequest(
      { origin, host },
      { allowedOrigins: [...allowedOrigins, ...own], allowedHosts },
    );
    if (refusal) throw new Refusal('forbidden', refusal);
    // Set on Node's response, so that streams have them too.
    const headers = {
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
      ...(origin && { ...CORS, 'access-control-allow-origin': origin }),
    };
    for (const [name, value] of Object.entries(headers)) http.env.outgoing.setHeader(name, value);
    return http.req.method === 'OPTIONS' ? http.body(null, 204) : next();
  };
}

function checkToken(gate: Gate): Middleware {
  return async (http, next) => {
    const { headers } = http.env.incoming;
    const caller = await identify(headers, gate);
    if (caller) {
      const isUnchanged =
        caller === SERVER_TOKEN
          ? undefined
          : async () => isDeepStrictEqual(await identify(headers, gate), caller);
      http.set('visitor', { caller, isNamed: gate.authenticate !== undefined, isUnchanged });
      return next();
    }
    http.header('www-authenticate', 'Bearer');
    throw new Refusal(
      'unauthorized',
      `The token is missing or wrong. Send ${gate.authenticate ? 'yours' : "this server's"} as "Authorization: Bearer TOKEN".`,
    );
  };
}

/** All that stands before the API on a port. Pages need no token. */
export function guardedApp(gate: Gate, rules: RequestRules, pages: ServeOptions['pages'] = {}) {
  const app = new Hono<ApiEnv<HttpBindings>>();
  app.use(checkSource(rules));
  for (const [path, { type, body }] of Object.entries(pages))
    app.get(path, (http) => http.body(body, 200, { ...PAGE_HEADERS, 'content-type': type }));
  app.use(checkToken(gate));
  return app;
}
