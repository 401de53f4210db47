// What a durable server promises besides, where its provider outlives it.
import { isDeepStrictEqual } from 'node:util';
import type { CallRecord, FailureRecord } from 'capbroker/client';
import type { AuditEntry } from '#protocol';
import { type Call, mayHaveCounted, type Outcome } from './facts.js';
import type { Model } from './model.js';

const isBackground = ({ plan }: Call) => plan.via === 'call' || plan.via === 'run';

/** Whether it had a cause other than that the host stopped. That it timed out is judged as in any run. */
function hasOwnCause(model: Model, call: Call, { code, reason = code, ran }: FailureRecord): boolean {
  const { moment, life, permission } = call;
  const isDoomed = life.doomedAt >= moment;
  if (call.isCancelled || isDoomed || reason === 'timed_out' || model.had('outage', moment)) return true;
  // A no that is stored stands, though the host crashed before it could end the call with it.
  const wasRefused = permission.replies.some((reply) => reply.value === 'deny' && mayHaveCounted(reply));
  if (ran === 'no' && (wasRefused || permission.resolution?.ending === 'timed_out')) return true;
  if (reason === 'connection_lost' || reason === 'capability_lost')
    return model.had('desertion', moment) || (ran === 'no' && model.had('redefinition', moment));
  return ran !== 'maybe' && reason !== 'cancelled' && reason !== 'host_restarted';
}

export function flawOfReconciliation(call: Call, { ran, result, error }: Outcome & { ran: string }) {
  const { starts, ending } = call;
  if (ran === 'no')
    return starts > 0 && ending !== 'refused' ? 'says that a tool which ran did not' : undefined;
  if (ending === undefined || ending === 'refused') return 'says that a tool finished, which did not';
  if (ending === 'threw') return error && !result ? undefined : 'does not say that its tool threw';
  const isSame = !result || isDeepStrictEqual(result.content, [{ type: 'text', text: ending.text }]);
  return isSame && !error ? undefined : 'has another result than its tool returned';
}

/** `before` is the last that was read of the same call. */
export function checkSurvival(model: Model, call: Call, record: CallRecord, before: CallRecord | undefined) {
  const name = `call ${call.plan.call}`;
  const { error, reconciled } = record;
  if (model.setup.durable && error && isBackground(call) && !hasOwnCause(model, call, error))
    model.fail('survives', `${name} ended with ran: ${error.ran}, and its provider lives: ${error.message}`);
  if (before?.reconciled && before.reconciled.at !== reconciled?.at)
    model.fail('reconciled', `the reconciliation of ${name} has not stood`);
  if (!reconciled) return;
  model.reach(`reconciled ${reconciled.ran}`);
  const flaw =
    error?.ran === 'maybe' ? flawOfReconciliation(call, reconciled) : 'is of an outcome that was known';
  if (flaw) model.fail('reconciled', `the reconciliation in the record of ${name} ${flaw}`);
}

export function checkReconciledEntry(model: Model, call: Call, { reconciled }: AuditEntry): void {
  const record = call.life.isGone ? undefined : call.life.records.get(call.callId ?? '');
  if (record && record.reconciled?.ran !== reconciled?.ran)
    model.fail('audit', `the entry of call ${call.plan.call} is not reconciled as its record is`);
}

/** Once faults have stopped, no doubt is left about a tool that came to its own end. */
export function checkDoubts(model: Model): void {
  for (const call of model.calls.values()) {
    const { life, callId = '', moment, ending } = call;
    const record = life.owners.get(callId) === call ? life.records.get(callId) : undefined;
    const isExcused = life.doomedAt >= moment || model.had('outage', moment);
    if (record?.error?.code === 'outcome_unknown' && !record.reconciled && ending && !isExcused)
      model.fail('reconciled', `call ${call.plan.call} is still in doubt, and its provider knew`);
  }
}
