import type { Hono } from 'hono';
import { openApiDocument } from '#contract';
import { messageOf } from '#protocol';
import type { Context } from '../context.js';
import { Refusal } from '../refusal.js';
import type { Sessions } from '../sessions.js';
import type { ApiEnv, Endpoint, Exchange, Http } from './endpoint.js';
import { answerRoutes } from './routes/answers.js';
import { overviewRoutes } from './routes/overview.js';
import { sessionRoutes } from './routes/sessions.js';
import { workRoutes } from './routes/work.js';

const refuse = (http: Http, { code, message, issues, status }: Refusal) =>
  http.json({ error: { code, message, issues } }, status);

export const endpointsOf = (sessions: Sessions, context: Context): Endpoint[] =>
  [sessionRoutes, workRoutes, answerRoutes, overviewRoutes].flatMap((group) => group(sessions, context));

/** What a client is told of an error. One that is no refusal is for the log alone. */
export function refusalFor(error: unknown, request: string, { log }: Context): Refusal {
  if (error instanceof Refusal) return error;
  log('error', `${request}: ${messageOf(error)}`);
  return new Refusal('internal_error', "The request failed. The server's log says why.");
}

/** Adds the API's routes to `app`, behind whatever it already has, which must say who the visitor is. */
export function withApi<Bindings extends Exchange>(
  app: Hono<ApiEnv<Bindings>>,
  endpoints: readonly Endpoint[],
  context: Context,
) {
  for (const { route, respond } of endpoints)
    app.on(route.method, `/api/${route.path}`, (http) => respond(http, http.get('visitor'), context));
  app.get('/api/openapi.json', (http) => http.json(openApiDocument()));
  app.notFound((http) =>
    refuse(http, new Refusal('not_found', 'There is no such route. See /api/openapi.json.')),
  );
  app.onError((error, http) =>
    refuse(http, refusalFor(error, `${http.req.method} ${http.req.path}`, context)),
  );
  return app;
}
