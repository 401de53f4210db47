import * as z from 'zod';
import * as api from '#contract';
import type { Context } from '../../context.js';
import type { Sessions } from '../../sessions.js';
import { type Route, route } from '../route.js';

export function answerRoutes(sessions: Sessions, { store }: Context): Route[] {
  return [
    route(
      {
        method: 'get',
        path: '/api/inbox',
        summary: 'The forms and permission requests that wait in any session',
        reply: api.inboxSchema,
      },
      () => store.prompts.inbox(),
    ),
    route(
      {
        method: 'post',
        path: '/api/sessions/:id/interactions/:interactionId',
        summary: 'Answer a form. The same answer again is 200, another is 409, and an invalid one is 422',
        body: api.answerRequestSchema,
        reply: z.object({ interactionId: z.string() }),
      },
      async ({ param, body }) => {
        const interactionId = param('interactionId');
        await sessions.prompts.answer(sessions.get(param('id')).id, interactionId, body());
        return { interactionId };
      },
    ),
    route(
      {
        method: 'post',
        path: '/api/permissions/:requestId',
        summary: 'Allow or deny a call. One that is already handled is 409',
        body: api.permissionRequestSchema,
        reply: z.object({ requestId: z.string() }),
      },
      async ({ param, body }) => {
        await sessions.prompts.decide(param('requestId'), body());
        return { requestId: param('requestId') };
      },
    ),
  ];
}
