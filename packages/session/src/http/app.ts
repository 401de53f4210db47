import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { openApiDocument } from '#contract';
import { messageOf } from '#protocol';
import type { RequestRules } from '#transport';
import type { Context } from '../context.js';
import { Refusal } from '../refusal.js';
import type { Sessions } from '../sessions.js';
import type { Http } from './endpoint.js';
import { checkSource, checkToken } from './guard.js';
import { answerRoutes } from './routes/answers.js';
import { overviewRoutes } from './routes/overview.js';
import { sessionRoutes } from './routes/sessions.js';
import { workRoutes } from './routes/work.js';

const PAGE_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
    "media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
};

const refuse = (http: Http, { code, message, issues, status }: Refusal) =>
  http.json({ error: { code, message, issues } }, status);

export function createApp(sessions: Sessions, context: Context, token: string, rules: RequestRules) {
  const { log, options } = context;
  const endpoints = [sessionRoutes, workRoutes, answerRoutes, overviewRoutes].flatMap((group) =>
    group(sessions, context),
  );
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.use(checkSource(rules));
  for (const [path, { type, body }] of Object.entries(options.pages ?? {}))
    app.get(path, (http) => http.body(body, 200, { ...PAGE_HEADERS, 'content-type': type }));
  app.use(checkToken(token));
  for (const { route, respond } of endpoints)
    app.on(route.method, `/api/${route.path}`, (http) => respond(http, context));
  app.get('/api/openapi.json', (http) => http.json(openApiDocument()));
  app.notFound((http) =>
    refuse(http, new Refusal('not_found', 'There is no such route. See /api/openapi.json.')),
  );
  app.onError((error, http) => {
    if (error instanceof Refusal) return refuse(http, error);
    log('error', `${http.req.method} ${http.req.path}: ${messageOf(error)}`);
    return refuse(http, new Refusal('internal_error', "The request failed. The server's log says why."));
  });
  return app;
}
