import type { OwnerContext } from 'capbroker/host';
import { joinGroup, onAbort } from '#protocol';
import type { Update } from '../../offerings/offerings.js';
import type { Lane } from '../pool/lane.js';
import { unlessAborted } from '../startup-limit.js';
import { keepSubscribed } from '../subscription.js';

/** One session's interest in one resource. */
export interface Watcher {
  readonly uri: string;
  /** Aborts when it is no longer wanted. */
  readonly signal: AbortSignal;
  onUpdate(update: Update): void;
}

export interface SessionWatcher extends Watcher {
  readonly sessionId: string | undefined;
}

interface Seated extends SessionWatcher {
  onLost(): void;
}

/** A server may tell of a part of what was subscribed to. */
const isPartOf = (uri: string, whole: string) =>
  uri.startsWith(whole) && (whole.endsWith('/') || /^$|^[/?#]/.test(uri.slice(whole.length)));

/** The subscriptions on one connection. The server has one for each URI, however many sessions watch it. */
export class LaneWatches {
  readonly #watchers = new Map<string, Set<Seated>>();
  /** A 2026 server's subscription is a request that stays open. */
  readonly #streams = new Map<string, { readonly stop: AbortController; readonly opened: Promise<void> }>();

  /** `context.signal` aborts when the connection has ended. */
  constructor(
    private readonly lane: Lane,
    private readonly context: OwnerContext,
  ) {
    lane.connection.client.setNotificationHandler('notifications/resources/updated', ({ params }) =>
      this.#tell(params),
    );
    onAbort(context.signal, () => {
      for (const watcher of [...this.#watchers.values()].flatMap((group) => [...group])) watcher.onLost();
    });
  }

  /**
   * Resolves once the server has the subscription. From then on, `onLost` is called if the connection ends under it.
   * `subscribe` sends the request of the 2025 revision.
   */
  async add(watcher: SessionWatcher, subscribe: () => Promise<unknown>, onLost: () => void): Promise<void> {
    const { uri, signal } = watcher;
    signal.throwIfAborted();
    let isSubscribed = false;
    const part = joinGroup(this.#watchers, uri, {
      ...watcher,
      onLost() {
        leave();
        if (isSubscribed) onLost();
      },
    });
    const leave = () => {
      unwatch();
      const wasWatched = this.#watchers.has(uri);
      part();
      if (wasWatched && !this.#watchers.has(uri)) this.#unsubscribe(uri);
    };
    const unwatch = onAbort(signal, leave);
    try {
      await (this.lane.isModern ? unlessAborted(signal, this.#listen(uri)) : subscribe());
      this.context.signal.throwIfAborted();
      isSubscribed = true;
    } catch (error) {
      leave();
      throw error;
    }
  }

  #tell(update: Update): void {
    const { uri } = update;
    const exact = [...(this.#watchers.get(uri) ?? [])];
    // A session that watches both a whole and its part is told once.
    const sessions = new Set(exact.map(({ sessionId }) => sessionId));
    const wider = [...this.#watchers].flatMap(([whole, group]) => (isPartOf(uri, whole) ? [...group] : []));
    const told = [...exact, ...wider.filter(({ sessionId }) => !sessions.has(sessionId))];
    for (const onUpdate of new Set(told.map((watcher) => watcher.onUpdate))) onUpdate(update);
  }

  #listen(uri: string): Promise<void> {
    const known = this.#streams.get(uri);
    if (known) return known.opened;
    const stop = new AbortController();
    let wasDeaf = false;
    const opened = new Promise<void>((resolve, reject) => {
      const watcher = {
        opened: () => (wasDeaf ? this.#tell({ uri }) : resolve()),
        lost(error: unknown = new Error('its MCP server did not take the subscription')) {
          wasDeaf = true;
          reject(error);
        },
      };
      const { client } = this.lane.connection;
      void keepSubscribed(client, { resourceSubscriptions: [uri] }, watcher, {
        ...this.context,
        signal: stop.signal,
      });
    });
    this.#streams.set(uri, { stop, opened });
    return opened;
  }

  #unsubscribe(uri: string): void {
    const { lane, context } = this;
    this.#streams.get(uri)?.stop.abort();
    this.#streams.delete(uri);
    if (!lane.isModern && lane.isInService)
      lane.connection.client
        .unsubscribeResource({ uri }, { timeout: context.limits.startupMs })
        .catch(() => {});
  }
}
