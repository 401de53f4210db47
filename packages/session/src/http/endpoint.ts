import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context as HonoContext } from 'hono';
import type * as z from 'zod';
import type { PlainRequest } from '#client';
import { type ParamOf, type Route, whyNotAllowed } from '#contract';
import {
  type Caller,
  check,
  DEEPEST,
  describeIssues,
  fromJson,
  hasTooManyValues,
  jsonFaultOf,
  messageOf,
  whyInexact,
} from '#protocol';
import { type IncomingRequest, readBody } from '#transport';
import type { Context } from '../context.js';
import type { SessionLimits } from '../limits.js';
import { Refusal } from '../refusal.js';
import { type Partly, payloadIdsIn } from '../store/values/deferred.js';
import { jsonOf } from '../store/values/segments.js';
import { gathered, isWhole, type Outgoing, Outlet } from './outlet.js';
import type { Visitor } from './visitor.js';

export interface Exchange {
  readonly incoming: IncomingRequest;
  readonly outgoing: Outgoing;
}

export type ApiEnv<Bindings extends Exchange> = { Bindings: Bindings; Variables: { visitor: Visitor } };

export type Http = Pick<HonoContext, 'req' | 'json' | 'body'> & { readonly env: Exchange };

/** A route of the contract, with the code that answers it. */
export interface Endpoint {
  readonly route: Route;
  respond(http: Http, visitor: Visitor, context: Context): Promise<Response>;
  /** Gives the reply itself, if the route needs nothing of HTTP. */
  answer?(request: PlainRequest, visitor: Visitor, context: Context): Promise<unknown>;
}

interface Request<Path extends string, Body, Query> {
  readonly http: Http;
  readonly visitor: Visitor;
  readonly caller: Caller;
  body(): Body;
  query(): Query;
  param(name: ParamOf<Path>): string;
}

const JSON_TYPE = { 'content-type': 'application/json' };

function checked<Value>(schema: z.ZodType<Value> | undefined, value: unknown, what: string): Value {
  const result = schema && check(schema, value);
  if (result?.success) return result.data;
  throw new Refusal(
    'invalid_request',
    `The ${what} is not valid: ${describeIssues(result?.error.issues ?? [])}.`,
  );
}

/** `bytes` is undefined for a body that was given up as too long. */
function requireWithinLimits(
  bytes: Uint8Array | undefined,
  { maxBodyBytes, maxBodyValues }: SessionLimits,
): asserts bytes {
  if (!bytes || bytes.length > maxBodyBytes)
    throw new Refusal('body_too_large', `The body is over limits.maxBodyBytes (${maxBodyBytes}).`);
  if (hasTooManyValues(bytes, maxBodyValues))
    throw new Refusal(
      'body_too_large',
      `The body holds more values than limits.maxBodyValues (${maxBodyValues}).`,
    );
}

async function textOfBody(http: Http, limits: SessionLimits): Promise<string> {
  const bytes = await readBody(http.env.incoming, limits.maxBodyBytes).catch((error) => {
    throw new Refusal('invalid_request', `The body did not arrive whole: ${messageOf(error)}.`);
  });
  requireWithinLimits(bytes, limits);
  return new TextDecoder().decode(bytes);
}

function requireRole(caller: Caller, { needs }: Route): void {
  const lack = whyNotAllowed(caller, needs);
  if (lack) throw new Refusal('forbidden', `This is not allowed: ${lack}.`);
}

function parseJson(text: string): unknown {
  try {
    // Arguments may nest as deeply as any host allows.
    return fromJson(JSON.parse(text.trim() || '{}'), DEEPEST);
  } catch (error) {
    throw new Refusal('invalid_request', `The body must be JSON: ${jsonFaultOf(error)}.`);
  }
}

function parseBody(text: string): unknown {
  const body = parseJson(text);
  const flaw = whyInexact(text);
  if (flaw) throw new Refusal('invalid_request', `The body is not valid: ${flaw}.`);
  return body;
}

function* lineOf(reply: unknown): Generator<string> {
  yield* jsonOf(reply);
  yield '\n';
}

/** A short reply goes whole. A long one is read from the store as fast as its client takes it. */
function send(http: Http, status: 200 | 202, reply: unknown, context: Context): Response {
  const [first = ''] = gathered(lineOf(reply));
  if (isWhole(first)) return http.body(first, status, JSON_TYPE);
  const out = http.env.outgoing.writeHead(status, JSON_TYPE);
  void new Outlet(out, context).pour(gathered(lineOf(reply)), payloadIdsIn(reply)).then(() => out.end());
  return RESPONSE_ALREADY_SENT;
}

/** `handle` gives the reply, or for a stream writes to the response itself. */
export function endpoint<Path extends string, Body, Query, Reply>(
  route: Route<Path, Body, Query, Reply>,
  handle: (request: Request<Path, Body, Query>) => NoInfer<Partly<Reply> | Promise<Partly<Reply>>> | Response,
): Endpoint {
  return {
    route,
    async respond(http, visitor, context) {
      const { caller } = visitor;
      requireRole(caller, route);
      const text = route.body ? await textOfBody(http, context.limits) : '';
      const reply = await handle({
        http,
        visitor,
        caller,
        body: () => checked(route.body, parseBody(text), 'body'),
        query: () => checked(route.query, http.req.query(), 'query'),
        param: (name) => http.req.param(name) ?? '',
      });
      return reply instanceof Response ? reply : send(http, route.status ?? 200, reply, context);
    },
  };
}

/** An endpoint that needs nothing of HTTP, so that a client in this process can skip it. It is checked in the same way. */
export function plainEndpoint<Path extends string, Body, Query, Reply>(
  route: Route<Path, Body, Query, Reply>,
  handle: (request: Omit<Request<Path, Body, Query>, 'http'>) => Promise<NoInfer<Partly<Reply>>>,
): Endpoint {
  return {
    ...endpoint(route, handle),
    async answer({ params, query, body }, visitor, { limits }) {
      const { caller } = visitor;
      requireRole(caller, route);
      requireWithinLimits(Buffer.from(body), limits);
      return await handle({
        visitor,
        caller,
        body: () => checked(route.body, parseBody(body), 'body'),
        query: () => checked(route.query, query, 'query'),
        param: (name) => params[name] ?? '',
      });
    },
  };
}
