// When to list a server's tools again, and when to open again what tells of their changes.
import { backoffMs } from '#protocol';

/** A change that is announced this long after the last list is no part of a run. */
const CALM_MS = 1_000;
/** So many lists of a run are made at once. */
const FREE_LISTS = 2;
/** A stream that lasted this long was sound. */
const STEADY_MS = 10_000;
const LONGEST_WAIT_MS = 30_000;

/** The upper half of the random range, so that many connections spread out and none is hasty. */
const backoff = (attempt: number, firstMs: number, mostMs: number) =>
  backoffMs(attempt, firstMs, mostMs, (1 + Math.random()) / 2);

/** What has happened since the last list ended, and before it. */
export interface History {
  /** Lists in a row that each followed hard on the one before. */
  readonly run: number;
  readonly failures: number;
  /** Lists in a row that were made only because nothing would tell of a change. */
  readonly polls: number;
  readonly isAnnounced: boolean;
  /** The server's tools may change, and nothing would tell of it. */
  readonly isDeaf: boolean;
  readonly pages: number;
  readonly ttlMs: number | undefined;
}

export const runAfter = (run: number, quietMs: number): number => (quietMs >= CALM_MS ? 0 : run + 1);

/** How long after the last list the next is due. Infinity if there is no reason for one. */
export function listDueMs({ run, failures, polls, isAnnounced, isDeaf, pages, ttlMs }: History): number {
  const due = [];
  if (isAnnounced) due.push(run <= FREE_LISTS ? 0 : backoff(run - FREE_LISTS - 1, 1_000, 10_000));
  if (failures > 0) due.push(backoff(failures - 1, 1_000, LONGEST_WAIT_MS));
  else if (ttlMs !== undefined) due.push(Math.max(ttlMs, pages * CALM_MS));
  if (isDeaf && failures === 0) due.push(backoff(polls, 2_000, LONGEST_WAIT_MS));
  return Math.min(...due);
}

/** How many tries in a row have failed, after a stream that lasted `livedMs`. */
export const missesAfter = (misses: number, livedMs: number): number =>
  livedMs >= STEADY_MS ? 0 : misses + 1;

export const reopenMs = (misses: number): number => backoff(misses, 500, LONGEST_WAIT_MS);
