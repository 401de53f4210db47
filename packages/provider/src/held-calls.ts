import { type CancelTimer, type Clock, describeLimit, type Limits } from '#protocol';
import type { Execution } from './execution.js';

/** The calls that were let go of by a host at one moment, and so expire together. */
interface Batch {
  count: number;
  readonly cancelTimer: CancelTimer;
}

/** The calls that no host is listening to. They outlast links, within `reattachMs` and `maxHeldBytes`. */
export class HeldCalls {
  readonly #held = new Map<string, { readonly call: Execution; readonly batch: Batch; bytes: number }>();
  readonly #stopping = new Set<Promise<void>>();
  #bytes = 0;
  #isClosed = false;

  constructor(private readonly clock: Clock) {}

  all(): Execution[] {
    return Array.from(this.#held.values(), ({ call }) => call);
  }

  /** A durable call goes on, and any other is stopped. Either keeps what becomes of it. */
  add(calls: readonly Execution[], limits: Limits, why: string): void {
    if (calls.length === 0) return;
    const expire = () => {
      for (const call of calls)
        if (this.#held.get(call.invocationId)?.batch === batch)
          this.#drop(call, `No host asked for the call within ${describeLimit(limits, 'reattachMs')}.`);
    };
    const cancelTimer = this.clock.scheduleTimeout(expire, limits.reattachMs, { purpose: 'reattach' });
    const batch = { count: calls.length, cancelTimer };
    for (const call of calls) {
      const entry = { call, batch, bytes: 0 };
      this.take(call.invocationId);
      this.#held.set(call.invocationId, entry);
      call.hold(why, (bytes) => {
        const fits =
          this.#held.get(call.invocationId) === entry && this.#bytes + bytes <= limits.maxHeldBytes;
        if (fits) [entry.bytes, this.#bytes] = [bytes, this.#bytes + bytes];
        return fits;
      });
    }
  }

  /** Gives a call back to a host's link. */
  take(invocationId: string): Execution | undefined {
    const entry = this.#held.get(invocationId);
    if (!entry) return undefined;
    this.#held.delete(invocationId);
    this.#bytes -= entry.bytes;
    if (--entry.batch.count === 0) entry.batch.cancelTimer();
    return entry.call;
  }

  /** For a host that will never ask for them. */
  dropAll(why: string): void {
    for (const call of this.all()) this.#drop(call, why);
  }

  /** Drops all, and takes no more. Returns the tools that have yet to return. */
  close(why: string): Promise<void>[] {
    this.#isClosed = true;
    this.dropAll(why);
    return [...this.#stopping];
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  #drop(call: Execution, why: string): void {
    this.take(call.invocationId);
    call.stop(why);
    const { running } = call;
    if (!running) return;
    this.#stopping.add(running);
    void running.then(() => this.#stopping.delete(running));
  }
}
