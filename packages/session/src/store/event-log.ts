import * as z from 'zod';
import type { SessionEvent } from '#contract';
import { type Clock, joinGroup } from '#protocol';
import type { SessionLimits } from '../limits.js';
import { notFound } from '../refusal.js';
import type { Batch } from './batch.js';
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
  /** These events, of this size, have just been committed. They may be used only within this call. */
  wake(events: readonly StoredEvent[], bytes: number): void;
  /** There will be no more. `last` is not in the store, which has just forgotten the session. */
  finish(last?: StoredEvent): void;
}

const headRow = z.object({ base: z.number(), last: z.number(), trimmed: z.number(), bytes: z.number() });
const sizeRow = z.object({ id: z.number(), bytes: z.number() });
const eventRow = packedRow.extend({ id: z.number() });

type Head = z.output<typeof headRow>;

/** An event that is being written, and where its log stands with it. */
interface Appended extends StoredEvent {
  readonly sessionId: string;
  readonly bytes: number;
  readonly head: Head;
}

const HEAD =
  'SELECT base_event_id AS base, last_event_id AS last, trimmed_to AS trimmed, log_bytes AS bytes FROM sessions WHERE id = ?';
export const PAGE_BYTES = 256 * 1024;
/** Trimming takes a little more than it must, so that it is not needed again at the next event. */
const KEPT_SHARE = 0.9;

/** The numbered events of every session. Replay and live delivery are one thing: reading past a cursor. */
export class EventLog {
  readonly #readers = new Map<string, Set<Reader>>();
  readonly #appended: Batch<Appended>;

  constructor(
    private readonly db: Database,
    private readonly writer: Writer,
    private readonly payloads: Payloads,
    private readonly clock: Clock,
    private readonly limits: SessionLimits,
  ) {
    this.#appended = db.batch({
      sql: (rows) => `INSERT INTO events ${rows}`,
      row: ({ sessionId, id, bytes, data, payload }) => [sessionId, id, bytes, data, payload],
      after: (events) => this.#advance(events),
    });
  }

  /** Where a session's log stands. Ids up to `base` belong to an earlier session of the same id. */
  head(sessionId: string): Head {
    return this.db.get(headRow, HEAD, sessionId) ?? notFound('session', sessionId);
  }

  /** 0 if the session has just been deleted. */
  lastId(sessionId: string): number {
    return this.db.get(headRow, HEAD, sessionId)?.last ?? 0;
  }

  /** For use within a write. The id is given here, so one that is rolled back leaves no hole. */
  append(sessionId: string, event: NewEvent): StoredEvent {
    const { type } = event;
    const before =
      this.#appended.find((one) => one.sessionId === sessionId)?.head ??
      this.db.peek(headRow, HEAD, sessionId) ??
      notFound('session', sessionId);
    const id = before.last + 1;
    const stamped = Object.assign({ type, id, at: this.clock.now() }, event);
    const { data, payload } = this.payloads.pack(stamped, bulkOf(type));
    const bytes =
      Buffer.byteLength(data) + (payload === null ? 0 : this.payloads.get(payload).head.json_bytes);
    const head = { base: before.base, last: id, trimmed: before.trimmed, bytes: before.bytes + bytes };
    this.#appended.add({ sessionId, id, bytes, data, payload, head });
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

  /** Moves the head of each log past these events, and has its readers told. */
  #advance(appended: readonly Appended[]): void {
    const logs = new Map<string, { events: Appended[]; bytes: number; head: Head }>();
    for (const event of appended) {
      const log = logs.get(event.sessionId) ?? { events: [], bytes: 0, head: event.head };
      log.events.push(event);
      log.bytes += event.bytes;
      log.head = event.head;
      logs.set(event.sessionId, log);
    }
    for (const [sessionId, { events, bytes, head }] of logs) {
      const sql = 'UPDATE sessions SET last_event_id = ?, log_bytes = ? WHERE id = ?';
      this.db.run(sql, head.last, head.bytes, sessionId);
      this.writer.afterCommit(() => {
        for (const reader of this.#readers.get(sessionId) ?? []) reader.wake(events, bytes);
        // In a later transaction, so that readers who keep up see every event.
        if (this.#isOver(head, 1)) void this.writer.record(() => this.#trim(sessionId));
      });
    }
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
    // The bound on their number needs no sizes to be read one by one.
    const byCount = head.last - Math.max(1, Math.floor(this.limits.maxLogEvents * KEPT_SHARE));
    this.trimThrough(sessionId, byCount);
    Object.assign(head, this.head(sessionId));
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
