import type { HttpBindings } from '@hono/node-server';
import type { Context as HonoContext } from 'hono';
import type * as z from 'zod';
import { describeIssues, fromJson, messageOf } from '#protocol';
import { Refusal } from '../refusal.js';
import { encode } from '../store/database.js';

export type Http = HonoContext<{ Bindings: HttpBindings }>;

/** All that the OpenAPI document says of a route. */
export interface RouteSpec<Body = unknown, Query = unknown, Reply = unknown> {
  readonly method: 'get' | 'post' | 'delete';
  readonly path: string;
  readonly summary: string;
  readonly body?: z.ZodType<Body>;
  readonly query?: z.ZodType<Query>;
  readonly reply: z.ZodType<Reply>;
  readonly status?: 200 | 202;
  /** The reply is a stream of server-sent events, each of which fits `reply`. */
  readonly streams?: boolean;
}

export interface Route extends RouteSpec {
  respond(http: Http): Promise<Response>;
}

interface Request<Body, Query> {
  readonly http: Http;
  body(): Body;
  query(): Query;
  param(name: string): string;
}

/** Arguments may nest as deeply as any host allows. */
const BODY_DEPTH = 1_000;

function check<Value>(schema: z.ZodType<Value> | undefined, value: unknown, what: string): Value {
  const checked = schema?.safeParse(value);
  if (checked?.success) return checked.data;
  throw new Refusal(
    'invalid_request',
    `The ${what} is not valid: ${describeIssues(checked?.error.issues ?? [])}.`,
  );
}

function parseBody(text: string): unknown {
  try {
    return fromJson(JSON.parse(text.trim() || '{}'), BODY_DEPTH);
  } catch (error) {
    throw new Refusal('invalid_request', `The body must be JSON: ${messageOf(error)}.`);
  }
}

export function route<Body, Query, Reply>(
  spec: RouteSpec<Body, Query, Reply>,
  handle: (request: Request<Body, Query>) => NoInfer<Reply> | Response | Promise<NoInfer<Reply>>,
): Route {
  return {
    ...spec,
    async respond(http) {
      const text = spec.body ? await http.req.text() : '';
      const reply = await handle({
        http,
        body: () => check(spec.body, parseBody(text), 'body'),
        query: () => check(spec.query, http.req.query(), 'query'),
        param: (name) => http.req.param(name) ?? '',
      });
      if (reply instanceof Response) return reply;
      return http.body(`${encode(reply)}\n`, spec.status ?? 200, { 'content-type': 'application/json' });
    },
  };
}
