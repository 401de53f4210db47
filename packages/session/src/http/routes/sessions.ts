import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { CREATED_AT_HEADER, routes } from '#contract';
import type { Context } from '../../context.js';
import type { Sessions } from '../../sessions.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { EventStream, readCursor } from '../event-stream.js';
import { SseResponse } from '../sse.js';

/** Sessions and their events. */
export function sessionRoutes(sessions: Sessions, context: Context): Endpoint[] {
  return [
    endpoint(routes.openSession, ({ body }) => sessions.open(body())),
    endpoint(routes.listSessions, () => ({ sessions: sessions.list() })),
    endpoint(routes.getSnapshot, ({ param }) => sessions.get(param('id'), true).snapshot()),
    endpoint(routes.deleteSession, async ({ param }) => {
      await sessions.delete(param('id'));
      return { id: param('id') };
    }),
    endpoint(routes.stopMcpServers, async ({ param }) => {
      await sessions.get(param('id')).mcpServers.close();
      return { id: param('id') };
    }),
    endpoint(routes.configure, ({ param, body }) => sessions.get(param('id')).configure(body())),
    endpoint(routes.streamEvents, ({ http, param, query }) => {
      const { id, createdAt } = sessions.get(param('id'), true).info;
      const cursor = readCursor(http.req.header('last-event-id') ?? query().lastEventId);
      const out = new SseResponse(http.env.outgoing, context, { [CREATED_AT_HEADER]: String(createdAt) });
      new EventStream(out, id, cursor, context);
      return RESPONSE_ALREADY_SENT;
    }),
  ];
}
