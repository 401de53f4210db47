import type { InvocationBroker } from 'capbroker/broker';
import type { Connection } from './connection.js';
import { HostCall } from './host-call.js';

/** Has the broker take up a stored call whose outcome was unknown, if there is one of this id. */
export type Recall = (invocationId: string, holder: Connection) => void;

/** Decides what becomes of each call that a provider says it holds. */
export class Reclaimer {
  /** Set while a store is open and its calls have been restored. Until then, another life's call may yet be claimed. */
  recall: Recall | undefined;

  constructor(
    private readonly broker: InvocationBroker,
    private readonly epoch: string,
  ) {}

  review(connection: Connection, invocationIds: readonly string[]): void {
    for (const id of invocationIds) if (this.#dealWith(connection, id)) connection.held.delete(id);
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
    if (!call && !recall && (connection.held.get(invocationId) || !invocationId.startsWith(this.epoch)))
      return false;
    connection.send({ kind: 'client.capability.release', invocationId }).catch(() => {});
    return true;
  }
}
