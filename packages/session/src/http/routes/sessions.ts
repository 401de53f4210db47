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
    endpoint(routes.openSession, ({ caller, body }) => sessions.open(body(), caller)),
    endpoint(routes.listSessions, ({ caller }) => ({ sessions: sessions.list(caller) })),
    endpoint(routes.getSnapshot, ({ caller, param }) => sessions.get(param('id'), caller, true).snapshot()),
    endpoint(routes.deleteSession, async ({ caller, param }) => {
      await sessions.delete(param('id'), caller);
      return { id: param('id') };
    }),
    endpoint(routes.stopMcpServers, async ({ caller, param }) => {
      await sessions.get(param('id'), caller).mcpServers.close();
      return { id: param('id') };
    }),
    endpoint(routes.configure, ({ caller, param, body }) =>
      sessions.get(param('id'), caller).configure(body(), caller),
    ),
    endpoint(routes.streamEvents, ({ caller, visitor, http, param, query }) => {
      const { id, createdAt } = sessions.get(param('id'), caller, true).info;
      const cursor = readCursor(http.req.header('last-event-id') ?? query().lastEventId);
      const out = new SseResponse(http.env.outgoing, visitor, context, {
        [CREATED_AT_HEADER]: String(createdAt),
      });
      new EventStream(out, id, cursor, context);
      return RESPONSE_ALREADY_SENT;
    }),
  ];
}
