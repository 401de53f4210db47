import { Queue } from '#protocol';
import type { Refusal } from '../refusal.js';
import { cannotWrite } from './faults.js';
import type { Payloads } from './values/payloads.js';
import { needsStaging, type Stager } from './values/stager.js';
import type { Writer } from './writer.js';

/** A value that may be large, and the member of a record that it will be. */
export type Bulk = readonly [field: string, value: unknown];

/** The writes of one session, in order. Those behind a large value wait for it, and other sessions do not. */
export class Lane {
  readonly #waiting = new Queue<() => void>();
  #held = false;

  constructor(
    private readonly writer: Writer,
    private readonly payloads: Payloads,
    private readonly stager: Stager,
  ) {}

  /** How many writes are waiting behind a large value. */
  get backlog(): number {
    return this.#waiting.length;
  }

  /** As the writer's own. */
  request<Result>(write: () => Result): Promise<Result> {
    return this.#inTurn(() => this.writer.request(write));
  }

  /** As the writer's own. */
  record(write: () => unknown): Promise<void> {
    return this.#inTurn(() => this.writer.record(write));
  }

  /** `write` is given the value, or its payload if it is not small. */
  requestWith<Result>(bulk: Bulk, write: (kept: unknown) => Result): Promise<Result> {
    return this.#after(
      bulk,
      (keep) => this.writer.request(() => write(keep())),
      (refusal) => Promise.reject(refusal),
    );
  }

  /** A large value does not wait for room, since it might never fit. `instead` is then written in its place. */
  recordWith(
    bulk: Bulk,
    write: (kept: unknown) => unknown,
    instead: (refusal: Refusal) => unknown,
  ): Promise<void> {
    return this.#after(
      bulk,
      (keep) => this.writer.record(() => write(keep())),
      (refusal) => this.writer.record(() => instead(refusal)),
    );
  }

  /** Resolves once everything so far is with the writer. That does not depend on the disk having room. */
  drained(): Promise<void> {
    return this.#inTurn(() => Promise.resolve());
  }

  #inTurn<Result>(hand: () => Promise<Result>): Promise<Result> {
    return this.#held ? new Promise((resolve) => this.#waiting.push(() => resolve(hand()))) : hand();
  }

  #after<Result>(
    [field, value]: Bulk,
    hand: (keep: () => unknown) => Promise<Result>,
    refuse: (refusal: Refusal) => Promise<Result>,
  ): Promise<Result> {
    if (!needsStaging(value)) return this.#inTurn(() => hand(() => this.payloads.keep(field, value)));
    return this.#inTurn(() => {
      this.#held = true;
      return this.stager.stage(field, value).then(
        ({ payload, release }) => this.#goOnAfter(hand(() => payload).finally(release)),
        (error) => this.#goOnAfter(refuse(cannotWrite(error))),
      );
    });
  }

  #goOnAfter<Result>(handed: Promise<Result>): Promise<Result> {
    this.#held = false;
    while (!this.#held && this.#waiting.length > 0) this.#waiting.shift()?.();
    return handed;
  }
}
