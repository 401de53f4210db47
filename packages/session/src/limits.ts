import * as z from 'zod';
import { describeIssues } from '#protocol';

const MiB = 1024 * 1024;
export const DEFAULT_BODY_VALUES = 4_000_000;

/** The bounds of a session server. */
export interface SessionLimits {
  /** One request's body. */
  readonly maxBodyBytes: number;
  /** The values in one request's body, counted as for the host's `maxValues`. */
  readonly maxBodyValues: number;
  /** Events in one session's log. Past it the oldest tenth goes, except requests that still wait. */
  readonly maxLogEvents: number;
  /** The same, by size. The newest event always stays. */
  readonly maxLogBytes: number;
  /** Entries in the audit trail. The oldest go first. */
  readonly maxAuditEntries: number;
  /** The large arguments that the audit trail keeps of calls that have ended. The oldest go first, and the newest stay. */
  readonly maxAuditBytes: number;
  /** How far a reader that has stopped reading may fall behind before it is dropped. */
  readonly maxReaderLagBytes: number;
  /** Earlier turns given to `runTurn`. */
  readonly maxHistoryTurns: number;
  /** How long a cancelled turn may take to stop before it is left behind. */
  readonly turnStopMs: number;
}

const bound = (byDefault: number) => z.int().positive().default(byDefault);

const limitsSchema = z.strictObject({
  maxBodyBytes: bound(8 * MiB),
  maxBodyValues: bound(DEFAULT_BODY_VALUES),
  maxLogEvents: bound(10_000),
  maxLogBytes: bound(64 * MiB),
  maxAuditEntries: bound(100_000),
  maxAuditBytes: bound(64 * MiB),
  maxReaderLagBytes: bound(MiB),
  maxHistoryTurns: bound(50),
  turnStopMs: bound(5_000),
});

export function resolveSessionLimits(given: Partial<SessionLimits> = {}): SessionLimits {
  const checked = limitsSchema.safeParse(given);
  if (checked.success) return checked.data;
  throw new RangeError(`limits: ${describeIssues(checked.error.issues)}`);
}

/** How long the arguments and results of calls that have ended are kept. Past either bound, the oldest go. */
export interface Retain {
  /** Counted from the call's end. */
  readonly days?: number;
  /** Of all sessions together. The call that ended last stays, whatever its size. */
  readonly bytes?: number;
}

const amount = z
  .union([z.number().nonnegative(), z.literal(Infinity)], 'must be a number, 0 or more')
  .optional();
const retainSchema = z.strictObject({ days: amount, bytes: amount }).optional();

export function resolveRetain(given: Retain | undefined): Retain | undefined {
  const checked = retainSchema.safeParse(given);
  if (checked.success) return checked.data;
  throw new RangeError(`retain takes { days, bytes }: ${describeIssues(checked.error.issues)}`);
}
