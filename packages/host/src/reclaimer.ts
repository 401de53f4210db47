import type { InvocationBroker } from 'capbroker/broker';
import type { Connection } from './connection.js';
import { HostCall } from './host-call.js';
import type { Runtime } from './runtime.js';

/** Has the broker take up a stored call whose outcome was unknown, if there is one of this id. */
type Recall = (invocationId: string, holder: Connection) => void;

/** A settled call keeps the connection that it was lost with, so those are bounded as well as the calls. */
const MOST_LOST = 64;

/** Decides what becomes of each call that a provider says it holds. */
export class Reclaimer {
  /** Set while a store is open and its calls have been restored. Until then, another life's call may yet be claimed. */
  recall: Recall | undefined;
  /** By id, oldest first: the connections whose provider may come back and tell of their settled calls. */
  readonly #lost = new Map<string, { readonly holder: string; readonly until: number }>();

  constructor(
    private readonly broker: InvocationBroker,
    private readonly runtime: Runtime,
  ) {}

  review(connection: Connection, invocationIds: readonly string[]): void {
    for (const id of invocationIds) if (this.#dealWith(connection, id)) connection.held.delete(id);
  }

  /** All of its calls have settled. `heir` is the connection that its instance has now, if any. */
  noteLost({ id, holder }: Connection, heir: Connection | undefined): void {
    const { clock, limits } = this.runtime;
    const now = clock.now();
    // Its provider may wait out a grace of its own before it begins to hold them.
    const until = now + limits.resumeGraceMs + limits.reattachMs;
    if (holder && heir?.holder !== holder) this.#lost.set(id, { holder, until });
    else this.broker.abandon(id);
    for (const [oldest, lost] of this.#lost)
      if (lost.until < now || this.#lost.size > MOST_LOST) this.#giveUp(oldest);
  }

  /** It has registered, and been given the calls that it holds. Nobody can tell of its instance's other calls. */
  noteBack({ holder }: Connection): void {
    for (const [id, lost] of this.#lost) if (lost.holder === holder) this.#giveUp(id);
  }

  #giveUp(connectionId: string): void {
    this.#lost.delete(connectionId);
    this.broker.abandon(connectionId);
  }

  #dealWith(connection: Connection, invocationId: string): boolean {
    const { broker, recall } = this;
    const { holder, registration } = connection;
    if (!registration || connection.ended) return false;
    if (!broker.optionsOf(invocationId)) recall?.(invocationId, connection);
    const call = broker.optionsOf(invocationId);
    const isOwn =
      call instanceof HostCall && call.record.admitted && call.record.target?.connection.holder === holder;
    if (isOwn) broker.reattach(invocationId, registration.ref);
    // It has been sent again since, and what was held has been released.
    if (isOwn || call?.registration.connectionId === connection.id) return true;
    if (
      !call &&
      !recall &&
      (connection.held.get(invocationId) || !invocationId.startsWith(this.runtime.epoch))
    )
      return false;
    connection.send({ kind: 'client.capability.release', invocationId }).catch(() => {});
    return true;
  }
}
