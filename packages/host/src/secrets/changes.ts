import { inspect } from 'node:util';
import { contain, DetailedError, type Form, mapMembers, messageOf } from '#protocol';
import type { CallChange } from '../record/changes.js';
import type { Secrets } from './secrets.js';

/** A change as it may be stored or shown. Progress and forms come masked, since their handlers get them too. */
export function maskedChange(change: CallChange, secrets: Secrets, form: Form | undefined): CallChange {
  if (change.type === 'form_closed')
    return { ...change, answer: change.answer && form && secrets.answer(change.answer, form) };
  if (change.type === 'permission_asked')
    return { ...change, asked: secrets.scrubAt(change.asked, 'reason', 'why') };
  if (change.type === 'decided')
    return { ...change, decision: secrets.scrubAt(change.decision, 'reason', 'why') };
  if (change.type === 'reconciled') {
    const { ran, result, error } = change.reconciliation;
    if (error) maskError(error, secrets);
    return result ? { ...change, reconciliation: { ran, result: secrets.result(result) } } : change;
  }
  if (change.type !== 'ended') return change;
  const { outcome } = change;
  if ('result' in outcome) return { ...change, outcome: { result: secrets.result(outcome.result) } };
  maskError(outcome.error, secrets);
  return change;
}

/** In place, since the caller gets this same error, and is likely to log it. */
function maskError(error: Error, secrets: Secrets): void {
  error.stack &&= secrets.text(error.stack);
  error.message = secrets.text(error.message);
  if (error.cause instanceof DetailedError) {
    const { message, meta } = error.cause;
    error.cause = new DetailedError(secrets.text(message), mapMembers(meta, secrets.scrub));
  }
  // The cause is the app's own object, so it is replaced and not edited. Looking at it may run the app's code.
  contain(() => {
    const said = messageOf(error.cause);
    const logged = said + inspect(error.cause, { depth: 8 });
    if (error.cause && secrets.text(logged) !== logged) error.cause = new Error(secrets.text(said));
  });
}
