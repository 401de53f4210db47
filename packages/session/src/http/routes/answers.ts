import { routes } from '#contract';
import type { Context } from '../../context.js';
import type { Sessions } from '../../sessions.js';
import { type Endpoint, endpoint } from '../endpoint.js';

/** Forms and permission requests. */
export function answerRoutes(sessions: Sessions, { store }: Context): Endpoint[] {
  return [
    endpoint(routes.getInbox, () => store.prompts.inbox()),
    endpoint(routes.answer, async ({ param, body }) => {
      const interactionId = param('interactionId');
      await sessions.prompts.answer(sessions.get(param('id')).id, interactionId, body());
      return { interactionId };
    }),
    endpoint(routes.decide, async ({ param, body }) => {
      await sessions.prompts.decide(param('requestId'), body());
      return { requestId: param('requestId') };
    }),
  ];
}
