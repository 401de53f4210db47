import { OpenRequests, type PendingRequest, persist } from 'capbroker/client';
import { idOfRequest, whyWithdrawn } from '#contract';
import { coalesced, onAbort } from '#protocol';
import { closedCard, endingOf, openCard } from './card.js';
import { type Context, type Thread, threadOf } from './context.js';
import { noticeModal } from './modal.js';

/** A request that is on show in a thread. */
export interface Card {
  readonly request: PendingRequest;
  readonly thread: Thread;
  /** The ids of the modals that are open on it. */
  readonly modals: Set<string>;
}

const MOST_ENDINGS = 1_000;

/** Keeps a card in its thread for each request that waits. A session is followed only while it has one. */
export class Cards {
  readonly #open = new Map<string, Card>();
  /** Of the latest cards that closed unanswered, for a click that was already on its way. */
  readonly #endings = new Map<string, string>();
  readonly #followed = new Set<string>();

  readonly #scan = coalesced(async () => {
    const { server, stopped: signal } = this.context;
    const { interactions, permissions } = await persist(() => server.inbox({ signal }), signal);
    for (const { sessionId } of [...permissions, ...interactions]) {
      const thread = threadOf(sessionId);
      if (thread && !this.#followed.has(sessionId)) void this.#follow(sessionId, thread);
    }
  });

  constructor(private readonly context: Context) {}

  get(id: string): Card | undefined {
    return this.#open.get(id);
  }

  whyClosed(id: string): string | undefined {
    return this.#endings.get(id);
  }

  /** Runs until the connector stops. */
  async watch(): Promise<void> {
    const { server, stopped: signal, report } = this.context;
    const scan = () => void this.#scan().catch(report);
    for await (const change of server.changes({
      signal,
      reconnectMs: Infinity,
      onLink: (link) => link === 'up' && scan(),
    }))
      if (change.type === 'stale' && change.topic === 'inbox') scan();
  }

  async #follow(sessionId: string, thread: Thread): Promise<void> {
    const { server, stopped: signal, report } = this.context;
    const client = server.session(sessionId);
    const requests = new OpenRequests((request, closed) => this.#show(request, thread, closed));
    this.#followed.add(sessionId);
    try {
      const snapshot = await persist(() => client.snapshot({ signal }), signal);
      requests.reset(snapshot);
      if (requests.size === 0) return;
      for await (const event of client.events({
        lastEventId: snapshot.lastEventId,
        signal,
        reconnectMs: Infinity,
      })) {
        requests.take(event);
        if (requests.size === 0) return;
      }
    } catch (error) {
      report(error);
    } finally {
      this.#followed.delete(sessionId);
      // When only the connector stops, the requests still wait, and their cards work again once it is back.
      if (!signal.aborted) requests.reset();
      // One may have been raised just as the last closed.
      this.#scan().catch(report);
    }
  }

  #show(request: PendingRequest, thread: Thread, closed: AbortSignal): void {
    const { slack, report } = this.context;
    const card = { request, thread, modals: new Set<string>() };
    this.#open.set(idOfRequest(request), card);
    const posted = slack.chat.postMessage({ ...thread, ...openCard(request) }).catch(report);
    onAbort(closed, async () => {
      this.#open.delete(idOfRequest(request));
      const ending = endingOf(closed.reason instanceof Error ? undefined : closed.reason);
      if (whyWithdrawn(closed.reason)) this.#endings.set(idOfRequest(request), ending);
      const [oldest] = this.#endings.keys();
      if (oldest && this.#endings.size > MOST_ENDINGS) this.#endings.delete(oldest);
      for (const view_id of card.modals)
        slack.views.update({ view_id, view: noticeModal(ending) }).catch(() => {});
      const { ts } = (await posted) ?? {};
      if (ts)
        await slack.chat
          .update({ channel: thread.channel, ts, ...closedCard(request, ending) })
          .catch(report);
    });
  }
}
