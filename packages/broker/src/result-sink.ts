import {
  Assembly,
  type Budget,
  type Failure,
  type FrameOf,
  type Limits,
  messageOf,
  Queue,
  type Steps,
  spent,
  type ToolResult,
} from '#protocol';
import type { Chores } from './chores.js';

interface Consumer {
  take(chunk: Uint8Array): unknown;
  taken(): void;
  failed(error: unknown): void;
}

/** Holds the bytes of one call's result, and answers for them in the host's budget until they are handed on. */
abstract class Sink {
  readonly #budget: Budget;
  protected held = 0;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  protected charge(bytes: number): void {
    this.held += bytes;
    this.#budget.bufferedBytes += bytes;
  }

  discard(): void {
    this.charge(-this.held);
  }
}

/** Keeps every chunk, to make one result of them. */
export class Gatherer extends Sink {
  /** What the chunks add up to, once `finish` is done. */
  gathered: ToolResult | Failure | undefined;
  readonly #assembly: Assembly;

  constructor(budget: Budget, start: FrameOf<'result_start'>) {
    super(budget);
    this.#assembly = new Assembly(start);
  }

  add(chunk: Uint8Array): void {
    this.charge(chunk.length);
    this.#assembly.add(chunk);
    spent(chunk);
  }

  /** Returns a promise, which never rejects, only if there is too much to decode in one go. */
  finish(limits: Limits, chores: Chores): Promise<void> | undefined {
    const steps = this.#finishing(limits);
    return this.gathered || steps.next().done ? undefined : chores.run(steps, this.held);
  }

  *#finishing(limits: Limits): Steps<void> {
    try {
      this.gathered = yield* this.#assembly.finishInSteps(limits);
    } catch (cause) {
      const detail = `the result could not be put together: ${messageOf(cause)}`;
      this.gathered = { code: 'limit_exceeded', ran: 'yes', detail, cause };
    }
  }
}

/** Hands chunks to a consumer one at a time. */
export class Feeder extends Sink {
  readonly #consumer: Consumer;
  readonly #waiting = new Queue<Uint8Array>();
  #state: 'idle' | 'feeding' | 'discarded' = 'idle';

  constructor(budget: Budget, consumer: Consumer) {
    super(budget);
    this.#consumer = consumer;
  }

  add(chunk: Uint8Array): void {
    this.charge(chunk.length);
    this.#waiting.push(chunk);
    if (this.#state === 'idle') void this.#feed();
  }

  override discard(): void {
    this.#state = 'discarded';
    super.discard();
  }

  async #feed(): Promise<void> {
    this.#state = 'feeding';
    while (this.#state === 'feeding') {
      const chunk = this.#waiting.shift();
      if (!chunk) {
        this.#state = 'idle';
        return;
      }
      this.charge(-chunk.length);
      try {
        const working = this.#consumer.take(chunk);
        if (typeof working === 'object' && working !== null) await working;
      } catch (error) {
        this.#consumer.failed(error);
        return;
      }
      this.#consumer.taken();
    }
  }
}
