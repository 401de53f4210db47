import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import * as z from 'zod';
import * as api from '#contract';
import type { Context } from '../../context.js';
import type { Sessions } from '../../sessions.js';
import { EventStream, readCursor } from '../event-stream.js';
import { type Route, route } from '../route.js';
import { SseResponse } from '../sse.js';

export function sessionRoutes(sessions: Sessions, context: Context): Route[] {
  return [
    route(
      {
        method: 'post',
        path: '/api/sessions',
        summary: 'Create a session, or attach to the one with this id',
        body: api.openRequestSchema,
        reply: z.object({ id: z.string(), attached: z.boolean() }),
      },
      ({ body }) => sessions.open(body()),
    ),
    route(
      {
        method: 'get',
        path: '/api/sessions',
        summary: 'List the sessions',
        reply: z.object({ sessions: z.array(api.sessionInfoSchema) }),
      },
      () => ({ sessions: sessions.list() }),
    ),
    route(
      {
        method: 'get',
        path: '/api/sessions/:id',
        summary: 'A session as its events so far leave it',
        reply: api.snapshotSchema,
      },
      ({ param }) => sessions.get(param('id'), true).snapshot(),
    ),
    route(
      {
        method: 'delete',
        path: '/api/sessions/:id',
        summary: 'Cancel its work, end its streams and forget it',
        reply: z.object({ id: z.string() }),
      },
      ({ param }) => sessions.delete(param('id')).then(() => ({ id: param('id') })),
    ),
    route(
      {
        method: 'delete',
        path: '/api/sessions/:id/mcp-servers',
        summary: 'Stop the MCP servers that were given for this session',
        reply: z.object({ id: z.string() }),
      },
      ({ param }) =>
        sessions
          .get(param('id'))
          .mcpServers.close()
          .then(() => ({ id: param('id') })),
    ),
    route(
      {
        method: 'post',
        path: '/api/sessions/:id/config',
        summary: 'Change the model or the permission mode',
        body: api.configRequestSchema,
        reply: api.configSchema,
      },
      ({ param, body }) => sessions.get(param('id')).configure(body()),
    ),
    route(
      {
        method: 'get',
        path: '/api/sessions/:id/events',
        summary:
          'The events after Last-Event-ID or lastEventId: 0 replays all, and with neither only new ones come',
        query: z.object({ lastEventId: z.string().optional() }),
        reply: z.union([api.sessionEventSchema, api.streamNoticeSchema]),
        streams: true,
      },
      ({ http, param, query }) => {
        const { info } = sessions.get(param('id'), true);
        const cursor = readCursor(http.req.header('last-event-id') ?? query().lastEventId);
        const headers = { [api.CREATED_AT_HEADER]: String(info.createdAt) };
        new EventStream(new SseResponse(http.env.outgoing, context.clock, headers), info, cursor, context);
        return RESPONSE_ALREADY_SENT;
      },
    ),
  ];
}
