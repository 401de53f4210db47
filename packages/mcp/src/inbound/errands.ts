import type { OwnerContext } from 'capbroker/host';
import { Queue } from '#protocol';
import { Backlog } from './backlog.js';

const AT_ONCE = 16;

/** Our answers and notifications to an HTTP server. No call waits for them, so nothing else would bound them. */
export class Errands {
  readonly #backlog: Backlog;
  readonly #waiting = new Queue<() => void>();
  #running = 0;

  constructor(context: OwnerContext) {
    this.#backlog = new Backlog(context);
  }

  /** One for which there is no room is dropped, and gives undefined. */
  async run<Value>(message: object, length: number, post: () => Promise<Value>): Promise<Value | undefined> {
    const release = this.#backlog.hold(message, length);
    if (!release) return undefined;
    if (this.#running < AT_ONCE) this.#running++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await post();
    } finally {
      release();
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }
}
