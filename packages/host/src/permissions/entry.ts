// What the audit trail says of a call. Pure.
import type { Outcome, Reconciliation } from 'capbroker/broker';
import type { AuditEntry, AuditOutcome } from '#protocol';
import type { RecordedCall } from '../record/recorded-call.js';
import type { Decision } from './decision.js';
import { digestOf } from './digest.js';

/** The decision on a call that was being judged, or was to be asked about, when it ended. */
export const ENDED_FIRST: Decision<'deny'> = {
  decision: 'deny',
  by: 'nobody',
  reason: 'the call ended before it was decided',
};

export function entryOf(
  call: RecordedCall,
  { decision, by, approver, surface, scope, sameArgs, reason, grantId }: Decision<'allow' | 'deny'>,
  at: number,
): Omit<AuditEntry, 'id'> {
  const { invocationId, sessionId, turnId, toolCallId, provider, tool, definition, caller } = call.subject;
  const { asked } = call;
  return {
    at,
    invocationId,
    sessionId,
    callId: toolCallId,
    turnId,
    provider,
    tool,
    digest: digestOf(definition),
    caller: caller?.id,
    args: call.shownArgs,
    rule: asked?.by === 'rule' ? asked.reason : undefined,
    approvers: asked?.approvers,
    decision,
    by,
    approver,
    surface,
    scope,
    sameArgs,
    reason,
    grantId,
  };
}

export const outcomeOf = (outcome: Outcome, at: number): AuditOutcome =>
  Object.freeze(
    'error' in outcome
      ? { at, state: 'failed', ran: outcome.error.ran, code: outcome.error.code }
      : { at, state: 'completed', ran: 'yes', isError: outcome.result.isError === true },
  );

export const outcomeOfReconciled = ({ ran, result, error }: Reconciliation, at: number): AuditOutcome =>
  error || ran === 'no'
    ? Object.freeze({ at, state: 'failed', ran, code: error?.code })
    : outcomeOf({ result: result ?? { content: [] } }, at);
