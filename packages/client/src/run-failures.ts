// What a run's caller is told when the server gives no account of the call. Each says only what is sure to be true.
import { type Failure, messageOf } from '#protocol';
import { ServerError } from './errors.js';

const detailOf = (cause: unknown) => messageOf(cause).replace(/\.$/, '');

/** The id belongs to another call, and so never to this one. */
export const isConflict = (cause: unknown): boolean =>
  cause instanceof ServerError && cause.code === 'call_id_in_use';

/** These are about the request itself, which no server would have taken at any time. */
export function flawOf(cause: unknown): Failure | undefined {
  if (!(cause instanceof ServerError)) return undefined;
  const detail = detailOf(cause);
  if (cause.status === 413) return { code: 'limit_exceeded', ran: 'no', detail, cause };
  return cause.status === 400 || cause.status === 409
    ? { code: 'invalid_arguments', detail, cause }
    : undefined;
}

/** For a call that is known never to have been started. */
export function neverStarted(cause: unknown): Failure {
  const detail = detailOf(cause);
  if (!(cause instanceof ServerError)) return { code: 'capability_lost', detail, cause };
  if (cause.code === 'store_failed') return { code: 'store_failed', ran: 'no', detail, cause };
  return { code: cause.status === 401 || cause.status === 403 ? 'denied' : 'capability_lost', detail, cause };
}

/** For a call that may have been started. */
export function lostTrack(cause: unknown, wasCancelled: boolean): Failure {
  const why = cause === undefined ? 'it did not reply in time' : detailOf(cause);
  const detail = `the server has not said what became of it (${why})`;
  return { code: 'outcome_unknown', reason: wasCancelled ? 'cancelled' : 'connection_lost', detail, cause };
}
