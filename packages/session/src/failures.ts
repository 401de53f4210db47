import type { FailureRecord } from '#contract';
import { type CapabilityError, errorFor } from '#protocol';

export const HOST_STOPPED = 'the host stopped';

/** The true account of a call that the server stopped under. */
export function cutShort(tool: string, admitted: boolean): CapabilityError {
  return errorFor(
    tool,
    admitted
      ? { code: 'outcome_unknown', reason: 'host_restarted', detail: 'the host stopped while it ran' }
      : { code: 'capability_lost', detail: 'the host stopped before it was admitted' },
  );
}

export const TURN_CUT_SHORT: FailureRecord = {
  code: 'outcome_unknown',
  reason: 'host_restarted',
  message: 'The host restarted during this turn. Its calls say which tools may have run.',
};
