// A task as both revisions describe it. Pure.
import { progressText } from '#display';
import { OutcomeUnknownError } from '#protocol';
import { WAITING } from '../waiting.js';
import type { Ending, TaskState } from './records.js';

const POLL_MS = { least: 100, most: 2_000 };

/** A task that has long been as it is will probably stay so. */
export const pollMsOf = ({ updatedAt }: TaskState, now: number): number =>
  Math.round(Math.min(POLL_MS.most, Math.max(POLL_MS.least, (now - updatedAt) / 2)));

export function wasCancelled(ending: Ending): boolean {
  if (!('error' in ending)) return false;
  const { error } = ending;
  return error.code === 'cancelled' || (error instanceof OutcomeUnknownError && error.reason === 'cancelled');
}

function messageOf({ ending, awaited, progress }: TaskState): string | undefined {
  if (ending) return 'error' in ending ? ending.error.message : undefined;
  return awaited ? WAITING[awaited] : progress && (progress.message ?? progressText(progress));
}

export const factsOf = (state: TaskState) => ({
  taskId: state.taskId,
  statusMessage: messageOf(state),
  createdAt: new Date(state.startedAt).toISOString(),
  lastUpdatedAt: new Date(state.updatedAt).toISOString(),
});
