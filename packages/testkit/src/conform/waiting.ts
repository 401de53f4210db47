import { schedulePeerTimeout, systemClock } from '#protocol';
import { Breach, type RuleId } from './rules.js';

export interface Expectation {
  /** Completes "waited for …". */
  readonly what: string;
  readonly rule?: RuleId;
  readonly ms?: number;
}

/** Bounded waits for something to become true. */
export class Waiting {
  readonly #timeoutMs: number;
  readonly #waiters = new Set<() => void>();

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** Makes every waiter look again. */
  wake(): void {
    for (const wake of [...this.#waiters]) wake();
  }

  /** Resolves with the first thing that `look` finds. It may throw to give up. */
  async until<Found>(expectation: Expectation, look: () => Found | undefined | false): Promise<Found> {
    const { what, rule, ms = this.#timeoutMs } = expectation;
    let late = false;
    let wake = () => {};
    const waiter = () => wake();
    const expire = () => {
      late = true;
      wake();
    };
    const cancel = schedulePeerTimeout(systemClock, expire, ms, 'execution');
    this.#waiters.add(waiter);
    try {
      for (;;) {
        const found = look();
        if (found !== undefined && found !== false) return found;
        if (late) throw new Breach(`waited ${ms} ms for ${what}`, rule);
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    } finally {
      cancel();
      this.#waiters.delete(waiter);
    }
  }
}
