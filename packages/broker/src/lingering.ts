import { contain, weigh } from '#protocol';
import type { Invocation } from './invocation.js';

const MOST_BYTES = 32 * 1024 * 1024;
/** Stands for all of a call but its arguments. */
const CALL_BYTES = 2_048;

/** The settled calls whose providers have yet to be released. They have no timer: past a bound, the oldest give up. */
export class Lingering {
  readonly #calls = new Map<string, { readonly call: Invocation; readonly bytes: number }>();
  #bytes = 0;

  get(id: string): Invocation | undefined {
    return this.#calls.get(id)?.call;
  }

  all(): Invocation[] {
    return Array.from(this.#calls.values(), ({ call }) => call);
  }

  add(call: Invocation): void {
    const { options } = call;
    let bytes = CALL_BYTES;
    // Arguments that are still the caller's own may have gained a cycle.
    contain(() => {
      bytes += weigh('args' in options && options.args, MOST_BYTES / 2);
    });
    this.#calls.set(call.id, { call, bytes });
    this.#bytes += bytes;
    for (const { call: oldest } of this.#calls.values()) {
      if (this.#bytes <= MOST_BYTES) break;
      this.delete(oldest.id);
      oldest.handle({ type: 'abandon' });
    }
  }

  delete(id: string): void {
    this.#bytes -= this.#calls.get(id)?.bytes ?? 0;
    this.#calls.delete(id);
  }
}
