import * as z from 'zod';
import type { SessionEvent } from '#contract';
import type { Clock } from '#protocol';
import type { SessionLimits } from '../limits.js';
import { notFound } from '../refusal.js';
import { type Database, encode } from './database.js';
import type { Writer } from './writer.js';

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'id' | 'at'> : never;
export type NewEvent = Unstamped<SessionEvent>;

export interface StoredEvent {
  readonly id: number;
  readonly data: string;
}

/** One open stream of a session's log. */
export interface Reader {
  /** An event of this size has been committed. */
  wake(bytes: number): void;
  /** There will be no more. `last` is not in the store, which has just forgotten the session. */
  finish(last?: StoredEvent): void;
}

const headRow = z.object({ last: z.number(), trimmed: z.number(), bytes: z.number() });
const sizeRow = z.object({ id: z.number(), bytes: z.number() });
const eventRow = z.object({ id: z.number(), data: z.string() });

const HEAD = 'last_event_id AS last, trimmed_to AS trimmed, log_bytes AS bytes';
const PAGE_BYTES = 256 * 1024;
/** Trimming takes a little more than it must, so that it is not needed again at the next event. */
const KEPT_SHARE = 0.9;

/** The numbered events of every session. Replay and live delivery are one thing: reading past a cursor. */
export class EventLog {
  readonly #readers = new Map<string, Set<Reader>>();

  constructor(
    private readonly db: Database,
    private readonly writer: Writer,
    private readonly clock: Clock,
    private readonly limits: SessionLimits,
  ) {}

  /** For use within a write. The id is given here, so one that is rolled back leaves no hole. */
  append(sessionId: string, event: NewEvent): StoredEvent {
    const head = this.#head(sessionId);
    const stored = this.#stamp(event, head.last + 1);
    const bytes = Buffer.byteLength(stored.data);
    this.db.run('INSERT INTO events VALUES (?, ?, ?, ?)', sessionId, stored.id, bytes, stored.data);
    this.db.run(
      'UPDATE sessions SET last_event_id = ?, log_bytes = ? WHERE id = ?',
      stored.id,
      head.bytes + bytes,
      sessionId,
    );
    const isOver = this.#isOver({ ...head, last: stored.id, bytes: head.bytes + bytes }, 1);
    this.writer.afterCommit(() => {
      for (const reader of this.#readers.get(sessionId) ?? []) reader.wake(bytes);
      // In a later transaction, so that readers who keep up see every event.
      if (isOver) void this.writer.record(() => this.#trim(sessionId));
    });
    return stored;
  }

  /** For use within the write that deletes the session. */
  exit(sessionId: string): void {
    const last = this.#stamp({ type: 'session_exited' }, this.#head(sessionId).last + 1);
    this.writer.afterCommit(() => {
      for (const reader of [...(this.#readers.get(sessionId) ?? [])]) reader.finish(last);
    });
  }

  /** Drops a request that trimming spared, now that it waits no longer. */
  unpin(sessionId: string, id: number): void {
    if (id <= this.#head(sessionId).trimmed)
      this.db.run('DELETE FROM events WHERE session_id = ? AND id = ?', sessionId, id);
  }

  /** The next events after `cursor`: some, if there are any. */
  page(sessionId: string, cursor: number): StoredEvent[] {
    let [last, total] = [cursor, 0];
    for (const { id, bytes } of this.#sizes(sessionId, cursor)) {
      if (total >= PAGE_BYTES) break;
      [last, total] = [id, total + bytes];
    }
    if (last === cursor) return [];
    const sql = 'SELECT id, data FROM events WHERE session_id = ? AND id > ? AND id <= ? ORDER BY id';
    return this.db.all(eventRow, sql, sessionId, cursor, last);
  }

  subscribe(sessionId: string, reader: Reader): () => void {
    const readers = this.#readers.get(sessionId) ?? new Set();
    this.#readers.set(sessionId, readers.add(reader));
    return () => {
      if (readers.delete(reader) && readers.size === 0) this.#readers.delete(sessionId);
    };
  }

  finishReaders(): void {
    for (const reader of [...this.#readers.values()].flatMap((readers) => [...readers])) reader.finish();
  }

  #stamp({ type, ...rest }: NewEvent, id: number): StoredEvent {
    return { id, data: encode({ type, id, at: this.clock.now(), ...rest }) };
  }

  #head(sessionId: string): z.output<typeof headRow> {
    return (
      this.db.get(headRow, `SELECT ${HEAD} FROM sessions WHERE id = ?`, sessionId) ??
      notFound('session', sessionId)
    );
  }

  #sizes(sessionId: string, after: number) {
    const sql = 'SELECT id, bytes FROM events WHERE session_id = ? AND id > ? ORDER BY id LIMIT 256';
    return this.db.all(sizeRow, sql, sessionId, after);
  }

  #isOver({ last, trimmed, bytes }: z.output<typeof headRow>, share: number): boolean {
    const { maxLogEvents, maxLogBytes } = this.limits;
    return last - trimmed > 1 && (last - trimmed > maxLogEvents * share || bytes > maxLogBytes * share);
  }

  #trim(sessionId: string): void {
    const head = this.db.get(headRow, `SELECT ${HEAD} FROM sessions WHERE id = ?`, sessionId);
    if (!head || !this.#isOver(head, 1)) return;
    for (let sizes = this.#sizes(sessionId, head.trimmed); this.#isOver(head, KEPT_SHARE); ) {
      const oldest = sizes.shift();
      if (!oldest) break;
      head.trimmed = oldest.id;
      head.bytes -= oldest.bytes;
      if (sizes.length === 0) sizes = this.#sizes(sessionId, head.trimmed);
    }
    this.db.run(
      `DELETE FROM events WHERE session_id = ? AND id <= ?
       AND id NOT IN (SELECT event_id FROM prompts WHERE session_id = ? AND resolution IS NULL)`,
      sessionId,
      head.trimmed,
      sessionId,
    );
    this.db.run(
      'UPDATE sessions SET trimmed_to = ?, log_bytes = ? WHERE id = ?',
      head.trimmed,
      head.bytes,
      sessionId,
    );
  }
}
