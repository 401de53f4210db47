import type { AuditEntry, Failure, PermissionEnding } from '#protocol';
import type { PolicyDecision } from '../types.js';

/** A decision about a call, whoever made it: a rule, the policy, a mode, a grant, a person or a timeout. */
export interface Decision<Word extends PolicyDecision = PolicyDecision>
  extends Pick<AuditEntry, 'by' | 'approver' | 'surface' | 'scope' | 'reason' | 'grantId'> {
  readonly decision: Word;
  /** With `ask`: the only ids or roles whose yes counts. */
  readonly approvers?: readonly string[];
  /** Whether the grant that it makes, or that made it, is bound to the arguments. */
  readonly sameArgs?: boolean;
  /** How the permission request ended, if there was one. */
  readonly ending?: PermissionEnding;
  /** What the caller is told, if it is a denial. */
  readonly why?: string;
  readonly cause?: unknown;
}

/** False if a person has yet to be asked. */
export const isFinal = (decision: Decision): decision is Decision<'allow' | 'deny'> =>
  decision.decision !== 'ask';

/** How a call that is denied ends. */
export const failureOf = ({ why = 'permission was denied', cause }: Partial<Decision> = {}): Failure => ({
  code: 'denied',
  detail: why,
  cause,
});
