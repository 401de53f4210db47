import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import * as z from 'zod';
import * as api from '#contract';
import type { Context } from '../../context.js';
import { notFound } from '../../refusal.js';
import type { Sessions } from '../../sessions.js';
import { streamChanges } from '../change-stream.js';
import { type Route, route } from '../route.js';
import { SseResponse } from '../sse.js';

const scope = { sessionId: z.string().optional() };
const page = {
  before: z.coerce.number().int().default(Number.MAX_SAFE_INTEGER).describe('Where the last page ended'),
  limit: z.coerce.number().int().min(1).max(1_000).default(100),
};

/** What surfaces show of the host as a whole. */
export function overviewRoutes(sessions: Sessions, context: Context): Route[] {
  const { host, store, clock } = context;
  return [
    route(
      {
        method: 'get',
        path: '/api/tools',
        summary: 'The tools that every session sees, or one session',
        query: z.object(scope),
        reply: z.object({ tools: z.array(api.toolSchema) }),
      },
      ({ query }) => ({ tools: host.tools(query()) }),
    ),
    route(
      {
        method: 'get',
        path: '/api/providers',
        summary: 'The connected providers, with their refused tools',
        reply: z.object({ providers: z.array(api.providerSchema) }),
      },
      () => ({ providers: host.providers() }),
    ),
    route(
      {
        method: 'get',
        path: '/api/grants',
        summary: 'The grants',
        reply: z.object({ grants: z.array(api.grantSchema) }),
      },
      () => ({ grants: host.grants() }),
    ),
    route(
      {
        method: 'delete',
        path: '/api/grants/:grantId',
        summary: 'Revoke a grant',
        reply: z.object({ id: z.string() }),
      },
      async ({ param }) => {
        const id = param('grantId');
        if (!host.revokeGrant(id)) notFound('grant', id);
        // Writes keep their order, so this one waits for the revocation.
        return store.writer.request(() => ({ id }));
      },
    ),
    route(
      {
        method: 'get',
        path: '/api/audit',
        summary: 'The audit trail, newest first, paged by id',
        query: z.object({ ...scope, ...page }),
        reply: z.object({ entries: z.array(api.auditEntrySchema) }),
      },
      ({ query }) => ({ entries: host.audit(query()) }),
    ),
    route(
      {
        method: 'get',
        path: '/api/calls',
        summary: 'The calls of all sessions, newest first, paged by position',
        query: z.object(page),
        reply: z.object({ calls: z.array(api.callSummarySchema) }),
      },
      ({ query }) => ({ calls: sessions.calls(query().before, query().limit) }),
    ),
    route(
      {
        method: 'get',
        path: '/api/changes',
        summary: 'What changes from now on, with no replay',
        reply: api.changeSchema,
        streams: true,
      },
      ({ http }) => {
        streamChanges(new SseResponse(http.env.outgoing, clock), context);
        return RESPONSE_ALREADY_SENT;
      },
    ),
  ];
}
