import { type Form, mapMembers } from '#protocol';
import type { CallChange } from '../record/changes.js';
import type { Secrets } from './secrets.js';

/** A change as it may be stored or shown. Progress and forms come masked, since their handlers get them too. */
export function maskedChange(change: CallChange, secrets: Secrets, form: Form | undefined): CallChange {
  if (change.type === 'form_closed')
    return { ...change, answer: change.answer && form && secrets.answer(change.answer, form) };
  const reasons = (part: unknown, key: string) =>
    key === 'reason' || key === 'why' ? secrets.scrub(part) : part;
  if (change.type === 'permission_asked') return { ...change, asked: mapMembers(change.asked, reasons) };
  if (change.type === 'decided') return { ...change, decision: mapMembers(change.decision, reasons) };
  if (change.type !== 'ended') return change;
  const { outcome } = change;
  if ('result' in outcome) return { ...change, outcome: { result: secrets.result(outcome.result) } };
  // In place, since the caller gets this same error, and is likely to log it.
  const { error } = outcome;
  error.stack &&= secrets.text(error.stack);
  error.message = secrets.text(error.message);
  return change;
}
