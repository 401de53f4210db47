import { type CallRecord, MOST_FORMS_SHOWN } from '#contract';
import { approvalOfStored } from './approval.js';
import type { StoredCall } from './store/call-table.js';
import type { Store } from './store/store.js';
import type { Partly } from './store/values/deferred.js';

/** A stored call, with what it asked of people and what they said. */
export function detailOf(call: StoredCall, { calls, prompts, audit }: Store): Partly<CallRecord> {
  const forms = prompts.formsOf(call.sessionId, call.callId, MOST_FORMS_SHOWN);
  const invocationId = calls.invocationIdAt(call.position) ?? '';
  const request = prompts.get(invocationId)?.record;
  const approval = approvalOfStored(
    request && 'requestId' in request ? request : undefined,
    audit.entryOf(invocationId),
  );
  return { ...call, ...(forms.length > 0 && { forms }), ...(approval && { approval }) };
}
