import * as z from 'zod';
import { describeIssues, type PermissionMode } from '#protocol';
import type { PolicyDecision, Rule, ToolInfo } from '../types.js';
import type { Decision } from './decision.js';

export type FindRule = (tool: ToolInfo) => Decision | undefined;

const BY_DEFAULT: Decision = { decision: 'allow', by: 'default' };

const pattern = z.string().min(1).optional();
const rulesSchema = z.array(
  z.strictObject({
    provider: pattern,
    tool: pattern,
    decision: z.enum(['allow', 'ask', 'deny']),
    approvers: z.array(z.string().min(1)).min(1).optional(),
  }),
);

export function matcher(glob: string): RegExp {
  const parts = glob.split(/\*+/).map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 's');
}

/** Throws a `TypeError` for a rule with a misspelt key, which would otherwise match every tool. */
export function compileRules(given: readonly Rule[]): FindRule {
  const checked = rulesSchema.safeParse(given);
  if (!checked.success) throw new TypeError(`rules: ${describeIssues(checked.error.issues)}`);
  const rules = checked.data.map(({ provider = '*', tool = '*', decision, approvers }) => ({
    providers: matcher(provider),
    tools: matcher(tool),
    decision: {
      decision,
      ...(approvers && { approvers: Object.freeze(approvers) }),
      by: 'rule',
      reason: `${provider}/${tool}`,
      why: `the rule for ${provider}/${tool} denies it`,
    } satisfies Decision,
  }));
  return ({ provider, name }) =>
    rules.find(({ providers, tools }) => providers.test(provider) && tools.test(name))?.decision;
}

/** A denial stands, and so does a rule that names approvers. Otherwise a mode outranks a rule, and a rule the policy. */
export function judge(
  rule: Decision | undefined,
  policy: Decision | undefined,
  mode: PermissionMode,
  { readOnly }: ToolInfo,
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
