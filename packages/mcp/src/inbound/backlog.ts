import type { OwnerContext } from 'capbroker/host';
import type { Budget } from '#protocol';

/** What a waiting message costs beside its own bytes. */
const OVERHEAD = 512;
/** About what a pipe takes at once. So little is never refused for what others hold. */
const LITTLE = 64 * 1024;
const MOST_ANSWER_BYTES = 4 * 1024 * 1024;

/**
 * Whether a connection that has `own` bytes waiting must refuse `more`. It may hold a quarter of the host's limit, and
 * all those that are behind only half, so that there is room for the ones that keep up.
 */
function isFull(own: number, more: number, all: number, limit: number): boolean {
  if (own + more <= LITTLE) return false;
  return own >= limit / 4 || all >= limit * (own > LITTLE ? 1 / 2 : 3 / 4);
}

/** What one server has yet to read. It counts against the host's `maxBufferedBytes`. */
export class Backlog {
  readonly #bytes = { request: 0, answer: 0, notification: 0 };
  readonly #budget: Budget;
  readonly #limit: number;

  /** Outside a host, as when signing in, it has a budget to itself. */
  constructor({ budget = { bufferedBytes: 0 }, limits }: OwnerContext) {
    this.#budget = budget;
    this.#limit = limits.maxBufferedBytes;
  }

  /** Counts a message until the returned function is called. Undefined if there is no room for it. */
  hold(message: object, length: number): (() => void) | undefined {
    const [budget, limit] = [this.#budget, this.#limit];
    const kind = 'method' in message ? ('id' in message ? 'request' : 'notification') : 'answer';
    const bytes = length + OVERHEAD;
    // Each kind has its own room, so that a flood of pings costs no call, and a full queue of calls no cancellation.
    const isRefused =
      isFull(this.#bytes[kind], bytes, budget.bufferedBytes, limit) ||
      (kind !== 'request' && this.#bytes[kind] >= Math.min(MOST_ANSWER_BYTES, limit / 16));
    if (isRefused) return undefined;
    const count = (change: number) => {
      this.#bytes[kind] += change;
      budget.bufferedBytes += change;
    };
    count(bytes);
    return () => count(-bytes);
  }
}
