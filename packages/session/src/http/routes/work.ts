import * as z from 'zod';
import * as api from '#contract';
import { waitAtMost } from '#protocol';
import type { Context } from '../../context.js';
import { notFound } from '../../refusal.js';
import type { Sessions } from '../../sessions.js';
import { type Route, route } from '../route.js';

const waitQuery = z.object({
  wait: z.coerce.number().min(0).max(60).default(0).describe('Seconds to hold the reply while it is running'),
});
const limitQuery = z.object({ limit: z.coerce.number().int().min(1).max(10_000).default(1_000) });

/** Turns and background calls. */
export function workRoutes(sessions: Sessions, { store, clock, limits }: Context): Route[] {
  const within = (ms: number, work: Promise<unknown>) =>
    ms > 0 ? waitAtMost(clock, work, ms, 'request') : undefined;
  const stopMs = 2 * limits.turnStopMs;
  return [
    route(
      {
        method: 'post',
        path: '/api/sessions/:id/prompt',
        summary: 'Start a turn. A repeated turnId starts nothing',
        body: api.promptRequestSchema,
        reply: z.object({ turnId: z.string() }),
        status: 202,
      },
      async ({ param, body }) => {
        const session = sessions.get(param('id'));
        return { turnId: await session.turns.prompt(session.info, body()) };
      },
    ),
    route(
      {
        method: 'post',
        path: '/api/sessions/:id/cancel',
        summary: 'Stop a turn and wait for its end. A turnId that has not started never will',
        body: api.cancelRequestSchema,
        reply: z.object({ turnId: z.string().nullable(), cancelled: z.boolean() }),
      },
      async ({ param, body }) => {
        const { turns } = sessions.get(param('id'));
        const reply = await turns.cancel(body().turnId);
        await within(stopMs, turns.ended(reply.turnId));
        return reply;
      },
    ),
    route(
      {
        method: 'get',
        path: '/api/sessions/:id/turns',
        summary: 'The latest turns, oldest first',
        query: limitQuery,
        reply: z.object({ turns: z.array(api.turnSchema) }),
      },
      ({ param, query }) => ({
        turns: store.turns.latest(sessions.get(param('id'), true).id, query().limit),
      }),
    ),
    route(
      {
        method: 'get',
        path: '/api/sessions/:id/turns/:turnId',
        summary: "A turn's fate",
        query: waitQuery,
        reply: api.turnSchema,
      },
      async ({ param, query }) => {
        const turnId = param('turnId');
        const { id, turns } = sessions.get(param('id'), true);
        await within(1000 * query().wait, turns.ended(turnId));
        return store.turns.get(id, turnId) ?? notFound('turn', turnId);
      },
    ),
    route(
      {
        method: 'get',
        path: '/api/sessions/:id/turns/:turnId/calls',
        summary: "A turn's calls, oldest first",
        reply: z.object({ calls: z.array(api.callSchema) }),
      },
      ({ param }) => ({ calls: store.calls.ofTurn(sessions.get(param('id'), true).id, param('turnId')) }),
    ),
    route(
      {
        method: 'post',
        path: '/api/sessions/:id/calls',
        summary: 'Start a call in the background. A repeated callId starts nothing',
        body: api.callRequestSchema,
        reply: z.object({ callId: z.string() }),
        status: 202,
      },
      async ({ param, body }) => {
        const session = sessions.get(param('id'));
        const { tool, args, callId } = body();
        return { callId: await session.call(tool, args, callId) };
      },
    ),
    route(
      {
        method: 'get',
        path: '/api/sessions/:id/calls/:callId',
        summary: "A call's state and outcome",
        query: waitQuery,
        reply: api.callSchema,
      },
      async ({ param, query }) => {
        const { calls } = sessions.get(param('id'), true);
        await within(1000 * query().wait, calls.ended(param('callId')));
        return calls.get(param('callId'));
      },
    ),
    route(
      {
        method: 'delete',
        path: '/api/sessions/:id/calls/:callId',
        summary: 'Cancel a call and wait for its end',
        reply: api.callSchema,
      },
      async ({ param }) => {
        const { calls } = sessions.get(param('id'));
        calls.cancel(param('callId'));
        await within(stopMs, calls.ended(param('callId')));
        return calls.get(param('callId'));
      },
    ),
  ];
}
