import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { messageOf } from '#protocol';
import type { RequestRules } from '#transport';
import type { Context } from '../context.js';
import { Refusal } from '../refusal.js';
import type { Sessions } from '../sessions.js';
import { checkSource, checkToken } from './guard.js';
import { openApiDocument } from './openapi.js';
import type { Http } from './route.js';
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
  const { limits, log, options } = context;
  const routes = [sessionRoutes, workRoutes, answerRoutes, overviewRoutes].flatMap((group) =>
    group(sessions, context),
  );
  const app = new Hono<{ Bindings: HttpBindings }>();
  const tooLarge = (http: Http) => {
    // The rest of the body is not read, so the socket cannot carry another request.
    http.header('connection', 'close');
    return refuse(
      http,
      new Refusal('body_too_large', `The body is over limits.maxBodyBytes (${limits.maxBodyBytes}).`),
    );
  };

  app.use(checkSource(rules));
  for (const [path, { type, body }] of Object.entries(options.pages ?? {}))
    app.get(path, (http) => http.body(body, 200, { ...PAGE_HEADERS, 'content-type': type }));
  app.use(checkToken(token));
  app.post('*', bodyLimit({ maxSize: limits.maxBodyBytes, onError: tooLarge }));
  for (const { method, path, respond } of routes) app.on(method, path, respond);
  app.get('/api/openapi.json', (http) => http.json(openApiDocument(routes)));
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
