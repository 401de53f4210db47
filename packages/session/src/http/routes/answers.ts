import { routes, whyNotDecider } from '#contract';
import type { Caller } from '#protocol';
import { maySeeRequest } from '../../access.js';
import type { Context } from '../../context.js';
import { notFound, Refusal } from '../../refusal.js';
import type { Sessions } from '../../sessions.js';
import { type Endpoint, endpoint } from '../endpoint.js';
import { signed } from '../visitor.js';

/** Forms and permission requests. */
export function answerRoutes(sessions: Sessions, { store }: Context): Endpoint[] {
  /** The request, if this person may decide it. Who asked and who may approve never change, so no write need wait. */
  const decidable = (requestId: string, person: Caller) => {
    const request = store.prompts.get(requestId)?.record;
    if (!request || 'form' in request) return notFound('permission', requestId);
    const why = whyNotDecider(person, request);
    if (!why) return request;
    if (request.caller !== person.id && !sessions.isOpenTo(request.sessionId, person))
      notFound('permission', requestId);
    throw new Refusal('forbidden', `This is not allowed: ${why}.`);
  };
  return [
    endpoint(routes.getInbox, ({ caller }) => {
      const { interactions, permissions } = store.prompts.inbox();
      const isOwn = ({ sessionId }: { sessionId: string }) => sessions.isOpenTo(sessionId, caller);
      return {
        interactions: interactions.filter(isOwn),
        permissions: permissions.filter((request) => maySeeRequest(caller, request, isOwn(request))),
      };
    }),
    endpoint(routes.answer, async ({ caller, visitor, param, body }) => {
      const interactionId = param('interactionId');
      await sessions.prompts.answer(
        sessions.get(param('id'), caller, true).id,
        interactionId,
        signed(body(), visitor),
      );
      return { interactionId };
    }),
    endpoint(routes.decide, async ({ caller, visitor, param, body }) => {
      const given = signed(body(), visitor);
      const { requestId, approvers } = decidable(param('requestId'), caller);
      // Where a rule names approvers, a yes must have a name to it.
      const approver = given.approver ?? (approvers && caller.id);
      await sessions.prompts.decide(requestId, { ...given, approver, roles: caller.roles });
      return { requestId };
    }),
  ];
}
