// The calls of an earlier life of the host, from the store's terms into the host's. Pure.
import type { Permission } from 'capbroker/host';
import { errorOf } from '#contract';
import type { Doubt, SavedCall } from '#host';
import type { StoredCall } from './store/call-table.js';
import type { Survivor } from './store/recovery.js';
import { loaded } from './store/values/deferred.js';

type Past = NonNullable<SavedCall['past']>;

/** A secret answer was never stored. If its tool did not get it, the tool asks again. */
function lastFormOf({ notes, prompt }: Survivor): Past['form'] {
  const askedAs = notes.form?.askedAs;
  if (!askedAs || !prompt || !('form' in prompt.record)) return undefined;
  const { message, fields, url } = loaded(prompt.record.form);
  const form = { askedAs, request: { message, fields: [...fields], url } };
  const { resolution } = prompt;
  if (!resolution) return form;
  if (resolution.ending === 'timed_out')
    return { ...form, answer: { action: 'cancel', reason: 'timed_out' } };
  const answer = loaded(resolution.answer);
  const isMasked = answer?.action === 'accept' && fields.some(({ secret }) => secret);
  return answer && !isMasked ? { ...form, answer } : undefined;
}

export function savedCallOf(survivor: Survivor, now: number): SavedCall {
  const { invocationId, summary, notes, definition, holder, prompt } = survivor;
  const { sessionId, callId, startedAt } = summary;
  return {
    invocationId,
    callId,
    caller: notes.caller,
    context: { sessionId, toolCallId: callId, cwd: notes.cwd, meta: notes.meta },
    args: loaded(survivor.args),
    definition,
    source: { sessionId: notes.providerSessionId, providerId: notes.providerId, holder },
    ageMs: now - startedAt,
    promptAgeMs: prompt && (prompt.resolution ? 0 : now - prompt.record.at),
    past: holder ? { forms: notes.form?.count ?? 0, form: lastFormOf(survivor) } : undefined,
  };
}

/** The answer to a call's request. Once a yes is in the audit trail it has made its grant, which may since be revoked. */
export function permissionOf({ notes, prompt }: Survivor, isRecorded: boolean): Permission | undefined {
  if (!prompt?.resolution?.decision) return undefined;
  const { decision, scope, sameArgs, approver, surface, reason } = prompt.resolution;
  const term = isRecorded ? undefined : { scope, sameArgs };
  return { decision, approver, surface, reason, ...term, ...notes.answerer };
}

export function doubtOf(
  invocationId: string,
  call: StoredCall | undefined,
  hadSecrets: boolean,
): Doubt | undefined {
  if (!call?.error) return undefined;
  const { sessionId, callId, turnId, tool, caller } = call;
  return {
    invocationId,
    callId,
    tool,
    caller: caller === undefined ? undefined : { id: caller },
    context: { sessionId, turnId, toolCallId: callId },
    args: loaded(call.args),
    error: errorOf(call.error),
    hadSecrets,
  };
}
