// How the rules, the policy and a session's mode make one decision. Pure.
import type { PermissionMode } from '#protocol';
import type { PolicyDecision, ToolInfo } from '../types.js';
import type { Decision } from './decision.js';
import type { Finding } from './rules.js';

const BY_DEFAULT: Decision = { decision: 'allow', by: 'default' };

/** A denial stands, and so does a rule that names approvers. Otherwise a mode outranks a rule, and a rule the policy. */
function weigh(
  rule: Decision | undefined,
  policy: Decision | undefined,
  mode: PermissionMode,
  readOnly: boolean | undefined,
): Decision {
  const standing = policy?.decision === 'deny' ? policy : (rule ?? policy ?? BY_DEFAULT);
  const byMode = (decision: PolicyDecision): Decision => ({
    decision,
    by: 'mode',
    reason: mode,
    why: `its session's permissionMode is ${mode}`,
  });
  if (standing.decision === 'deny') return standing;
  if (mode === 'read_only' && !readOnly) return byMode('deny');
  if (standing.approvers) return standing;
  if ((mode === 'ask' || mode === 'allow') && standing.decision !== mode) return byMode(mode);
  return standing;
}

const strictness = ({ decision, approvers }: Decision) =>
  approvers ? 2 : { allow: 0, ask: 1, deny: 3 }[decision];

const DISPUTE = 'the rules that may apply name different approvers';
const DISPUTED: Decision = { decision: 'deny', by: 'rule', reason: DISPUTE, why: DISPUTE };

/** `known` wins a tie. */
function stricter(known: Decision, doubted: Decision): Decision {
  const [some, others] = [known, doubted].map(({ approvers }) => approvers && new Set(approvers));
  if (some && others && (some.size !== others.size || [...some].some((name) => !others.has(name))))
    return DISPUTED;
  return strictness(doubted) > strictness(known) ? doubted : known;
}

/** The outcome, before anything is said of its doubts. It is a rule's own `decision` if that rule made it. */
export function strictest(
  { rule, doubts }: Finding,
  policy: Decision | undefined,
  mode: PermissionMode,
  { readOnly }: Pick<ToolInfo, 'readOnly'>,
): Decision {
  return doubts.reduce(
    (outcome, doubted) => stricter(outcome, weigh(doubted.rule, policy, mode, readOnly)),
    weigh(rule, policy, mode, readOnly),
  );
}

/** A rule whose condition cannot be evaluated is taken both as matching and as not, and the stricter outcome stands. */
export const judge: typeof strictest = (finding, ...rest) => {
  const outcome = strictest(finding, ...rest);
  if (finding.doubts.length === 0) return outcome;
  const notes = finding.doubts.map(
    ({ rule, doubt }) =>
      `${rule === outcome ? 'its condition' : `the condition of ${rule.reason}`} could not be evaluated: ${doubt}`,
  );
  const noted = (text: string | undefined) => (text ? [text, ...notes] : notes).join('; ');
  return { ...outcome, reason: noted(outcome.reason), why: noted(outcome.why) };
};
