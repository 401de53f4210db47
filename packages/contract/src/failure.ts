import { CapabilityError, isErrorCode, isUnknownReason, messageOf, OutcomeUnknownError } from '#protocol';
import type { FailureRecord } from './records.js';

/** An error as events and the store carry it. `code` is for one that has none of its own. */
export function recordOf(error: unknown, code = 'internal_error'): FailureRecord {
  if (!(error instanceof CapabilityError)) return { code, message: messageOf(error) };
  const reason = error instanceof OutcomeUnknownError ? error.reason : undefined;
  return { code: error.code, message: error.message, ran: error.ran, reason };
}

/** The error that a call's record stands for. A code from a later release keeps its `ran`, and is named in the message. */
export function errorOf({ code, message, ran = 'maybe', reason }: FailureRecord): CapabilityError {
  if (code === 'outcome_unknown')
    return new OutcomeUnknownError(isUnknownReason(reason) ? reason : 'connection_lost', message);
  return isErrorCode(code)
    ? new CapabilityError(code, message, { ran })
    : new CapabilityError('protocol_violation', `${message} (${code})`, { ran });
}
