import type { SessionInfo, StreamNotice } from '#contract';
import type { CancelTimer } from '#protocol';
import type { Context } from '../context.js';
import { Refusal } from '../refusal.js';
import type { Reader, StoredEvent } from '../store/event-log.js';
import { frame, type SseResponse } from './sse.js';

/** A reader that is far behind is dropped only if it takes nothing for this long. */
const PATIENCE_MS = 1_000;

const notice = (said: StreamNotice) => frame(JSON.stringify(said));

export function readCursor(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d{1,15}$/.test(given)) return Number(given);
  throw new Refusal('invalid_cursor', 'Last-Event-ID must be the id of an event, or 0 to replay all.');
}

/** Feeds one reader from a session's log, no faster than it reads. It holds a cursor, and never a backlog. */
export class EventStream implements Reader {
  readonly #sessionId: string;
  readonly #unsubscribe: () => void;
  #cursor: number;
  #lagBytes = 0;
  #cancelDrop: CancelTimer | undefined;

  constructor(
    private readonly out: SseResponse,
    { id, lastEventId }: SessionInfo,
    cursor: number | undefined,
    private readonly context: Context,
  ) {
    this.#sessionId = id;
    this.#cursor = Math.min(cursor ?? lastEventId, lastEventId);
    if (cursor !== undefined && cursor > lastEventId)
      out.write(notice({ type: 'sequence_gap', after: cursor, next: lastEventId + 1 }));
    this.#unsubscribe = context.store.log.subscribe(id, this);
    out.onClose(() => this.#leave());
    out.onDrain(() => {
      this.#forgiveLag();
      this.#pump();
    });
    this.#pump();
  }

  wake(bytes: number): void {
    if (!this.out.blocked) {
      this.#pump();
      return;
    }
    const { clock, limits } = this.context;
    this.#lagBytes += bytes;
    if (this.#lagBytes <= limits.maxReaderLagBytes) return;
    const drop = () => this.#end(notice({ type: 'slow_consumer' }));
    this.#cancelDrop ??= clock.scheduleTimeout(drop, PATIENCE_MS, { purpose: 'slow_consumer' });
  }

  finish(last?: StoredEvent): void {
    this.#end(last ? this.#take(last) : notice({ type: 'connection_closed' }));
  }

  #pump(): void {
    while (this.out.open && !this.out.blocked) {
      const events = this.context.store.log.page(this.#sessionId, this.#cursor);
      if (events.length === 0) return;
      this.out.write(events.map((event) => this.#take(event)).join(''));
    }
  }

  #take({ id, data }: StoredEvent): string {
    const gap =
      id === this.#cursor + 1 ? '' : notice({ type: 'sequence_gap', after: this.#cursor, next: id });
    this.#cursor = id;
    return gap + frame(data, id);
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
