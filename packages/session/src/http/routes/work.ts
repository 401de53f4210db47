import { routes } from '#contract';
import { waitAtMost } from '#protocol';
import type { Context } from '../../context.js';
import { notFound } from '../../refusal.js';
import type { Sessions } from '../../sessions.js';
import { type Endpoint, endpoint, type Http } from '../endpoint.js';

/** Turns and background calls. */
export function workRoutes(sessions: Sessions, { store, clock, limits }: Context): Endpoint[] {
  const stopMs = 2 * limits.turnStopMs;
  /** The wait ends with its request, so that a client which has gone leaves no timer. */
  const within = async ({ env: { outgoing } }: Http, ms: number, work: Promise<unknown>) => {
    if (ms === 0 || outgoing.destroyed) return;
    const gone = new Promise((resolve) => outgoing.once('close', resolve));
    await waitAtMost(clock, Promise.race([work, gone]), ms, 'request');
  };
  /** A later session of the same id knows nothing of the call that the client means. */
  const sessionOf = (id: string, { sessionCreatedAt }: { sessionCreatedAt?: number }, toRead = false) => {
    const session = sessions.get(id, toRead);
    return sessionCreatedAt === undefined || sessionCreatedAt === session.info.createdAt
      ? session
      : notFound('session', id);
  };
  return [
    endpoint(routes.startTurn, async ({ param, body }) => {
      const { turns, info } = sessions.get(param('id'));
      return { turnId: await turns.prompt(info, body()) };
    }),
    endpoint(routes.cancelTurn, async ({ http, param, body }) => {
      const { turns } = sessions.get(param('id'));
      const reply = await turns.cancel(body().turnId);
      await within(http, stopMs, turns.ended(reply.turnId));
      return reply;
    }),
    endpoint(routes.listTurns, ({ param, query }) => ({
      turns: store.turns.latest(sessions.get(param('id'), true).id, query().limit),
    })),
    endpoint(routes.getTurn, async ({ http, param, query }) => {
      const turnId = param('turnId');
      const { id, turns } = sessions.get(param('id'), true);
      await within(http, 1000 * query().wait, turns.ended(turnId));
      return store.turns.get(id, turnId) ?? notFound('turn', turnId);
    }),
    endpoint(routes.listCallsOfTurn, ({ param }) => ({
      calls: store.calls.ofTurn(sessions.get(param('id'), true).id, param('turnId')),
    })),
    endpoint(routes.startCall, async ({ param, body, query }) => {
      const { calls, info } = sessionOf(param('id'), query());
      return { callId: await calls.start(info, body()) };
    }),
    endpoint(routes.getCall, async ({ http, param, query }) => {
      const { calls } = sessionOf(param('id'), query(), true);
      await within(http, 1000 * query().wait, calls.ended(param('callId')));
      return calls.get(param('callId'));
    }),
    endpoint(routes.cancelCall, async ({ http, param, query }) => {
      const { calls } = sessionOf(param('id'), query());
      calls.cancel(param('callId'));
      await within(http, stopMs, calls.ended(param('callId')));
      return calls.get(param('callId'));
    }),
  ];
}
