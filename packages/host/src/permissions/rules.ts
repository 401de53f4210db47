import * as z from 'zod';
import { describeIssues, type PermissionMode } from '#protocol';
import type { PolicyDecision, Rule, ToolInfo } from '../types.js';

/** What may be done with a call before any grant or person is consulted, and on whose word. */
export interface Judgement {
  readonly decision: PolicyDecision;
  readonly by: 'rule' | 'policy' | 'mode' | 'default';
  readonly reason?: string;
}

export type FindRule = (tool: ToolInfo) => Judgement | undefined;

const pattern = z.string().min(1).optional();
const rulesSchema = z.array(
  z.strictObject({ provider: pattern, tool: pattern, decision: z.enum(['allow', 'ask', 'deny']) }),
);

function matcher(glob: string): RegExp {
  const parts = glob.split(/\*+/).map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 's');
}

/** Throws a `TypeError` for a rule with a misspelt key, which would otherwise match every tool. */
export function compileRules(given: readonly Rule[]): FindRule {
  const checked = rulesSchema.safeParse(given);
  if (!checked.success) throw new TypeError(`rules: ${describeIssues(checked.error.issues)}`);
  const rules = checked.data.map(({ provider = '*', tool = '*', decision }) => ({
    providers: matcher(provider),
    tools: matcher(tool),
    judgement: { decision, by: 'rule', reason: `${provider}/${tool}` } satisfies Judgement,
  }));
  return ({ provider, name }) =>
    rules.find(({ providers, tools }) => providers.test(provider) && tools.test(name))?.judgement;
}

/** A denial stands, whoever gave it. Otherwise the session's mode outranks a rule, and a rule the policy. */
export function judge(
  rule: Judgement | undefined,
  policy: PolicyDecision | undefined,
  mode: PermissionMode,
  { readOnly }: ToolInfo,
): Judgement {
  const fallback: Judgement = policy
    ? { decision: policy, by: 'policy' }
    : { decision: 'allow', by: 'default' };
  const standing = policy === 'deny' ? fallback : (rule ?? fallback);
  const byMode = (decision: PolicyDecision): Judgement => ({ decision, by: 'mode', reason: mode });
  if (standing.decision === 'deny') return standing;
  if (mode === 'read_only' && !readOnly) return byMode('deny');
  if ((mode === 'ask' || mode === 'allow') && standing.decision !== mode) return byMode(mode);
  return standing;
}

export function explainDenial({ by, reason }: Judgement): string {
  if (by === 'rule') return `the rule for ${reason} denies it`;
  return by === 'mode' ? `its session's permissionMode is ${reason}` : "the host's policy denies it";
}
