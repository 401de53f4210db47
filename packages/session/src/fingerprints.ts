import { digestOfJson, RecentMap } from '#host';
import { randomId, toJson } from '#protocol';

const MOST_KEPT = 10_000;
const MOST_MISSES = 3;

/**
 * Tells a repeat from a request with another secret, which the store cannot. It is in memory alone, and it forgets
 * a value after a few misses, so that a weak secret cannot be found by asking again and again.
 */
export class Fingerprints {
  readonly #key = randomId(16);
  readonly #kept = new RecentMap<{ readonly digest: string; misses: number }>(MOST_KEPT);

  keep(id: string, value: unknown): void {
    this.#kept.set(id, { digest: this.#digestOf(value), misses: 0 });
  }

  /** False if it does not know. */
  differs(id: string, value: unknown): boolean {
    const known = this.#kept.take(id);
    if (!known) return false;
    const differs = known.digest !== this.#digestOf(value);
    if (differs) known.misses++;
    if (known.misses < MOST_MISSES) this.#kept.set(id, known);
    return differs;
  }

  #digestOf(value: unknown): string {
    return digestOfJson([this.#key, toJson(value)]);
  }
}
