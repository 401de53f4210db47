import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { routes } from '#contract';
import type { Caller } from '#protocol';
import { isAdmin, mayManageGrant } from '../../access.js';
import type { Context } from '../../context.js';
import { notFound } from '../../refusal.js';
import type { Sessions } from '../../sessions.js';
import { streamChanges } from '../change-stream.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { SseResponse } from '../sse.js';
import { auditPage } from './audit.js';

/** What surfaces show of the host as a whole, cut to what is the visitor's. */
export function overviewRoutes(sessions: Sessions, context: Context): Endpoint[] {
  const { host, core, store } = context;
  const seenBy = <Provider extends { readonly sessionId?: string }>(
    person: Caller,
    all: readonly Provider[],
  ) => all.filter(({ sessionId }) => sessionId === undefined || sessions.isOpenTo(sessionId, person));
  const grantsOf = (person: Caller) =>
    host
      .grants()
      .filter((grant) => mayManageGrant(person, grant, sessions.isOpenTo(grant.sessionId, person)));
  return [
    endpoint(routes.getMe, ({ caller: { id, roles = [] } }) => ({ id, roles })),
    endpoint(routes.listTools, ({ caller, query }) => {
      const { sessionId } = query();
      if (sessionId !== undefined && !sessions.isOpenTo(sessionId, caller)) notFound('session', sessionId);
      const tools = host.tools({ sessionId }).map((tool) => {
        const secretArgs = core.secretArgsOf(tool);
        return secretArgs.length > 0 ? { ...tool, secretArgs } : tool;
      });
      return { tools };
    }),
    endpoint(routes.listProviders, ({ caller }) => ({ providers: seenBy(caller, host.providers()) })),
    endpoint(routes.getHealth, ({ caller }) => {
      const providers = seenBy(caller, host.health());
      // A reason quotes the provider's command and its stderr.
      return { providers: isAdmin(caller) ? providers : providers.map(({ reason: _, ...rest }) => rest) };
    }),
    endpoint(routes.listGrants, ({ caller }) => ({ grants: grantsOf(caller) })),
    endpoint(routes.revokeGrant, async ({ caller, param }) => {
      const id = param('grantId');
      if (!grantsOf(caller).some((grant) => grant.id === id)) notFound('grant', id);
      host.revokeGrant(id, { approver: caller.id, surface: 'http' });
      // Writes keep their order, so this one waits for the revocation.
      return store.writer.request(() => ({ id }));
    }),
    endpoint(routes.listAudit, ({ http, caller }) =>
      auditPage(http, store.audit, isAdmin(caller) ? undefined : caller.id),
    ),
    endpoint(routes.listCalls, ({ caller, query }) => ({ calls: sessions.calls(query(), caller) })),
    endpoint(routes.streamChanges, ({ caller, visitor, http }) => {
      const out = new SseResponse(http.env.outgoing, visitor, context);
      streamChanges(out, (sessionId) => sessions.isOpenTo(sessionId, caller), context);
      return RESPONSE_ALREADY_SENT;
    }),
  ];
}
