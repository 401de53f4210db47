// What a config's host would decide, found with the host's own code.
import { type Decision, type Fit, judge, type Offering, Rulebook, strictest, type ToolName } from '#host';
import type { Caller, PermissionMode } from '#protocol';
import { asksFirst } from '../config/start.js';
import type { Config } from '../config/types.js';

export interface Question {
  readonly args: object;
  readonly caller: Caller | undefined;
  readonly mode: PermissionMode;
}

/** `readOnly` is undefined if its provider has not been asked. */
export type Subject = ToolName & { readonly readOnly?: boolean; readonly offering?: Offering };

/** A rule that was tried. */
export interface Step {
  readonly index: number;
  readonly where: string | undefined;
  readonly rule: string | undefined;
  readonly decision: Decision['decision'];
  readonly outcome: 'matches' | 'other_tool' | 'condition_false' | 'cannot_be_evaluated';
  readonly detail?: string;
}

export interface Explanation extends Pick<Decision, 'decision' | 'approvers' | 'reason'> {
  /** `config` is a restriction other than a rule. */
  readonly by: Decision['by'] | 'config';
  /** The file and line of the rule that decides, or of the entry that is restricted. */
  readonly where?: string;
  /** The decision for a tool that its provider marks `readOnly`, if that is not known and would change it. */
  readonly ifReadOnly?: Decision['decision'];
  readonly rules: readonly Step[];
}

function outcomeOf(fit: Fit): Pick<Step, 'outcome' | 'detail'> {
  if (typeof fit === 'object') return { outcome: 'cannot_be_evaluated', detail: fit.doubt };
  if (typeof fit === 'string') return { outcome: fit };
  return { outcome: fit ? 'matches' : 'condition_false' };
}

const ASKS_FIRST: Decision = {
  decision: 'ask',
  by: 'policy',
  reason: "its app's settings ask before this tool",
};

export function explain(config: Config, tool: Subject, question: Question): Explanation {
  const entry = config.entries.find(({ name }) => name === tool.provider);
  if (entry?.kind === 'mcp' && !tool.offering && entry.filterTools?.(tool.name) === false) {
    const reason = "its app's settings exclude this tool, so it is not published";
    return { decision: 'deny', by: 'config', where: entry.where, reason, rules: [] };
  }
  const book = new Rulebook(config.rules);
  for (const { name } of config.entries) book.meet(name);
  const rules: Step[] = [];
  const finding = book.find(
    tool,
    question,
    (fit, { decision: { decision, reason } }) => {
      const index = rules.length;
      rules.push({ index, where: config.rulePlaces?.[index], rule: reason, decision, ...outcomeOf(fit) });
    },
    tool.offering,
  );
  const policy = asksFirst(entry, tool.name) ? ASKS_FIRST : undefined;
  const { decision, approvers, by, reason } = judge(finding, policy, question.mode, tool);
  const maker = strictest(finding, policy, question.mode, tool);
  const mayBeReadOnly = tool.readOnly === undefined && (entry?.kind !== 'mcp' || entry.trustAnnotations);
  const other = mayBeReadOnly ? judge(finding, policy, question.mode, { readOnly: true }).decision : decision;
  return {
    decision,
    approvers,
    by: maker === policy ? 'config' : by,
    where:
      maker === policy ? entry?.where : rules[book.rules.findIndex((rule) => rule.decision === maker)]?.where,
    reason,
    ifReadOnly: other === decision ? undefined : other,
    rules,
  };
}
