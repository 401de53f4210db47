import * as z from 'zod';
import type { AuditEntry, AuditQuery } from '#protocol';
import type { SessionLimits } from '../limits.js';
import {
  auditRow,
  entryAfter,
  entryOfRow,
  type NewEntry,
  outcomeAfter,
  type Stop,
  undecidedRow,
} from './audit-rows.js';
import type { Batch } from './batch.js';
import { type Database, encode } from './database.js';
import type { Payloads } from './values/payloads.js';
import type { Writer } from './writer.js';

const DROPS_PER_STEP = 100;
const ONE = 'WHERE invocation_id = ?';
const [PROVIDER, TOOL] = ["(record ->> 'provider')", "(record ->> 'tool')"];
const PERSON = "? IN (record ->> 'caller', record ->> 'approver')";

const CONDITIONS: Record<Exclude<keyof AuditQuery, 'limit'>, string> = {
  sessionId: 'session_id = ?',
  callId: "record ->> 'callId' = ?",
  caller: "record ->> 'caller' = ?",
  approver: "record ->> 'approver' = ?",
  person: PERSON,
  provider: `${PROVIDER} = ?`,
  tool: `? IN (${TOOL}, ${PROVIDER} || '/' || ${TOOL}, ${PROVIDER} || '__' || ${TOOL})`,
  decision: "record ->> 'decision' = ?",
  by: "record ->> 'by' = ?",
  since: "record ->> 'at' >= ?",
  until: "record ->> 'at' <= ?",
  before: 'id < ?',
  after: 'id > ?',
};

/** What an entry has of its call: the two columns of its arguments, and its position. */
type Attached = readonly [args: string | null, payload: number | null, position: number | null];

const NOTHING: Attached = [null, null, null];

const withoutArgs = (entry: NewEntry) => encode({ ...entry, args: undefined });
/** A revocation is of no call. */
const callOf = (entry: NewEntry) => (entry.revoked === undefined ? entry.invocationId : null);

const idRow = z.object({ invocation_id: z.string() }).transform((row) => row.invocation_id);

/**
 * The audit trail. An entry and its call's arguments may be written in either order, since large arguments take
 * time and a decision must not wait for them. The methods that write must be called through the writer.
 */
export class AuditTable {
  /** Called after each commit that has changed the trail. */
  onChange = () => {};
  readonly #opened: Batch<{ readonly entry: NewEntry; readonly attached: Attached }>;
  /** One whose opening was withdrawn brings what is attached to it. */
  readonly #recorded: Batch<{ readonly entry: NewEntry; readonly attached: Attached | undefined }>;
  readonly #unexpected: Batch<string>;
  readonly #settled: Batch<{ readonly invocationId: string; readonly outcome: AuditEntry['outcome'] }>;

  constructor(
    private readonly db: Database,
    private readonly writer: Writer,
    private readonly payloads: Payloads,
    private readonly limits: SessionLimits,
  ) {
    this.#opened = db.batch({
      sql: (rows) => `INSERT INTO undecided (invocation_id, record, args, args_payload, position)
        SELECT * FROM (${rows}) WHERE NOT EXISTS (SELECT 1 FROM audit WHERE invocation_id = column1)
        ON CONFLICT DO UPDATE SET args = excluded.args, args_payload = excluded.args_payload, position = excluded.position`,
      row: ({ entry, attached }) => [entry.invocationId, withoutArgs(entry), ...attached],
      after: (calls, { changes }) => {
        if (changes === calls.length) return;
        for (const { entry, attached } of calls) this.#attachTo('audit', entry.invocationId, attached);
        this.#changed();
      },
    });
    this.#recorded = db.batch({
      sql: (
        rows,
      ) => `INSERT INTO audit (session_id, record, invocation_id, is_open, args, args_payload, position)
        SELECT column1, column2, column3, column3 NOT NULL,
          coalesce(column4, args), coalesce(column5, args_payload), coalesce(column6, position)
        FROM (${rows}) LEFT JOIN undecided ON invocation_id = column3`,
      row: ({ entry, attached = NOTHING }) => [
        entry.sessionId ?? null,
        withoutArgs(entry),
        callOf(entry),
        ...attached,
      ],
      after: (_, { rowId }) => {
        db.run('DELETE FROM audit WHERE id <= ?', rowId - limits.maxAuditEntries);
        this.#changed();
      },
    });
    this.#unexpected = db.batch({
      sql: (rows) => `DELETE FROM undecided WHERE invocation_id IN (${rows})`,
      row: (invocationId) => [invocationId],
    });
    this.#settled = db.batch({
      sql: (rows) => `UPDATE OR FAIL audit SET record = json_patch(record, column2), is_open = 0,
        bytes = coalesce((SELECT bytes FROM payloads WHERE id = args_payload), 0)
        FROM (${rows}) WHERE invocation_id = column1 AND is_open`,
      row: ({ invocationId, outcome }) => [invocationId, encode({ outcome })],
      after: (calls, { changes }) => {
        if (changes < calls.length) for (const { invocationId } of calls) this.stopExpecting(invocationId);
        if (changes === 0) return;
        this.#dropArgs();
        this.#changed();
      },
    });
  }

  /** With `seenBy`, only among the entries of that person. Large `args` are deferred. */
  search({ limit, ...query }: AuditQuery & { readonly limit: number }, seenBy?: string): AuditEntry[] {
    const given = new Map(Object.entries(query));
    const terms = [
      ...Object.entries(CONDITIONS).map(([name, sql]) => ({ sql, value: given.get(name) })),
      { sql: PERSON, value: seenBy },
    ].flatMap(({ sql, value }) => (value === undefined ? [] : { sql, value }));
    const where = ['true', ...terms.map(({ sql }) => sql)].join(' AND ');
    const sql = `SELECT * FROM audit WHERE ${where} ORDER BY id ${query.after === undefined ? 'DESC' : 'ASC'} LIMIT ?`;
    const most = Math.min(Math.ceil(limit), Number.MAX_SAFE_INTEGER);
    return this.db
      .all(auditRow, sql, ...terms.map(({ value }) => value), most)
      .map((row) => entryOfRow(row, this.payloads));
  }

  has(invocationId: string): boolean {
    return this.db.number(`SELECT 1 FROM audit ${ONE}`, invocationId) === 1;
  }

  /** Without its arguments. */
  entryOf(invocationId: string): NewEntry | undefined {
    return this.db.get(auditRow, `SELECT * FROM audit ${ONE}`, invocationId)?.record;
  }

  /** Keeps the entry that a call is to have if the host stops before it is decided. */
  expect({ args: _, ...entry }: NewEntry): void {
    const { invocationId } = entry;
    if (this.has(invocationId)) return;
    const sql =
      'INSERT INTO undecided (invocation_id, record) VALUES (?, ?) ON CONFLICT DO UPDATE SET record = excluded.record';
    this.db.run(sql, invocationId, encode(entry));
  }

  stopExpecting(invocationId: string): void {
    this.#unexpected.add(invocationId);
  }

  /** `expect` and then `attach`, for a call that a session has just stored. It may already be expected, or decided. */
  open(entry: NewEntry, args: unknown, position: number): void {
    this.#opened.add({ entry, attached: this.#attached(args, position) });
  }

  /** `args` is small, a payload, or undefined if they could not be stored. `position` is its call's, in a session. */
  attach(invocationId: string, args: unknown, position: number | null): void {
    const attached = this.#attached(args, position);
    if (this.#attachTo('undecided', invocationId, attached)) return;
    if (this.#attachTo('audit', invocationId, attached)) this.#changed();
  }

  record(entry: NewEntry): void {
    const invocationId = callOf(entry);
    const opened = this.#opened.withdraw((one) => one.entry.invocationId === invocationId);
    this.#recorded.add({ entry, attached: opened?.attached });
    // Even one whose opening was withdrawn may have been expected, since that does not wait behind a large value.
    if (invocationId !== null) this.stopExpecting(invocationId);
  }

  /** For a call that was judged again after a restart. It has one entry, which changes only for what is news. */
  recordAgain(entry: NewEntry): void {
    const first = this.entryOf(entry.invocationId);
    const { args: _, ...next } = entry;
    if (!first) this.record(entry);
    else if (
      next.decision === first.decision ? next.by === 'person' && first.by !== 'person' : next.by !== 'nobody'
    ) {
      this.db.run(`UPDATE audit SET record = ? ${ONE}`, encode(next), entry.invocationId);
      this.#changed();
    }
  }

  /** Adds fields to a call's entry, if it has one. */
  amend(invocationId: string, fields: Partial<NewEntry>): void {
    const sql = `UPDATE audit SET record = json_patch(record, ?) ${ONE}`;
    if (this.db.run(sql, encode(fields), invocationId).changes > 0) this.#changed();
  }

  /** For a call that has ended. From here on its large arguments count toward `maxAuditBytes`. */
  settle(invocationId: string, outcome: AuditEntry['outcome']): void {
    this.#settled.add({ invocationId, outcome });
  }

  /** The calls whose entries lack a decision or an outcome. */
  unsettled(): string[] {
    return [
      ...this.db.all(idRow, 'SELECT invocation_id FROM audit WHERE is_open'),
      ...this.db.all(idRow, 'SELECT invocation_id FROM undecided ORDER BY rowid'),
    ];
  }

  /** Completes the entry of a call that this store will hear no more of. */
  cutOff(invocationId: string, stop: Stop): void {
    const { db } = this;
    const undecided = db.get(undecidedRow, `SELECT * FROM undecided ${ONE}`, invocationId);
    if (undecided) this.record(entryAfter(stop, undecided, db));
    const row = db.get(auditRow, `SELECT * FROM audit ${ONE}`, invocationId);
    if (row) this.settle(invocationId, outcomeAfter(stop, row, db));
  }

  /** Drops the oldest large arguments that are past the bound, a few at a time. The newest stay, whatever their size. */
  #dropArgs(): void {
    const { db, writer } = this;
    const oldest = `UPDATE audit SET args_payload = NULL, bytes = 0
      WHERE id = (SELECT min(id) FROM audit WHERE bytes > 0) AND id < (SELECT max(id) FROM audit WHERE bytes > 0)`;
    for (let count = 0; count < DROPS_PER_STEP; count++)
      if (db.number('SELECT bytes FROM audit_total') <= this.limits.maxAuditBytes || !db.run(oldest).changes)
        return;
    const more = () => {
      this.#dropArgs();
      this.#changed();
    };
    writer.afterCommit(() => void writer.record(more));
  }

  #attached(args: unknown, position: number | null): Attached {
    return args === undefined ? [null, null, position] : [...this.payloads.columnsOf(args), position];
  }

  #attachTo(table: 'undecided' | 'audit', invocationId: string, attached: Attached): boolean {
    const sql = `UPDATE ${table} SET args = ?, args_payload = ?, position = ? ${ONE}`;
    return this.db.run(sql, ...attached, invocationId).changes > 0;
  }

  #changed(): void {
    this.writer.afterCommit(this.onChange);
  }
}
