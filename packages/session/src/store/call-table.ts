import * as z from 'zod';
import { type CallSummary, callSummarySchema } from '#contract';
import { resultSchema, type ToolResult } from '#protocol';
import { type Database, decode, encode, json } from './database.js';
import type { Parameter } from './driver.js';
import type { EventLog } from './event-log.js';
import { digestOfArgs, type KnownArgs } from './same-args.js';
import type { Kept } from './values/deferred.js';
import type { Payloads } from './values/payloads.js';

/** A call as the store has it. */
export type StoredCall = Omit<CallSummary, 'reconciled'> &
  WithResult & {
    readonly args: unknown;
    readonly reconciled?: Reconciled & WithResult;
  };

type WithResult = { readonly result?: Kept<ToolResult> };
type Reconciled = NonNullable<CallSummary['reconciled']>;

export type Identity = { readonly summary: CallSummary; readonly secretPlaces?: string } & KnownArgs;

/** What is known of a call when it is first stored. */
interface Opening {
  readonly summary: CallSummary;
  /** The tool, as its `call_started` event names it. */
  readonly name: string;
  readonly invocationId: string;
  readonly credential: string | undefined;
  readonly admitted: boolean;
  readonly secretPlaces: string | undefined;
}

const columns = { position: z.number(), record: json(callSummarySchema) };
const summaryRow = z
  .object(columns)
  .transform(({ position, record }): CallSummary => ({ ...record, position }));
const runningRow = z
  .object({ ...columns, admitted: z.number() })
  .transform(({ position, record, admitted }) => ({
    call: { ...record, position },
    admitted: admitted === 1,
  }));
const [text, id] = [z.string().nullable(), z.number().nullable()];
const callRow = z.object({
  ...columns,
  args: text,
  args_payload: id,
  args_digest: text,
  result: text,
  result_payload: id,
  secret_places: text,
});

/** How the id of a call begins if its client asked for it as a task. The index `listed_tasks` has the same. */
export const LISTED_TASK = 'task-';

const WHOLE =
  'SELECT position, record, args, args_payload, args_digest, result, result_payload, secret_places FROM calls';
const ONE = 'WHERE session_id = ? AND call_id = ?';
const sizeOf = (column: string) =>
  `coalesce(octet_length(${column}), (SELECT bytes FROM payloads WHERE id = ${column}_payload), 0)`;
/** What a row of `calls` counts toward `retain.bytes`. */
export const RETAINED_BYTES = `${sizeOf('args')} + ${sizeOf('result')}`;

type Row = Parameter[];

const asGiven = (row: Row) => row;

/** The writes that every call makes, in its order. After the first, a row begins with the call's position. */
const batchesOf = (db: Database) => ({
  start: db.batch({
    sql: (rows) => `INSERT INTO calls
      (session_id, call_id, position, turn_id, admitted, record, invocation_id, credential, secret_places, args, args_payload, owner)
      SELECT *, (SELECT record ->> 'owner' FROM sessions WHERE id = column1) FROM (${rows})`,
    row: asGiven,
  }),
  admit: db.batch({
    sql: (rows) => `UPDATE OR FAIL calls SET admitted = 1, record = column2, holder = column3
      FROM (${rows}) WHERE position = column1`,
    row: asGiven,
    isCounted: true,
  }),
  end: db.batch({
    sql: (rows) => `UPDATE OR FAIL calls
      SET ended = 1, in_doubt = column2, record = column3, result = column4, result_payload = column5
      FROM (${rows}) WHERE position = column1 AND NOT ended`,
    row: asGiven,
    isCounted: true,
  }),
  retain: db.batch({
    sql: (rows) => `INSERT INTO retained SELECT NULL, position, column2, column3, ${RETAINED_BYTES}
      FROM (${rows}) CROSS JOIN calls ON position = column1`,
    row: asGiven,
  }),
});

/** Every call of every session. Its row stays until the session is deleted, so that its id can never start another. */
export class CallTable {
  #lastPosition: number | undefined;
  readonly #batches: ReturnType<typeof batchesOf>;

  constructor(
    private readonly db: Database,
    private readonly payloads: Payloads,
    private readonly log: EventLog,
  ) {
    this.#batches = batchesOf(db);
  }

  has(sessionId: string, callId: string): boolean {
    return this.db.number(`SELECT 1 FROM calls ${ONE}`, sessionId, callId) === 1;
  }

  get(sessionId: string, callId: string): StoredCall | undefined {
    const row = this.db.get(callRow, `${WHOLE} ${ONE}`, sessionId, callId);
    return row && this.#callOf(row);
  }

  /** What a repeat of this id must match. */
  identityOf(sessionId: string, callId: string): Identity | undefined {
    const row = this.db.get(callRow, `${WHOLE} ${ONE}`, sessionId, callId);
    if (!row) return undefined;
    const { record: summary, args_digest: digest } = row;
    const secretPlaces = row.secret_places ?? undefined;
    if (digest !== null) return { summary, secretPlaces, digest };
    return {
      summary,
      secretPlaces,
      args: row.args_payload === null ? decode(row.args ?? 'null') : this.payloads.get(row.args_payload),
    };
  }

  ofTurn(sessionId: string, turnId: string): StoredCall[] {
    const sql = `${WHOLE} WHERE session_id = ? AND turn_id = ? ORDER BY position`;
    return this.db.all(callRow, sql, sessionId, turnId).map((row) => this.#callOf(row));
  }

  /** Newest first: those in the sessions of `owner`, or all. */
  summaries(before: number, limit: number, owner: string | undefined): CallSummary[] {
    const page = 'position < ? ORDER BY position DESC LIMIT ?';
    if (owner === undefined)
      return this.db.all(summaryRow, `SELECT position, record FROM calls WHERE ${page}`, before, limit);
    const sql = `SELECT position, record FROM calls INDEXED BY calls_by_owner WHERE owner = ? AND ${page}`;
    return this.db.all(summaryRow, sql, owner, before, limit);
  }

  /** Newest first: those that `caller` asked for, in the sessions of `owner`. */
  tasks(caller: string, owner: string | undefined, before: number, limit: number): CallSummary[] {
    const sql = `SELECT position, record FROM calls INDEXED BY listed_tasks WHERE call_id GLOB '${LISTED_TASK}*'
      AND owner IS ? AND record ->> 'caller' = ? AND record ->> '$.error.code' IS NOT 'unknown_tool'
      AND position < ? ORDER BY position DESC LIMIT ?`;
    return this.db.all(summaryRow, sql, owner ?? null, caller, before, limit);
  }

  /** Oldest first, less those whose positions are in `except`. */
  running(sessionId: string, except: readonly number[] = []): { call: CallSummary; admitted: boolean }[] {
    const sql = `SELECT position, record, admitted FROM calls INDEXED BY running_calls
      WHERE session_id = ? AND NOT ended AND position NOT IN (SELECT value FROM json_each(?)) ORDER BY position`;
    return this.db.all(runningRow, sql, sessionId, JSON.stringify(except));
  }

  invocationIdAt(position: number): string | undefined {
    const sql = 'SELECT invocation_id AS id FROM calls WHERE position = ?';
    return this.db.all(z.object({ id: z.string().nullable() }), sql, position)[0]?.id ?? undefined;
  }

  /** Calls that are not stored take theirs from here too, so that one order holds them all. */
  nextPosition(): number {
    this.#lastPosition ??= this.db.number("SELECT seq FROM sqlite_sequence WHERE name = 'calls'");
    return ++this.#lastPosition;
  }

  /** Returns its position. `args` is small, or a payload. */
  start({ summary, name, invocationId, credential, admitted, secretPlaces }: Opening, args: unknown): number {
    const { sessionId, callId, turnId } = summary;
    const position = this.nextPosition();
    this.#batches.start.add([
      sessionId,
      callId,
      position,
      turnId ?? null,
      Number(admitted),
      encode(summary),
      invocationId,
      credential ?? null,
      secretPlaces ?? null,
      ...this.payloads.columnsOf(args),
    ]);
    this.log.append(sessionId, { type: 'call_started', callId, turnId, tool: name, args });
    return position;
  }

  admit(position: number, call: CallSummary, holder: string | undefined): void {
    if (!this.#batches.admit.add([position, encode(call), holder ?? null]))
      throw new Error('the call is not in the store');
  }

  /** Brings one member of a running call's record up to date. */
  note(call: CallSummary, member: 'phases' | 'progress'): void {
    const sql = `UPDATE calls SET record = json_set(record, '$.${member}', json(?)) ${ONE} AND NOT ended`;
    this.db.run(sql, encode(call[member]), call.sessionId, call.callId);
  }

  /** For a call that is left for the next life. An admission that was stored and never sent can be taken back. */
  park(call: CallSummary, admitted: boolean): void {
    const sql = `UPDATE calls SET admitted = min(admitted, ?), record = ? ${ONE} AND NOT ended`;
    this.db.run(sql, Number(admitted), encode(call), call.sessionId, call.callId);
  }

  /** `result` is small, a payload, or undefined for a call that failed. */
  end(call: CallSummary & { readonly endedAt: number }, result?: unknown): void {
    const { sessionId, callId, turnId, position, error, endedAt } = call;
    const stored = result === undefined ? [null, null] : this.payloads.columnsOf(result);
    const inDoubt = Number(error?.code === 'outcome_unknown');
    if (!this.#batches.end.add([position, inDoubt, encode(call), ...stored])) return;
    const event = this.log.append(sessionId, { type: 'call_ended', callId, turnId, result, error });
    this.#batches.retain.add([position, endedAt, event.id]);
  }

  /** The call of this id whose outcome is unknown. With `holder`, only if that instance was given it. */
  inDoubt(invocationId: string, holder?: string): CallSummary | undefined {
    const sql = `SELECT position, record FROM calls INDEXED BY calls_in_doubt
      WHERE in_doubt AND invocation_id = ? AND (? IS NULL OR holder = ?)`;
    return this.db.get(summaryRow, sql, invocationId, holder ?? null, holder ?? null);
  }

  /** `result` is small, a payload, or undefined. It is retained afresh, unless the call has been dropped. */
  reconcile(first: CallSummary, reconciled: Reconciled, result: unknown): CallSummary {
    const { sessionId, callId, turnId, position, dropped } = first;
    const call = { ...first, reconciled };
    const stored = result === undefined || dropped ? [null, null] : this.payloads.columnsOf(result);
    const sql = `UPDATE calls SET in_doubt = 0, record = ?, result = ?, result_payload = ? ${ONE}`;
    this.db.run(sql, encode(call), ...stored, sessionId, callId);
    const { at, ran, error } = reconciled;
    const event = this.log.append(sessionId, { type: 'call_reconciled', callId, turnId, ran, result, error });
    this.db.run('DELETE FROM retained WHERE position = ?', position);
    this.#batches.retain.add([position, at, event.id]);
    return call;
  }

  /** Forgets the arguments and result of a call that has ended. */
  drop(sessionId: string, callId: string): void {
    const call = this.identityOf(sessionId, callId);
    if (!call || 'digest' in call) return;
    const gone = 'args = NULL, args_payload = NULL, result = NULL, result_payload = NULL';
    const record = encode({ ...call.summary, dropped: true });
    this.db.run(
      `UPDATE calls SET record = ?, args_digest = ?, ${gone} ${ONE}`,
      record,
      digestOfArgs(call.args),
      sessionId,
      callId,
    );
  }

  #callOf(row: z.output<typeof callRow>): StoredCall {
    const { reconciled } = row.record;
    const result = this.payloads.read(resultSchema, row.result, row.result_payload);
    return {
      ...row.record,
      position: row.position,
      args: this.payloads.read(z.unknown(), row.args, row.args_payload) ?? null,
      ...(reconciled ? { reconciled: { ...reconciled, result } } : { result }),
    };
  }
}
