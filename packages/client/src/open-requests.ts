import type { EventOf, Inbox, PendingInteraction, PendingPermission, SessionEvent } from '#contract';
import { idOfRequest } from '#contract';
import type { SequenceGap } from './follow.js';

/** A form or a permission request that waits. */
export type PendingRequest = PendingInteraction | PendingPermission;
/** The event that closed one. */
export type Resolution = EventOf<'interaction_resolved' | 'permission_resolved'>;

/**
 * Keeps a surface in step with a session: feed it events, and `show` is called once for each request. Its
 * signal aborts when the request no longer waits, with the `Resolution` as its reason if that was seen.
 */
export class OpenRequests {
  readonly #open = new Map<string, AbortController>();

  constructor(private readonly show: (request: PendingRequest, signal: AbortSignal) => void) {}

  get size(): number {
    return this.#open.size;
  }

  take(event: SessionEvent | SequenceGap): void {
    if (event.type === 'sequence_gap') this.reset(event.snapshot);
    else if (event.type === 'interaction_request' || event.type === 'permission_request') this.#add(event);
    else if (event.type === 'interaction_resolved' || event.type === 'permission_resolved')
      this.#remove(idOfRequest(event), event);
  }

  /** Makes these the open requests. With none given, closes all. */
  reset({ interactions, permissions }: Inbox = { interactions: [], permissions: [] }): void {
    const waiting = [...permissions, ...interactions];
    const ids = new Set(waiting.map(idOfRequest));
    for (const id of this.#open.keys()) if (!ids.has(id)) this.#remove(id);
    for (const request of waiting) this.#add(request);
  }

  #add(request: PendingRequest): void {
    if (this.#open.has(idOfRequest(request))) return;
    const closed = new AbortController();
    this.#open.set(idOfRequest(request), closed);
    this.show(request, closed.signal);
  }

  #remove(id: string, resolution?: Resolution): void {
    this.#open.get(id)?.abort(resolution);
    this.#open.delete(id);
  }
}
