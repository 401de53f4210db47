import type { Asked } from './replies.js';

/**
 * Whether a server may yet complain of a message that is no open request: a notification, an answer of ours, or one
 * that it has complained of already. It reads in order, so that ends when it answers a request that was sent later.
 */
export class Unconfirmed {
  #sentSince: WeakSet<Asked> | undefined;

  get isEmpty(): boolean {
    return this.#sentSince === undefined;
  }

  add(): void {
    this.#sentSince = new WeakSet();
  }

  onAsked(asked: Asked): void {
    this.#sentSince?.add(asked);
  }

  onAnswered(asked: Asked): void {
    if (this.#sentSince?.has(asked)) this.#sentSince = undefined;
  }
}
