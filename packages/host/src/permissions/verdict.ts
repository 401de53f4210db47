// What the answer to a permission prompt comes to. Pure.
import { isDeepStrictEqual } from 'node:util';
import { clip, isRecord, type PermissionEnding, rolesSchema, whyNotApprover } from '#protocol';
import type { RecordedCall } from '../record/recorded-call.js';
import type { Permission } from '../types.js';
import type { Decision } from './decision.js';

export type Verdict = Decision<'allow' | 'deny'>;

/** An answer as it was given. It has `args` only by mistake, or because it repeats its request. */
export type GivenPermission = Permission & { readonly args?: unknown };

/** Why a yes does not count. */
interface Objection {
  readonly to: 'args' | 'approver';
  readonly why: string;
}

export const denial = (ending: PermissionEnding, why: string, cause?: unknown): Verdict => ({
  decision: 'deny',
  by: ending === 'timed_out' ? 'timeout' : 'nobody',
  approver: undefined,
  surface: undefined,
  scope: undefined,
  reason: ending,
  ending,
  why,
  cause,
});

export const textOf = (value: unknown) => (typeof value === 'string' ? clip(value) : undefined);

/** Only the decision must be right. Undefined if that is not. */
export function readPermission(answer: unknown): GivenPermission | undefined {
  if (!isRecord(answer) || (answer.decision !== 'allow' && answer.decision !== 'deny')) return undefined;
  const [approver, surface, reason] = [answer.approver, answer.surface, answer.reason].map(textOf);
  return {
    decision: answer.decision,
    scope: answer.scope === 'always' || answer.scope === 'session' ? answer.scope : 'once',
    sameArgs: Boolean(answer.sameArgs),
    by: answer.by === 'connector' || answer.by === 'nobody' ? answer.by : 'person',
    approver,
    roles: rolesSchema.safeParse(answer.roles).data,
    surface,
    reason,
    args: answer.args,
  };
}

export function objectionTo(answer: GivenPermission, call: RecordedCall): Objection | undefined {
  const { decision, args, approver, roles, by = 'person' } = answer;
  if (decision === 'deny') return undefined;
  if (args !== undefined && !isDeepStrictEqual(args, call.shownArgs))
    return {
      to: 'args',
      why: 'an approval cannot edit the arguments; deny this call, and make another with the right ones',
    };
  const person = by === 'person' ? { id: approver, roles } : {};
  const why = whyNotApprover(person, { caller: call.caller?.id, approvers: call.asked?.approvers });
  return why ? { to: 'approver', why } : undefined;
}

/** How long a yes lasts. Where a rule names approvers, each call needs one of them. */
export function termOf(
  { decision, scope = 'once', sameArgs }: Permission,
  { asked, grantSessionId }: RecordedCall,
): Pick<Permission, 'scope' | 'sameArgs'> {
  if (decision === 'deny') return { scope: undefined };
  const isOnce = scope === 'once' || asked?.approvers || (scope === 'session' && !grantSessionId);
  return isOnce ? { scope: 'once' } : { scope, ...(sameArgs && { sameArgs }) };
}

export function verdictOf(given: unknown, call: RecordedCall): Verdict {
  const answer = readPermission(given);
  if (!answer)
    return denial('failed', "onPermission must resolve with { decision: 'allow' } or { decision: 'deny' }");
  const { decision, by = 'person', approver, surface, reason } = answer;
  const objection = objectionTo(answer, call);
  if (objection) return { ...denial('failed', objection.why), approver, surface, reason: objection.why };
  const why = `permission was denied${approver ? ` by ${approver}` : ''}${reason ? ` (${reason})` : ''}`;
  return { decision, by, approver, surface, ...termOf(answer, call), reason, ending: 'answered', why };
}
