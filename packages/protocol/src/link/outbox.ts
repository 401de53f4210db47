import type { Budget } from '../budget.js';
import type { ConnectionError } from '../errors.js';
import type { Limits } from '../limits.js';
import { Queue } from './queue.js';
import { ReplayBuffer } from './replay-buffer.js';

interface Waiter {
  resolve(): void;
  reject(error: ConnectionError): void;
}

/** What `send` returns when it need not wait. A sender that sees it can skip watching for a failure. */
export const SENT = Promise.resolve();

/** A link's outgoing frames, and the senders who wait for room among them. Order is always kept. */
export class Outbox {
  readonly replay = new ReplayBuffer();
  readonly #limits: Limits;
  readonly #budget: Budget;
  readonly #overflow = new Queue<Waiter & { frame: Uint8Array }>();
  readonly #bulkSenders = new Queue<Waiter>();
  #overflowBytes = 0;
  #charged = 0;

  constructor(limits: Limits, budget: Budget) {
    this.#limits = limits;
    this.#budget = budget;
  }

  get bytes(): number {
    return this.replay.bytes + this.#overflowBytes;
  }

  get full(): boolean {
    return this.replay.bytes >= this.#limits.maxReplayBytes;
  }

  /** Resolves once the frame is in the replay buffer. */
  add(frame: Uint8Array): Promise<void> {
    let added = SENT;
    if (this.full || this.#overflow.length > 0) {
      this.#overflowBytes += frame.length;
      added = new Promise((resolve, reject) => this.#overflow.push({ frame, resolve, reject }));
    } else {
      this.replay.push(frame);
    }
    this.#charge();
    return added;
  }

  /** Resolves when little enough is in transit to add a chunk. Senders take turns, a chunk each. */
  roomForBulk(): Promise<void> {
    if (this.#bulkSenders.length === 0 && this.bytes < this.#limits.bulkWindowBytes) return SENT;
    return new Promise((resolve, reject) => this.#bulkSenders.push({ resolve, reject }));
  }

  /** Call after frames have left the replay buffer. Lets in those that waited, and says if there were any. */
  refill(): boolean {
    const waiting = this.#overflow.length;
    while (!this.full) {
      const waiter = this.#overflow.shift();
      if (!waiter) break;
      this.#overflowBytes -= waiter.frame.length;
      this.replay.push(waiter.frame);
      waiter.resolve();
    }
    // All are woken, since one that was cancelled meanwhile sends nothing and so would wake no other.
    if (this.bytes < this.#limits.bulkWindowBytes) {
      while (this.#bulkSenders.length > 0) this.#bulkSenders.shift()?.resolve();
    }
    this.#charge();
    return this.#overflow.length < waiting;
  }

  discard(error: ConnectionError): void {
    this.replay.clear();
    this.#overflowBytes = 0;
    this.#charge();
    while (this.#overflow.length > 0) this.#overflow.shift()?.reject(error);
    while (this.#bulkSenders.length > 0) this.#bulkSenders.shift()?.reject(error);
  }

  #charge(): void {
    this.#budget.bufferedBytes += this.bytes - this.#charged;
    this.#charged = this.bytes;
  }
}
