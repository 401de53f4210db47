// What an earlier connector left undone: replies that it never posted, and cards that it never closed.
import { persist, type Resolution, type SessionInfo } from 'capbroker/client';
import { idOfRequest } from '#contract';
import { closedCopy, endingOf, requestIdIn } from './card.js';
import { type Context, isMessageTs, type Thread, threadOf } from './context.js';
import type { Posted } from './outbox.js';
import { hasReply, hasUnmarkedReply } from './reply.js';
import type { Turns } from './turns.js';

/** Slack rations the reading of threads, so those that have been quiet for longer are left as they are. */
const LOOK_BACK_MS = 7 * 24 * 3_600_000;

/** A session's log, past one event and up to another. */
async function* eventsOf(id: string, after: number, last: number, { server, stopped: signal }: Context) {
  if (after >= last) return;
  for await (const event of server
    .session(id)
    .events({ lastEventId: after, signal, reconnectMs: Infinity })) {
    if (event.type === 'sequence_gap') return;
    yield event;
    if (event.id >= last) return;
  }
}

async function isQuiet({ id, lastEventId }: SessionInfo, context: Context): Promise<boolean> {
  for await (const { at } of eventsOf(id, Math.max(0, lastEventId - 1), lastEventId, context))
    return context.clock.now() - at > LOOK_BACK_MS;
  return lastEventId === 0;
}

async function closeCards(id: string, thread: Thread, posted: readonly Posted[], context: Context) {
  const { server, outbox, stopped: signal, clock } = context;
  if (!posted.some(requestIdIn)) return;
  const now = await persist(() => server.session(id).snapshot({ signal }), signal, clock);
  const waiting = new Set([...now.permissions, ...now.interactions].map(idOfRequest));
  const stale = posted.flatMap((card) => {
    const requestId = requestIdIn(card);
    return requestId && card.ts && !waiting.has(requestId) ? [{ card, requestId, ts: card.ts }] : [];
  });
  if (stale.length === 0) return;
  const resolutions = new Map<string, Resolution>();
  for await (const event of eventsOf(id, 0, now.lastEventId, context))
    if (event.type === 'permission_resolved' || event.type === 'interaction_resolved')
      resolutions.set(idOfRequest(event), event);
  for (const { card, requestId, ts } of stale)
    await outbox.update(thread, ts, closedCopy(card, endingOf(resolutions.get(requestId))));
}

async function catchUpWith(session: SessionInfo, thread: Thread, turns: Turns, context: Context) {
  const { server, outbox, stopped: signal, clock } = context;
  const client = server.session(session.id);
  const { turn } = await persist(() => client.snapshot({ signal }), signal, clock);
  if (!turn && (await isQuiet(session, context))) return;
  const earlier = (await persist(() => client.turns({ signal }), signal, clock)).filter(
    ({ turnId }) => isMessageTs(turnId) && !turns.hasTaken(thread, turnId),
  );
  const posted = await outbox.read(thread);
  // Replies go out in order, so one that is missing before the last was deleted by somebody.
  const last = earlier.findLastIndex(({ turnId, state }) =>
    posted ? hasReply(posted, turnId) || hasUnmarkedReply(posted, turnId) : state === 'ended',
  );
  // The last is resumed too, as only some of its parts may be there.
  for (const { turnId } of earlier.slice(Math.max(0, posted ? last : last + 1)))
    turns.resume(thread, turnId, posted ?? []);
  if (posted) await closeCards(session.id, thread, posted, context);
}

/** Goes through the threads one at a time, newest first. */
export async function catchUp(sessions: readonly SessionInfo[], turns: Turns, context: Context) {
  for (const session of sessions.toSorted((one, other) => other.createdAt - one.createdAt)) {
    const thread = threadOf(session.id);
    if (thread && !context.stopped.aborted)
      await catchUpWith(session, thread, turns, context).catch(context.report);
  }
}
