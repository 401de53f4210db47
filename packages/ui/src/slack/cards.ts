import { type Inbox, OpenRequests, type PendingRequest, persist, ServerError } from 'capbroker/client';
import { idOfRequest, whyWithdrawn } from '#contract';
import { coalesced, messageOf, onAbort } from '#protocol';
import { closedCard, closedStandIn, endingOf, openCard, requestIdIn, standInFor } from './card.js';
import { type Context, type Thread, threadOf } from './context.js';
import { noticeModal } from './modal.js';
import type { Posted } from './outbox.js';
import { Recent } from './recent.js';

/** A request that is on show in a thread. */
export interface Card {
  readonly request: PendingRequest;
  readonly thread: Thread;
  /** The ids of the modals that are open on it. */
  readonly modals: Set<string>;
}

/** Keeps a card in its thread for each request that waits. A session is followed only while it has one. */
export class Cards {
  readonly #open = new Map<string, Card>();
  /** Of the latest cards that closed unanswered, for a click that was already on its way. */
  readonly #endings = new Recent<string>();
  readonly #followed = new Set<string>();
  #inherited = new Set<string>();

  readonly #scan = coalesced(async () => {
    const { server, stopped: signal, clock } = this.context;
    this.#followAll(await persist(() => server.inbox({ signal }), signal, clock));
  });

  constructor(private readonly context: Context) {}

  get(id: string): Card | undefined {
    return this.#open.get(id);
  }

  whyClosed(id: string): string | undefined {
    return this.#endings.get(id);
  }

  /** Runs until the connector stops. `inherited` waited before it started, and so may have cards already. */
  async watch(inherited: Inbox): Promise<void> {
    this.#inherited = new Set([...inherited.permissions, ...inherited.interactions].map(idOfRequest));
    this.#followAll(inherited, true);
    const { server, stopped: signal, report } = this.context;
    const scan = () => void this.#scan().catch(report);
    for await (const change of server.changes({
      signal,
      reconnectMs: Infinity,
      onLink: (link) => link === 'up' && scan(),
    }))
      if (change.type === 'stale' && change.topic === 'inbox') scan();
  }

  #followAll({ permissions, interactions }: Inbox, isInherited = false): void {
    for (const { sessionId } of [...permissions, ...interactions]) {
      const thread = threadOf(sessionId);
      if (!thread || this.#followed.has(sessionId)) continue;
      const isOwn = (request: PendingRequest) => request.sessionId === sessionId;
      const own = isInherited
        ? { permissions: permissions.filter(isOwn), interactions: interactions.filter(isOwn) }
        : undefined;
      void this.#follow(sessionId, thread, own);
    }
  }

  async #follow(sessionId: string, thread: Thread, inherited?: Inbox): Promise<void> {
    const { server, stopped: signal, clock, report } = this.context;
    const client = server.session(sessionId);
    const requests = new OpenRequests((request, closed) => this.#show(request, thread, closed));
    this.#followed.add(sessionId);
    // At once, so that a click on an earlier connector's card counts from the start.
    requests.reset(inherited);
    try {
      const snapshot = await persist(() => client.snapshot({ signal }), signal, clock);
      requests.reset(snapshot);
      if (requests.size > 0)
        for await (const event of client.events({
          lastEventId: snapshot.lastEventId,
          signal,
          reconnectMs: Infinity,
        })) {
          requests.take(event);
          if (requests.size === 0) break;
        }
    } catch (error) {
      report(error);
      // A server that is back with another token may still hold the requests, so their cards stay for the next connector.
      if (error instanceof ServerError && error.code === 'unauthorized') return;
    }
    if (signal.aborted) return;
    this.#followed.delete(sessionId);
    requests.reset();
    // One may have been raised just as the last closed.
    this.#scan().catch(report);
  }

  /** Gives the card's `ts`, if it has one. */
  async #post({ request, thread }: Card, closed: AbortSignal): Promise<string | undefined> {
    const { outbox, report } = this.context;
    const id = idOfRequest(request);
    const posting = { isIt: (posted: Posted) => requestIdIn(posted) === id, isWanted: () => !closed.aborted };
    try {
      return await outbox.post(thread, openCard(request), {
        ...posting,
        isInDoubt: this.#inherited.delete(id),
      });
    } catch (error) {
      report(
        `A request waits in session ${request.sessionId} with no card. Answer it in the inspector. ${messageOf(error)}`,
      );
      return outbox.post(thread, standInFor(request), posting).catch(() => undefined);
    }
  }

  #show(request: PendingRequest, thread: Thread, closed: AbortSignal): void {
    const { slack, outbox, report } = this.context;
    const card = { request, thread, modals: new Set<string>() };
    this.#open.set(idOfRequest(request), card);
    const posted = this.#post(card, closed);
    onAbort(closed, async () => {
      this.#open.delete(idOfRequest(request));
      const ending = endingOf(closed.reason instanceof Error ? undefined : closed.reason);
      if (whyWithdrawn(closed.reason)) this.#endings.set(idOfRequest(request), ending);
      for (const view_id of card.modals)
        slack.views.update({ view_id, view: noticeModal(ending) }).catch(() => {});
      const ts = await posted;
      if (!ts) return;
      // What Slack refused as a card it may refuse again, and the ending must be shown all the same.
      await outbox
        .update(thread, ts, closedCard(request, ending))
        .catch(() => outbox.update(thread, ts, closedStandIn(request, ending)))
        .catch(report);
    });
  }
}
