// The phases that a call's record has besides the broker's own. Pure.
import type { CallSummary } from './records.js';

export type Phase = CallSummary['phases'][number];

/** The host was killed at some moment after this began. What its time was spent on is unknown. */
export const INTERRUPTED = 'interrupted';
/** The call waits for a provider whose link is down. */
export const DISCONNECTED = 'disconnected';
/** The call has had more phases than a record keeps. */
export const UNRECORDED = 'unrecorded';

/**
 * The phases that the last life of the host left open. One that is killed cannot note when, so all that came after
 * the last moment on record is set apart, and the phase of that moment has no known length.
 */
export function phasesAfterRestart({
  phases,
  startedAt,
}: Pick<CallSummary, 'phases' | 'startedAt'>): Phase[] {
  const last = phases.at(-1);
  if (last?.phase === 'parked') return [...phases];
  return [...phases, { phase: INTERRUPTED, timer: 'off', at: last?.at ?? startedAt }];
}
