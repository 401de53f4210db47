import * as z from 'zod';
import { describeIssues } from '#protocol';

const MiB = 1024 * 1024;

/** The bounds of a session server. */
export interface SessionLimits {
  /** One request's body. */
  readonly maxBodyBytes: number;
  /** Events in one session's log. Past it the oldest tenth goes, except requests that still wait. */
  readonly maxLogEvents: number;
  /** The same, by size. The newest event always stays. */
  readonly maxLogBytes: number;
  /** Entries in the audit trail. The oldest go first. */
  readonly maxAuditEntries: number;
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
  maxLogEvents: bound(10_000),
  maxLogBytes: bound(64 * MiB),
  maxAuditEntries: bound(100_000),
  maxReaderLagBytes: bound(MiB),
  maxHistoryTurns: bound(50),
  turnStopMs: bound(5_000),
});

export function resolveSessionLimits(given: Partial<SessionLimits> = {}): SessionLimits {
  const checked = limitsSchema.safeParse(given);
  if (checked.success) return checked.data;
  throw new RangeError(`limits: ${describeIssues(checked.error.issues)}`);
}
