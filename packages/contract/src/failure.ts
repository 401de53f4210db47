import { CapabilityError, messageOf, OutcomeUnknownError } from '#protocol';
import type { FailureRecord } from './records.js';

/** An error as events and the store carry it. `code` is for one that has none of its own. */
export function recordOf(error: unknown, code: string): FailureRecord {
  if (!(error instanceof CapabilityError)) return { code, message: messageOf(error) };
  const reason = error instanceof OutcomeUnknownError ? error.reason : undefined;
  return { code: error.code, message: error.message, ran: error.ran, reason };
}
