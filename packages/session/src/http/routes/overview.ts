import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { routes } from '#contract';
import type { Context } from '../../context.js';
import { notFound } from '../../refusal.js';
import type { Sessions } from '../../sessions.js';
import { streamChanges } from '../change-stream.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { SseResponse } from '../sse.js';

/** What surfaces show of the host as a whole. */
export function overviewRoutes(sessions: Sessions, context: Context): Endpoint[] {
  const { host, store } = context;
  return [
    endpoint(routes.getMe, ({ caller: { id, roles = [] } }) => ({ id, roles })),
    endpoint(routes.listTools, ({ query }) => ({ tools: host.tools(query()) })),
    endpoint(routes.listProviders, () => ({ providers: host.providers() })),
    endpoint(routes.getHealth, () => ({ providers: host.health() })),
    endpoint(routes.listGrants, () => ({ grants: host.grants() })),
    endpoint(routes.revokeGrant, async ({ param }) => {
      const id = param('grantId');
      if (!host.revokeGrant(id)) notFound('grant', id);
      // Writes keep their order, so this one waits for the revocation.
      return store.writer.request(() => ({ id }));
    }),
    endpoint(routes.listAudit, ({ query }) => ({ entries: host.audit(query()) })),
    endpoint(routes.listCalls, ({ query }) => ({ calls: sessions.calls(query().before, query().limit) })),
    endpoint(routes.streamChanges, ({ http }) => {
      streamChanges(new SseResponse(http.env.outgoing, context), context);
      return RESPONSE_ALREADY_SENT;
    }),
  ];
}
