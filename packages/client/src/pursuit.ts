import type { SessionEvent, Snapshot } from '#contract';
import { Abortable, type Clock, onAbort, pause, waitAtMost } from '#protocol';
import { ServerError } from './errors.js';
import type { SequenceGap } from './follow.js';
import { persist, persistUntil } from './persist.js';

/** A call or a turn. It has an id that the client chose, so every request here is safe to repeat. */
export interface Work<Fate> {
  start(until: { readonly signal: AbortSignal }): Promise<unknown>;
  /** Gives its fate, if the reply says. */
  cancel(signal: AbortSignal): Promise<Fate | undefined>;
  /** Reads its record, and gives its fate if it has ended. `last` means that no more events will come. */
  look(signal: AbortSignal, how: 'now' | 'wait' | 'last'): Promise<Fate | undefined>;
  /** Catches up with a snapshot, from which the next events go on. False if it is not running there. */
  resume(snapshot: Snapshot, signal: AbortSignal): boolean | Promise<boolean>;
  /** Takes one of its own events, and gives its fate if that was the last. */
  take(event: SessionEvent): Fate | undefined | Promise<Fate | undefined>;
}

export type Ending<Fate> =
  | { readonly how: 'ended'; readonly fate: Fate }
  /** The one request that could have started it was refused. */
  | { readonly how: 'refused'; readonly cause: unknown }
  /** The server does not say what became of it. */
  | { readonly how: 'lost'; readonly cause: unknown }
  | { readonly how: 'session_deleted' };

interface Patience {
  readonly clock: Clock;
  /** How long the server may take to confirm a start, or to catch us up after a gap. It may be `Infinity`. */
  readonly replyMs: number;
  /** How long it may take to say what a cancel came to. */
  readonly cancelMs: number;
}

/** How long the last events of cancelled work may take to come by the stream, before its record is fetched instead. */
const STREAM_LAG_MS = 250;
const LAST_WORD_MS = 2_000;

/** Sees one piece of work through to its end, across lost replies, dropped streams and gaps. Its owner feeds it events. */
export class Pursuit<Fate> {
  readonly ending: Promise<Ending<Fate>>;
  /** Whether the server has been heard to have the work. */
  started = false;
  readonly #over = new Abortable();
  /** Aborts once no further start may be sent. */
  readonly #noMore = new Abortable();
  #resolve = (_ending: Ending<Fate>) => {};

  constructor(
    private readonly work: Work<Fate>,
    private readonly patience: Patience,
  ) {
    this.ending = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  /** Aborts as soon as the ending is known. */
  get over(): AbortSignal {
    return this.#over.signal;
  }

  /** Starts the work, and cancels it when `cancelled` aborts. Resolves once it has started, or will not. */
  async begin(cancelled: AbortSignal | undefined): Promise<void> {
    const { clock, replyMs } = this.patience;
    const noMore = this.#noMore;
    const unwatch = cancelled && onAbort(cancelled, () => this.cancel());
    if (unwatch) void this.ending.then(unwatch);
    if (cancelled?.aborted) this.cancel();
    if (Abortable.isAborted(noMore)) return;

    let tries = 0;
    const send = async () => {
      tries++;
      if (!this.started) await this.work.start(noMore);
      this.started = true;
    };
    const starting = persistUntil(send, noMore, clock).catch((cause) => {
      if (this.started || (Abortable.isAborted(noMore) && cause === noMore.signal.reason)) return;
      // A refusal speaks for its own request, and not for an earlier one whose reply was lost.
      this.#end({ how: tries === 1 ? 'refused' : 'lost', cause });
    });
    await this.#guard(starting, replyMs, () => this.started);
  }

  cancel(): void {
    if (Abortable.isAborted(this.#noMore)) return;
    Abortable.abort(this.#noMore);
    void this.#guard(this.#stop(), this.patience.cancelMs);
  }

  /** Takes one of the work's own events, or a gap. */
  async take(event: SessionEvent | SequenceGap): Promise<void> {
    if (Abortable.isAborted(this.#over)) return;
    if (event.type === 'sequence_gap')
      return this.#guard(this.#resync(event.snapshot), this.patience.replyMs);
    this.started = true;
    const fate = this.work.take(event);
    this.#settle(fate instanceof Promise ? await fate : fate);
  }

  /** Asks whether it has already ended, for work whose last event may have gone by. */
  check(): Promise<void> {
    return this.#guard(this.#look('now'), this.patience.replyMs);
  }

  onSessionDeleted(): void {
    this.#end({ how: 'session_deleted' });
  }

  /** The stream is lost for good, but the server may still be able to say that the work has ended. */
  async onStreamLost(cause: unknown): Promise<void> {
    if (Abortable.isAborted(this.#over)) return;
    const asking = this.work.look(this.over, 'last').then((fate) => this.#settle(fate));
    await waitAtMost(this.patience.clock, asking, LAST_WORD_MS, 'request');
    this.giveUp(cause);
  }

  giveUp(cause?: unknown): void {
    this.#end({ how: 'lost', cause });
  }

  #end(ending: Ending<Fate>): void {
    this.#resolve(ending);
    Abortable.abort(this.#over);
    Abortable.abort(this.#noMore);
  }

  #settle(fate: Fate | undefined): void {
    if (fate !== undefined) this.#end({ how: 'ended', fate });
  }

  /** Gives the work up if `step` fails, or takes longer than `ms` and is not `excused`. */
  async #guard(step: Promise<unknown>, ms: number, excused = () => false): Promise<void> {
    const expire = () => excused() || this.giveUp();
    const cancelTimer =
      ms === Infinity ? () => {} : this.patience.clock.scheduleTimeout(expire, ms, { purpose: 'request' });
    const unwatch = Abortable.watch(this.#over, cancelTimer);
    await step.catch((cause) => this.giveUp(cause));
    cancelTimer();
    unwatch();
  }

  async #look(how: 'now' | 'wait'): Promise<void> {
    this.#settle(await persist(() => this.work.look(this.over, how), this.over, this.patience.clock));
  }

  async #stop(): Promise<void> {
    const { clock } = this.patience;
    this.#settle(await persist(() => this.work.cancel(this.over), this.over, clock));
    await pause(clock, STREAM_LAG_MS, 'request', this.over);
    await this.#look('wait');
  }

  async #resync(snapshot: Snapshot): Promise<void> {
    const wasStarted = this.started;
    if (await this.work.resume(snapshot, this.over)) {
      this.started = true;
      return;
    }
    await this.#look('now').catch((error) => {
      const isStillToCome =
        error instanceof ServerError && ['unknown_call', 'unknown_turn'].includes(error.code);
      if (wasStarted || !isStillToCome) throw error;
    });
  }
}
