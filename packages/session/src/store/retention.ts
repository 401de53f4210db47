import * as z from 'zod';
import type { CancelTimer, Clock } from '#protocol';
import type { Retain } from '../limits.js';
import type { CallTable } from './call-table.js';
import type { Database } from './database.js';
import type { EventLog } from './event-log.js';
import type { PromptTable } from './prompt-table.js';
import { STEP_BYTES, type Writer } from './writer.js';

const DAY_MS = 86_400_000;
/** A timer stops while the machine sleeps, so a long wait is made of short ones. */
const LONGEST_WAIT_MS = 3_600_000;
const RETRY_MS = 1_000;
const CALLS_PER_STEP = 100;
/** A call that an open stream has yet to deliver may stay this long, while the store is no further than this over. */
const GRACE = { ms: 10_000, bytes: 64 * 1024 * 1024, reviewMs: 250 };

const oldestRow = z.object({
  place: z.number(),
  endedAt: z.number(),
  eventId: z.number(),
  bytes: z.number(),
  sessionId: z.string(),
  callId: z.string(),
  total: z.number(),
  newest: z.number(),
});
const OLDEST = `SELECT place, ended_at AS endedAt, event_id AS eventId, bytes, session_id AS sessionId, call_id AS callId,
  (SELECT bytes FROM retained_total) AS total, (SELECT max(place) FROM retained) AS newest
  FROM retained CROSS JOIN calls USING (position) ORDER BY place LIMIT 1`;

type Oldest = z.output<typeof oldestRow>;

interface Tables {
  readonly db: Database;
  readonly writer: Writer;
  readonly log: EventLog;
  readonly calls: CallTable;
  readonly prompts: PromptTable;
}

/** Drops the arguments and results of old calls, with every event and prompt that holds a copy. */
export class Retention {
  #dropping = false;
  #timer: { readonly dueAt: number; readonly cancel: CancelTimer } | undefined;

  constructor(
    private readonly store: Tables,
    private readonly retain: Retain,
    private readonly clock: Clock,
  ) {
    store.writer.onCommit(() => this.#review());
  }

  /** Call once the writer has closed. */
  close(): void {
    this.#timer?.cancel();
  }

  /** How long until the oldest call must go, or must be looked at again. Size alone never takes the newest. */
  #msLeft({ place, endedAt, eventId, sessionId, total, newest }: Oldest): number {
    const { days = Infinity, bytes = Infinity } = this.retain;
    const age = this.clock.now() - endedAt;
    const left = total > bytes && place !== newest ? 0 : days * DAY_MS - age;
    if (left > 0 || age >= GRACE.ms || total > bytes + GRACE.bytes) return left;
    return this.store.log.isAwaited(sessionId, eventId) ? GRACE.reviewMs : 0;
  }

  #review(): void {
    const { db, writer } = this.store;
    const oldest = this.#dropping || writer.closed ? undefined : db.get(oldestRow, OLDEST);
    const ms = oldest ? this.#msLeft(oldest) : Infinity;
    if (ms <= 0) this.#dropSoon();
    else if (ms !== Infinity) this.#reviewIn(Math.min(ms, LONGEST_WAIT_MS));
  }

  #reviewIn(ms: number): void {
    const dueAt = this.clock.now() + ms;
    if (this.#timer && this.#timer.dueAt <= dueAt) return;
    const fire = () => {
      this.#timer = undefined;
      this.#review();
    };
    this.#timer?.cancel();
    this.#timer = { dueAt, cancel: this.clock.scheduleTimeout(fire, ms, { purpose: 'idle' }) };
  }

  /** In a later transaction than the call's end, so that those who wait for it get its result. */
  #dropSoon(): void {
    const { writer } = this.store;
    const done = () => {
      this.#dropping = false;
    };
    this.#dropping = true;
    writer
      .request(() => {
        this.#dropSome();
        writer.afterCommit(done);
      })
      .catch(() => {
        done();
        // An idle store may have no later commit to set off a review.
        if (!writer.closed) this.#reviewIn(RETRY_MS);
      });
  }

  #dropSome(): void {
    const { db, log, calls, prompts } = this.store;
    for (let [count, bytes] = [0, 0]; count < CALLS_PER_STEP && bytes < 2 * STEP_BYTES; count++) {
      const oldest = db.get(oldestRow, OLDEST);
      if (!oldest || this.#msLeft(oldest) > 0) return;
      const { sessionId, callId } = oldest;
      calls.drop(sessionId, callId);
      prompts.dropOfCall(sessionId, callId);
      log.trimThrough(sessionId, oldest.eventId);
      db.run('DELETE FROM retained WHERE place = ?', oldest.place);
      bytes += oldest.bytes;
    }
  }
}
