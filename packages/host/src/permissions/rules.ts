import * as z from 'zod';
import { describeIssues, text } from '#protocol';
import type { Rule } from '../types.js';
import { type Condition, conditionOf, type Doubt, type Facts } from './condition.js';
import type { Decision } from './decision.js';
import { namesOf, type RuleNames, type ToolName } from './rule-names.js';

const word = text.check(z.minLength(1));
const rulesSchema = z.array(
  z.strictObject({
    provider: z.optional(word),
    tool: z.optional(word),
    resource: z.optional(word),
    prompt: z.optional(word),
    when: z.optional(word),
    decision: z.enum(['allow', 'ask', 'deny']),
    approvers: z.array(word).min(1).optional(),
  }),
);

export interface CompiledRule extends RuleNames {
  readonly written: Rule;
  readonly condition: Condition | undefined;
  readonly decision: Decision;
}

/** A resource or a prompt, as the rules see it. */
export type Offering =
  | { readonly kind: 'prompt'; readonly name: string }
  | { readonly kind: 'resource'; readonly name: string; fits(pattern: string): boolean | Doubt };

/** What the rules say of one call. */
export interface Finding {
  /** Of the first rule that is known to match. */
  readonly rule?: Decision;
  /** The rules before it that may have matched, and why that is not known. */
  readonly doubts: readonly (Doubt & { readonly rule: Decision })[];
}

/** How one rule fared: it names other tools, or this is what came of its condition. */
export type Fit = 'other_tool' | boolean | Doubt;

/** Whether a denial is certain, so that the policy need not be asked. */
export const denies = ({ rule, doubts }: Finding): boolean =>
  rule?.decision === 'deny' || doubts.some(({ rule }) => rule.decision === 'deny');

function compile(written: Rule, at: number): CompiledRule {
  const {
    provider = '*',
    resource,
    prompt,
    tool = resource ?? prompt ?? '*',
    when,
    decision,
    approvers,
  } = written;
  const bad = (key: string, message: string) =>
    new TypeError(`rules: ${describeIssues([{ path: [at, key], message }])}`);
  if (approvers && decision !== 'ask') throw bad('approvers', 'go only with the decision "ask"');
  const kind = resource ? 'resource' : prompt && 'prompt';
  if (kind && (written.tool ?? (resource && prompt)))
    throw bad(kind, 'a rule takes only one of "tool", "resource" and "prompt"');
  const condition = when === undefined ? undefined : conditionOf(when);
  if (typeof condition === 'string') throw bad('when', condition);
  const qualified = written.provider === undefined && /\/|__/.test(tool) ? tool : `${provider}/${tool}`;
  const names = kind ? `${kind} ${tool}${written.provider ? ` of ${provider}` : ''}` : qualified;
  const reason = when ? `${names} when ${when}` : names;
  return {
    ...namesOf({ ...written, tool: prompt ?? written.tool }),
    written,
    condition,
    decision: {
      decision,
      ...(approvers && { approvers: Object.freeze(approvers) }),
      by: 'rule',
      reason,
      why: `the rule for ${reason} denies it`,
    },
  };
}

/** A host's rules, in order. */
export class Rulebook {
  readonly rules: readonly CompiledRule[];
  readonly #taken = new Set<CompiledRule>();

  /** Throws a `TypeError` for a bad rule, such as one with a misspelt key, which would otherwise match every tool. */
  constructor(given: readonly Rule[]) {
    const checked = rulesSchema.safeParse(given);
    if (!checked.success) throw new TypeError(`rules: ${describeIssues(checked.error.issues)}`);
    this.rules = checked.data.map(compile);
  }

  /** Notes that there is such a provider. Its qualified names stay its own while it is away. */
  meet(provider: string): void {
    for (const rule of this.rules) if (rule.qualifies(provider)) this.#taken.add(rule);
  }

  names(rule: CompiledRule, tool: ToolName): boolean {
    return this.#covers(rule, tool, undefined) === true;
  }

  #covers(rule: CompiledRule, { provider, name }: ToolName, offering: Offering | undefined): boolean | Doubt {
    const { resource, prompt } = rule.written;
    const matches = (name: string) => rule.matches({ provider, name }, this.#taken.has(rule));
    if (resource) return offering?.kind === 'resource' && matches('') && offering.fits(resource);
    if (prompt) return offering?.kind === 'prompt' && matches(offering.name);
    // Only a pattern for every tool of the provider matches the empty name.
    return matches(offering ? '' : name);
  }

  /** `onFit` is told of each rule that is tried. */
  find(
    tool: ToolName,
    { args, caller, lacksArgs }: Omit<Facts, 'tool'>,
    onFit?: (fit: Fit, rule: CompiledRule) => void,
    offering?: Offering,
  ): Finding {
    const facts = { args, caller, lacksArgs, tool: tool.name };
    const doubts = [];
    for (const rule of this.rules) {
      const covers = this.#covers(rule, tool, offering);
      const holds = covers ? (rule.condition?.(facts) ?? true) : 'other_tool';
      const fit = holds === true ? covers : holds;
      onFit?.(fit, rule);
      if (fit === true) return { rule: rule.decision, doubts };
      if (typeof fit === 'object') doubts.push({ ...fit, rule: rule.decision });
    }
    return { doubts };
  }
}
