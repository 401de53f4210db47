import type { StreamNotice } from '#contract';
import { type CancelTimer, messageOf } from '#protocol';
import type { Context } from '../context.js';
import { Refusal } from '../refusal.js';
import { PAGE_BYTES, type Reader, type StoredEvent } from '../store/event-log.js';
import { gathered } from './outlet.js';
import { frame, type SseResponse } from './sse.js';

/** A reader that is far behind is dropped only if it takes nothing for this long. */
const PATIENCE_MS = 1_000;

const notice = (said: StreamNotice) => frame(JSON.stringify(said));

export function readCursor(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d{1,15}$/.test(given)) return Number(given);
  throw new Refusal('invalid_cursor', 'Last-Event-ID must be the id of an event, or 0 to replay all.');
}

const gap = (after: number, next: number) => notice({ type: 'sequence_gap', after, next });

/** Feeds one reader from a session's log, no faster than it reads. It holds a cursor, and never a backlog. */
export class EventStream implements Reader {
  cursor: number;
  readonly #unsubscribe: () => void;
  #pumping = false;
  #isFinishing = false;
  #lagBytes = 0;
  #cancelDrop: CancelTimer | undefined;

  constructor(
    private readonly out: SseResponse,
    private readonly sessionId: string,
    asked: number | undefined,
    private readonly context: Context,
  ) {
    const { base, last } = context.store.log.head(sessionId);
    // 0 asks for all there is. Any other cursor below the base is an earlier session's, and one past the end is nobody's.
    const cursor = asked === 0 ? base : (asked ?? last);
    this.cursor = Math.max(base, Math.min(cursor, last));
    this.#unsubscribe = context.store.log.subscribe(sessionId, this);
    out.onClose(() => this.#leave());
    out.onDrain(() => this.#forgiveLag());
    void this.#pump(cursor === this.cursor ? '' : gap(cursor, this.cursor + 1));
  }

  wake(events: readonly StoredEvent[], bytes: number): void {
    if (!this.#pumping) {
      const areNext = events[0]?.id === this.cursor + 1 && bytes <= PAGE_BYTES;
      void this.#pump('', areNext ? events : undefined);
      return;
    }
    const { clock, limits } = this.context;
    this.#lagBytes += bytes;
    if (!this.out.blocked || this.#lagBytes <= limits.maxReaderLagBytes) return;
    const drop = () => this.#end(notice({ type: 'slow_consumer' }));
    this.#cancelDrop ??= clock.scheduleTimeout(drop, PATIENCE_MS, { purpose: 'slow_consumer' });
  }

  /** With no `last`, the server is closing, and a reader that is catching up gets the rest first. */
  finish(last?: StoredEvent): void {
    this.#isFinishing = true;
    if (!last && this.#pumping) return;
    this.#end(last ? [...this.#textOf([last], this.cursor)].join('') : notice({ type: 'connection_closed' }));
  }

  /** `fresh` is the next page, if that need not be read from the store. */
  async #pump(first: string, fresh?: readonly StoredEvent[]): Promise<void> {
    const { out, sessionId } = this;
    const { store, log } = this.context;
    this.#pumping = true;
    try {
      if (first) await out.pour([first], []);
      for (let known = fresh; out.takesMore; known = undefined) {
        const after = this.cursor;
        const events = known ?? store.log.page(sessionId, after);
        this.cursor = events.at(-1)?.id ?? Math.max(after, store.log.lastId(sessionId));
        if (this.cursor === after) break;
        // With no events, even the newest have been dropped.
        const texts = events.length > 0 ? this.#textOf(events, after) : [gap(after, this.cursor + 1)];
        await out.pour(
          gathered(texts),
          events.flatMap(({ payload }) => payload ?? []),
        );
      }
    } catch (error) {
      log('error', `the events of a session could not be read: ${messageOf(error)}`);
      this.#isFinishing = true;
    }
    this.#pumping = false;
    this.#forgiveLag();
    if (this.#isFinishing) this.finish();
  }

  *#textOf(events: readonly StoredEvent[], after: number): Generator<string> {
    let previous = after;
    for (const { id, data, payload } of events) {
      if (id !== previous + 1) yield gap(previous, id);
      previous = id;
      if (payload === null) {
        yield `id: ${id}\n${frame(data)}`;
        continue;
      }
      const member = this.context.store.payloads.get(payload);
      yield `id: ${id}\ndata: ${data.slice(0, -1)},"${member.head.field}":`;
      yield* member.json();
      yield '}\n\n';
    }
  }

  #forgiveLag(): void {
    this.#lagBytes = 0;
    this.#cancelDrop?.();
    this.#cancelDrop = undefined;
  }

  #end(last: string): void {
    this.#leave();
    this.out.end(last);
  }

  #leave(): void {
    this.#forgiveLag();
    this.#unsubscribe();
  }
}
