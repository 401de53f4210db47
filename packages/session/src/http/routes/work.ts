import { NO_SESSION, routes } from '#contract';
import { type Caller, waitAtMost } from '#protocol';
import { isAdmin } from '../../access.js';
import { detailOf } from '../../call-detail.js';
import type { Context } from '../../context.js';
import { notFound } from '../../refusal.js';
import type { Sessions } from '../../sessions.js';
import { type Endpoint, endpoint, type Http, plainEndpoint } from '../endpoint.js';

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
  const sessionOf = (
    id: string,
    caller: Caller,
    { sessionCreatedAt }: { sessionCreatedAt?: number },
    toRead = false,
  ) => {
    const session = sessions.get(id, caller, toRead);
    return sessionCreatedAt === undefined || sessionCreatedAt === session.origin.createdAt
      ? session
      : notFound('session', id);
  };
  /** The calls of a session, or those that have none. */
  const callsOf = (...[id, caller, ...rest]: Parameters<typeof sessionOf>) => {
    sessions.requireOpen();
    if (id === NO_SESSION && isAdmin(caller)) return sessions.hostCalls;
    const { calls } = sessionOf(id, caller, ...rest);
    return {
      ended: (callId: string) => calls.ended(callId),
      cancel: (callId: string) => calls.cancel(callId, caller),
      get: (callId: string) => detailOf(calls.get(callId), store),
    };
  };
  return [
    endpoint(routes.startTurn, async ({ caller, param, body }) => {
      const { turns, info } = sessions.get(param('id'), caller);
      return { turnId: await turns.prompt(info, body(), caller) };
    }),
    endpoint(routes.cancelTurn, async ({ caller, http, param, body }) => {
      const { turns } = sessions.get(param('id'), caller);
      const reply = await turns.cancel(body().turnId);
      await within(http, stopMs, turns.ended(reply.turnId));
      return reply;
    }),
    endpoint(routes.listTurns, ({ caller, param, query }) => ({
      turns: store.turns.latest(sessions.get(param('id'), caller, true).id, query().limit),
    })),
    endpoint(routes.getTurn, async ({ caller, http, param, query }) => {
      const turnId = param('turnId');
      const { id, turns } = sessions.get(param('id'), caller, true);
      await within(http, 1000 * query().wait, turns.ended(turnId));
      sessions.confirm(id, caller);
      return store.turns.get(id, turnId) ?? notFound('turn', turnId);
    }),
    endpoint(routes.listCallsOfTurn, ({ caller, param }) => ({
      calls: store.calls.ofTurn(sessions.get(param('id'), caller, true).id, param('turnId')),
    })),
    plainEndpoint(routes.startCall, async ({ caller, param, body, query }) => {
      const { calls, origin } = sessionOf(param('id'), caller, query());
      return { callId: await calls.start(origin, body(), caller) };
    }),
    endpoint(routes.getCall, async ({ caller, http, param, query }) => {
      const calls = callsOf(param('id'), caller, query(), true);
      await within(http, 1000 * query().wait, calls.ended(param('callId')));
      sessions.confirm(param('id'), caller);
      return calls.get(param('callId'));
    }),
    endpoint(routes.cancelCall, async ({ caller, http, param, query }) => {
      const calls = callsOf(param('id'), caller, query());
      calls.cancel(param('callId'));
      await within(http, stopMs, calls.ended(param('callId')));
      sessions.confirm(param('id'), caller);
      return calls.get(param('callId'));
    }),
  ];
}
