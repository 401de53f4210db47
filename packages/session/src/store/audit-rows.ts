// The rows of the audit trail, and what they come to once the host that wrote them has stopped.
import * as z from 'zod';
import {
  auditEntrySchema,
  type CallSummary,
  callSummarySchema,
  grantScopeSchema,
  permissionSchema,
} from '#contract';
import { ENDED_FIRST } from '#host';
import type { AuditEntry, AuditOutcome } from '#protocol';
import { cutShort } from '../failures.js';
import { type Database, json } from './database.js';
import type { Payloads } from './values/payloads.js';

/** An entry that has yet to be given its place in the trail. */
export type NewEntry = Omit<AuditEntry, 'id'>;

export const STOPPED_FIRST = { ...ENDED_FIRST, reason: 'the host stopped before it was decided' };

const [text, count] = [z.string().nullable(), z.number().nullable()];
const columns = {
  record: json(auditEntrySchema.omit({ id: true })),
  invocation_id: text,
  position: count,
  args: text,
  args_payload: count,
};
export const auditRow = z.object({ ...columns, id: z.number(), is_open: z.number() });
export const undecidedRow = z.object(columns);
type AuditRow = z.output<typeof auditRow>;
type UndecidedRow = z.output<typeof undecidedRow>;

const callRow = z.object({ record: json(callSummarySchema), admitted: z.number() });
const answerRow = z.object({
  resolution: json(
    z.object({
      ending: z.string(),
      decision: z.enum(['allow', 'deny']),
      approver: z.string().optional(),
      surface: z.string().optional(),
      scope: grantScopeSchema.optional(),
      sameArgs: z.boolean().optional(),
      reason: z.string().optional(),
    }),
  ),
});

const promptRow = z.object({ record: json(z.unknown()) });

/**
 * The permission requests that wait in a store of version 1, migrated or not. That version kept no digest for them,
 * and masked no secrets, so their arguments must not outlive their session.
 */
export function* undecidedInVersion1(db: Database): Generator<UndecidedRow> {
  const next = 'SELECT min(rowid) FROM prompts WHERE resolution IS NULL AND rowid > ?';
  for (let rowId = db.number(next, 0); rowId > 0; rowId = db.number(next, rowId)) {
    const prompt = db.get(promptRow, 'SELECT record FROM prompts WHERE rowid = ?', rowId)?.record;
    const { data } = permissionSchema.omit({ args: true }).safeParse(prompt);
    if (!data) continue;
    const { requestId: invocationId, at, sessionId, callId, turnId, provider, tool } = data;
    const { decision, by, reason } = STOPPED_FIRST;
    yield {
      record: {
        at,
        invocationId,
        sessionId,
        callId,
        turnId,
        provider,
        tool,
        digest: '',
        decision,
        by,
        reason,
      },
      invocation_id: invocationId,
      position: db.number(
        'SELECT position FROM calls WHERE session_id = ? AND call_id = ?',
        sessionId,
        callId,
      ),
      args: null,
      args_payload: null,
    };
  }
}

/** Large `args` stay in the store until they are read. Those of a running call may still be on their way there. */
export function entryOfRow(row: AuditRow, payloads: Payloads): AuditEntry {
  const args = payloads.read(z.unknown(), row.args, row.args_payload);
  const entry = { id: row.id, ...row.record };
  if (args !== undefined) return { ...entry, args };
  return row.invocation_id === null || row.is_open ? entry : { ...entry, argsDropped: true };
}

/** Of a call that has ended, as its session's record has it. */
export function outcomeOfCall(
  { error, isError }: Pick<CallSummary, 'error' | 'isError'>,
  at: number,
): AuditOutcome {
  return error
    ? { at, state: 'failed', ran: error.ran ?? 'maybe', code: error.code }
    : { at, state: 'completed', ran: 'yes', isError: isError === true };
}

/** How and when a host stopped. If `isInDoubt`, a call may have been let in without the store knowing. */
export interface Stop {
  readonly at: number;
  readonly isInDoubt: boolean;
}

/** The outcome of an entry that was left open: the one that its call's record has, or will be given. */
export function outcomeAfter(
  { at, isInDoubt }: Stop,
  { record, position }: UndecidedRow,
  db: Database,
): AuditOutcome {
  const call = db.get(callRow, 'SELECT record, admitted FROM calls WHERE position = ?', position);
  if (call?.record.endedAt !== undefined) return outcomeOfCall(call.record, call.record.endedAt);
  // Outside a session no admission is stored, so a yes is all that there is to go by.
  const wasAdmitted = call ? call.admitted === 1 : record.decision === 'allow';
  const { code, ran } = cutShort(record.tool, wasAdmitted || isInDoubt);
  return { at, state: 'failed', ran, code };
}

/** The entry of a call that was left undecided. A person's answer may have been stored, and not yet acted on. */
export function entryAfter({ at }: Stop, { record }: UndecidedRow, db: Database): NewEntry {
  const sql = 'SELECT resolution FROM prompts WHERE id = ? AND resolution NOT NULL';
  const { ending, ...answer } = db.get(answerRow, sql, record.invocationId)?.resolution ?? {};
  return ending === 'answered'
    ? { ...record, at, by: 'person', reason: undefined, ...answer }
    : { ...record, at };
}
