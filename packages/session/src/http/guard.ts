import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { CREATED_AT_HEADER } from '#contract';
import { bearsToken, type RequestRules, refusalOfRequest } from '#transport';
import { Refusal } from '../refusal.js';

type Middleware = MiddlewareHandler<{ Bindings: HttpBindings }>;

const CORS = {
  'access-control-allow-headers': 'authorization, content-type, last-event-id',
  'access-control-allow-methods': 'GET, POST, DELETE',
  'access-control-expose-headers': CREATED_AT_HEADER,
  vary: 'origin',
};

/** Lets in programs, this server's own pages and the allowed origins. */
export function checkSource({ allowedOrigins = [], allowedHosts }: RequestRules): Middleware {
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

export function checkToken(token: string): Middleware {
  return (http, next) => {
    if (bearsToken(http.req.header('authorization'), token)) return next();
    http.header('www-authenticate', 'Bearer');
    throw new Refusal(
      'unauthorized',
      'The token is missing or wrong. Send this server\'s as "Authorization: Bearer TOKEN".',
    );
  };
}
