import * as z from 'zod';
import type { SessionEvent } from '#contract';
import { type Clock, joinGroup } from '#protocol';
import type { SessionLimits } from '../limits.js';
import { notFound } from '../refusal.js';
import { type Database, encode } from './database.js';
import { type Packed, type Payloads, packedRow } from './values/payloads.js';
import type { Writer } from './writer.js';

/** The member of each event that may be large. */
const BULK_OF_EVENT = {
  call_started: 'args',
  call_progress: 'progress',
  call_ended: 'result',
  call_reconciled: 'result',
  interaction_request: 'form',
  interaction_resolved: 'answer',
  permission_request: 'args',
  turn_started: 'content',
  message_chunk: 'text',
  thought_chunk: 'text',
} as const satisfies Partial<Record<SessionEvent['type'], string>>;

const bulkByType = new Map<string, string>(Object.entries(BULK_OF_EVENT));
export const bulkOf = (type: string): string | undefined => bulkByType.get(type);

type BulkOf<Type> = Type extends keyof typeof BULK_OF_EVENT ? (typeof BULK_OF_EVENT)[Type] : never;
type Unstamped<Event> = Event extends SessionEvent
  ? Omit<Event, 'id' | 'at' | BulkOf<Event['type']>> & { [Field in BulkOf<Event['type']>]?: unknown }
  : never;
/** An event before it has its id. Its large member may already be a payload. */
export type NewEvent = Unstamped<SessionEvent>;

export interface StoredEvent extends Packed {
  readonly id: number;
}

/** One open stream of a session's log. */
export interface Reader {
  /** The last event that it has taken. */
  readonly cursor: number;
  /** An event of this size has been committed. */
  wake(bytes: number): void;
  /** There will be no more. `last` is not in the store, which has just forgotten the session. */
  finish(last?: StoredEvent): void;
}

const headRow = z.object({ base: z.number(), last: z.number(), trimmed: z.number(), bytes: z.number() });
const sizeRow = z.object({ id: z.number(), bytes: z.number() });
const eventRow = packedRow.extend({ id: z.number() });

type Head = z.output<typeof headRow>;

const HEAD =
  'SELECT base_event_id AS base, last_event_id AS last, trimmed_to AS trimmed, log_bytes AS bytes FROM sessions WHERE id = ?';
const PAGE_BYTES = 256 * 1024;
/** Trimming takes a little more than it must, so that it is not needed again at the next event. */
const KEPT_SHARE = 0.9;

/** The numbered events of every session. Replay and live delivery are one thing: reading past a cursor. */
export class EventLog {
  readonly #readers = new Map<string, Set<Reader>>();

  constructor(
    private readonly db: Database,
    private readonly writer: Writer,
    private readonly payloads: Payloads,
    private readonly clock: Clock,
    private readonly limits: SessionLimits,
  ) {}

  /** Where a session's log stands. Ids up to `base` belong to an earlier session of the same id. */
  head(sessionId: string): Head {
    return this.db.get(headRow, HEAD, sessionId) ?? notFound('session', sessionId);
  }

  /** 0 if the session has just been deleted. */
  lastId(sessionId: string): number {
    return this.db.get(headRow, HEAD, sessionId)?.last ?? 0;
  }

  /** For use within a write. The id is given here, so one that is rolled back leaves no hole. */
  append(sessionId: string, { type, ...rest }: NewEvent): StoredEvent {
    const head = this.head(sessionId);
    const id = head.last + 1;
    const { data, payload } = this.payloads.pack({ type, id, at: this.clock.now(), ...rest }, bulkOf(type));
    const bytes =
      Buffer.byteLength(data) + (payload === null ? 0 : this.payloads.get(payload).head.json_bytes);
    this.db.run('INSERT INTO events VALUES (?, ?, ?, ?, ?)', sessionId, id, bytes, data, payload);
    this.db.run(
      'UPDATE sessions SET last_event_id = ?, log_bytes = ? WHERE id = ?',
      id,
      head.bytes + bytes,
      sessionId,
    );
    const isOver = this.#isOver({ ...head, last: id, bytes: head.bytes + bytes }, 1);
    this.writer.afterCommit(() => {
      for (const reader of this.#readers.get(sessionId) ?? []) reader.wake(bytes);
      // In a later transaction, so that readers who keep up see every event.
      if (isOver) void this.writer.record(() => this.#trim(sessionId));
    });
    return { id, data, payload };
  }

  /** For use within the write that deletes the session. Returns the id of its last event. */
  exit(sessionId: string): number {
    const id = this.head(sessionId).last + 1;
    const last = { id, data: encode({ type: 'session_exited', id, at: this.clock.now() }), payload: null };
    this.writer.afterCommit(() => {
      for (const reader of [...(this.#readers.get(sessionId) ?? [])]) reader.finish(last);
    });
    return id;
  }

  /** Drops a request that trimming spared, now that it waits no longer. */
  unpin(sessionId: string, id: number): void {
    if (id <= this.head(sessionId).trimmed)
      this.db.run('DELETE FROM events WHERE session_id = ? AND id = ?', sessionId, id);
  }

  /** Drops the events up to and including this one, except requests that still wait. */
  trimThrough(sessionId: string, id: number): void {
    const { trimmed } = this.head(sessionId);
    if (id <= trimmed) return;
    const range = 'session_id = ? AND id > ? AND id <= ?';
    const waiting =
      'SELECT 1 FROM prompts WHERE prompts.session_id = events.session_id AND event_id = events.id AND resolution IS NULL';
    const bytes = this.db.number(`SELECT total(bytes) FROM events WHERE ${range}`, sessionId, trimmed, id);
    this.db.run(`DELETE FROM events WHERE ${range} AND NOT EXISTS (${waiting})`, sessionId, trimmed, id);
    this.db.run(
      'UPDATE sessions SET trimmed_to = ?, log_bytes = log_bytes - ? WHERE id = ?',
      id,
      bytes,
      sessionId,
    );
  }

  /** The next events after `cursor`: some, if there are any. */
  page(sessionId: string, cursor: number): StoredEvent[] {
    let [last, total] = [cursor, 0];
    for (const { id, bytes } of this.#sizes(sessionId, cursor)) {
      if (total >= PAGE_BYTES) break;
      [last, total] = [id, total + bytes];
    }
    if (last === cursor) return [];
    const sql =
      'SELECT id, data, payload FROM events WHERE session_id = ? AND id > ? AND id <= ? ORDER BY id';
    return this.db.all(eventRow, sql, sessionId, cursor, last);
  }

  subscribe(sessionId: string, reader: Reader): () => void {
    return joinGroup(this.#readers, sessionId, reader);
  }

  /** Whether an open stream has yet to take this event. */
  isAwaited(sessionId: string, id: number): boolean {
    return [...(this.#readers.get(sessionId) ?? [])].some(({ cursor }) => cursor < id);
  }

  finishReaders(): void {
    for (const reader of [...this.#readers.values()].flatMap((readers) => [...readers])) reader.finish();
  }

  #sizes(sessionId: string, after: number) {
    const sql = 'SELECT id, bytes FROM events WHERE session_id = ? AND id > ? ORDER BY id LIMIT 256';
    return this.db.all(sizeRow, sql, sessionId, after);
  }

  #isOver({ last, trimmed, bytes }: Head, share: number): boolean {
    const { maxLogEvents, maxLogBytes } = this.limits;
    return last - trimmed > 1 && (last - trimmed > maxLogEvents * share || bytes > maxLogBytes * share);
  }

  #trim(sessionId: string): void {
    const head = this.db.get(headRow, HEAD, sessionId);
    if (!head || !this.#isOver(head, 1)) return;
    for (let sizes = this.#sizes(sessionId, head.trimmed); this.#isOver(head, KEPT_SHARE); ) {
      const oldest = sizes.shift();
      if (!oldest) break;
      head.trimmed = oldest.id;
      head.bytes -= oldest.bytes;
      if (sizes.length === 0) sizes = this.#sizes(sessionId, head.trimmed);
    }
    this.trimThrough(sessionId, head.trimmed);
  }
}
