import type { OwnerContext } from 'capbroker/host';
import { joinGroup, NotBegunError, onAbort, pause } from '#protocol';
import { missesAfter, reopenMs } from '../list-pace.js';
import type { Lane } from '../pool/lane.js';
import type { Pool } from '../pool/pool.js';
import { Ticket } from '../pool/ticket.js';
import type { LaneWatches, SessionWatcher, Watcher } from './lane-watches.js';

const MOST_SUBSCRIPTIONS = 10_000;

/** A subscription, across the connections that it is made on. */
interface Watch extends SessionWatcher {
  end(): void;
}

/** The subscriptions to one server. Each is made again when its connection is lost. */
export class Watches {
  readonly #bySession = new Map<string | undefined, Set<Watch>>();
  #count = 0;

  constructor(
    private readonly pool: Pool,
    private readonly on: (lane: Lane) => LaneWatches,
    private readonly context: OwnerContext,
  ) {}

  open(sessionId: string | undefined, { uri, onUpdate, signal }: Watcher): Watch {
    const stop = new AbortController();
    const watch = { sessionId, uri, onUpdate, signal: stop.signal, end: () => stop.abort() };
    const stops = [joinGroup(this.#bySession, sessionId, watch), onAbort(signal, watch.end)];
    this.#count++;
    onAbort(stop.signal, () => {
      this.#count--;
      for (const one of stops) one();
    });
    if (signal.aborted) watch.end();
    return watch;
  }

  seat(watch: Watch, lane: Lane, subscribe: () => Promise<unknown>, misses = 0): Promise<void> {
    if (this.#count > MOST_SUBSCRIPTIONS)
      throw new NotBegunError(
        `its MCP server has ${MOST_SUBSCRIPTIONS} subscriptions already; end some first`,
        {
          code: 'provider_overloaded',
        },
      );
    const { clock } = this.context;
    const began = clock.now();
    // The pool hears of the end first, so that a server that crashed is restarted at its supervisor's pace.
    const onLost = () =>
      void lane.connection.ended.then(() => this.#regain(watch, missesAfter(misses, clock.now() - began)));
    return this.on(lane).add(watch, subscribe, onLost);
  }

  endSession(sessionId: string | undefined): void {
    for (const watch of [...(this.#bySession.get(sessionId) ?? [])]) watch.end();
  }

  close(): void {
    for (const sessionId of [...this.#bySession.keys()]) this.endSession(sessionId);
  }

  async #regain(watch: Watch, missed: number): Promise<void> {
    const { pool, context } = this;
    const { uri, sessionId, signal } = watch;
    for (let misses = missed; ; misses++) {
      if (misses > 1) await pause(context.clock, reopenMs(misses - 2), 'reconnect', signal);
      if (signal.aborted) return;
      // It would push out another session, whose own subscriptions would then do the same.
      if (pool.isFull && !pool.lend(sessionId)) continue;
      const ticket = new Ticket(pool, { sessionId });
      const unwatch = onAbort(signal, () => ticket.giveUp());
      try {
        const lane = await ticket.board();
        const options = { signal, timeout: context.limits.startupMs };
        await this.seat(
          watch,
          lane,
          () => lane.connection.client.subscribeResource({ uri }, options),
          misses,
        );
        // A change in between went unheard.
        if (!signal.aborted) watch.onUpdate({ uri });
        return;
      } catch {
        context.log('debug', 'a subscription could not be made again yet');
      } finally {
        unwatch();
        ticket.giveUp();
      }
    }
  }
}
