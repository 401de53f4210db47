// Why a request closed unanswered, in words for whoever comes to answer it too late.
import { clip, isRecord } from '#protocol';

/** The host's words when the caller's own signal ends a call. */
const CANCELLED = 'the call was cancelled';

export const CALLER_GAVE_UP = 'the caller gave up';

/** `reason` is that of the request's signal: the host's error, or the event that closed the request. */
export function whyWithdrawn(reason: unknown): string | undefined {
  if (reason instanceof Error) {
    // An abort with no reason of its own says nothing.
    if (reason.message === AbortSignal.abort().reason.message) return undefined;
    return reason.message.endsWith(CANCELLED) ? CALLER_GAVE_UP : clip(reason.message);
  }
  if (!isRecord(reason) || reason.ending === 'answered') return undefined;
  if (reason.ending === 'timed_out') return 'nobody answered in time';
  return typeof reason.reason === 'string' ? reason.reason : undefined;
}
