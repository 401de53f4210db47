import * as z from 'zod';
import { type CallRecord, type CallSummary, callSummarySchema } from '#contract';
import { resultSchema, type ToolResult } from '#protocol';
import { type Database, encode, json } from './database.js';
import type { EventLog } from './event-log.js';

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
const callRow = z
  .object({ ...columns, args: json(z.unknown()), result: json(resultSchema).nullable() })
  .transform(
    ({ position, record, args, result }): CallRecord => ({
      ...record,
      position,
      args,
      result: result ?? undefined,
    }),
  );

const WHOLE = 'SELECT position, record, args, result FROM calls';

/** Every call of every session, kept until the session is deleted, so that its id can never start another. */
export class CallTable {
  constructor(
    private readonly db: Database,
    private readonly log: EventLog,
  ) {}

  get(sessionId: string, callId: string): CallRecord | undefined {
    return this.db.get(callRow, `${WHOLE} WHERE session_id = ? AND call_id = ?`, sessionId, callId);
  }

  ofTurn(sessionId: string, turnId: string): CallRecord[] {
    return this.db.all(
      callRow,
      `${WHOLE} WHERE session_id = ? AND turn_id = ? ORDER BY position`,
      sessionId,
      turnId,
    );
  }

  /** Newest first. */
  summaries(before: number, limit: number): CallSummary[] {
    const sql = 'SELECT position, record FROM calls WHERE position < ? ORDER BY position DESC LIMIT ?';
    return this.db.all(summaryRow, sql, before, limit);
  }

  running(): { call: CallSummary; admitted: boolean }[] {
    return this.db.all(
      runningRow,
      'SELECT position, record, admitted FROM calls WHERE NOT ended ORDER BY position',
    );
  }

  /** Returns its position, or undefined if the id has been used. */
  start(call: CallSummary, args: unknown): number | undefined {
    const { sessionId, callId, turnId, tool } = call;
    const { changes, rowId } = this.db.run(
      'INSERT INTO calls (session_id, call_id, turn_id, record, args) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
      sessionId,
      callId,
      turnId ?? null,
      encode(call),
      encode(args),
    );
    if (changes === 0) return undefined;
    this.log.append(sessionId, { type: 'call_started', callId, turnId, tool, args });
    return rowId;
  }

  admit(call: CallSummary): void {
    const sql = 'UPDATE calls SET admitted = 1, record = ? WHERE session_id = ? AND call_id = ?';
    if (this.db.run(sql, encode(call), call.sessionId, call.callId).changes === 0)
      throw new Error('the call is not in the store');
  }

  end(call: CallSummary, result: ToolResult | undefined): void {
    const { sessionId, callId, turnId, error } = call;
    const sql =
      'UPDATE calls SET ended = 1, record = ?, result = ? WHERE session_id = ? AND call_id = ? AND NOT ended';
    if (this.db.run(sql, encode(call), result ? encode(result) : null, sessionId, callId).changes > 0)
      this.log.append(sessionId, { type: 'call_ended', callId, turnId, result, error });
  }
}
