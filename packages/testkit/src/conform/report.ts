import { clip, type Encoding, inert } from '#protocol';
import { type RuleId, rules } from './rules.js';

/** How a provider did on one rule of the spec. */
export interface RuleVerdict {
  readonly id: string;
  readonly title: string;
  /** Where the spec states it. */
  readonly spec: string;
  readonly status: 'pass' | 'fail' | 'skip';
  /** Why it failed, was skipped or was checked only in part. Safe to print: the provider's control characters are spelled out. */
  readonly detail?: string;
}

/** How a provider did on every rule. */
export interface ConformReport {
  /** Whether no rule failed. */
  readonly ok: boolean;
  readonly provider: string | undefined;
  readonly encoding: Encoding;
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  readonly rules: readonly RuleVerdict[];
}

type Finding = Pick<RuleVerdict, 'status' | 'detail'>;
const WEIGHT = { skip: 0, pass: 1, fail: 2 };

/** What is known of each rule. A failure outweighs a pass, and a pass a skip; among equals the first stands. */
export class Findings {
  readonly #byRule = new Map<string, Finding>();
  readonly #missing = new Map<string, Set<string>>();

  note(rule: RuleId, status: Finding['status'], detail?: string): void {
    const known = this.#byRule.get(rule);
    if (known && WEIGHT[known.status] >= WEIGHT[status]) return;
    this.#byRule.set(rule, detail === undefined ? { status } : { status, detail: inert(clip(detail)) });
  }

  /** A check of this rule needs a tool that the provider lacks, so a pass says less than it might. */
  noteMissing(rule: RuleId, tool: string): void {
    this.#missing.set(rule, (this.#missing.get(rule) ?? new Set<string>()).add(tool));
  }

  hasFailed(rule: RuleId): boolean {
    return this.#byRule.get(rule)?.status === 'fail';
  }

  report(provider: string | undefined, encoding: Encoding): ConformReport {
    const verdicts = Object.entries(rules).map(([id, rule]) => ({
      id,
      ...rule,
      ...this.#findingOf(id),
    }));
    const count = (wanted: Finding['status']) => verdicts.filter(({ status }) => status === wanted).length;
    const [passed, failed, skipped] = [count('pass'), count('fail'), count('skip')];
    return { ok: failed === 0, provider, encoding, passed, failed, skipped, rules: verdicts };
  }

  #findingOf(rule: string): Finding {
    const finding = this.#byRule.get(rule) ?? { status: 'skip', detail: 'the run ended before this check' };
    const missing = this.#missing.get(rule);
    if (finding.status !== 'pass' || !missing) return finding;
    return {
      status: 'pass',
      detail: `checked in part: the provider has no ${[...missing].join(' or ')} tool`,
    };
  }
}

/** A report as text, a line for each rule. */
export function formatConformReport(report: ConformReport): string {
  const lines = report.rules.flatMap(({ id, title, spec, status, detail }) => [
    `${status === 'fail' ? 'FAIL' : status}  ${id.padEnd(9)}${title.padEnd(55)}${spec}`,
    ...(detail ? [`${' '.repeat(15)}${detail}`] : []),
  ]);
  const who = report.provider === undefined ? '' : `${inert(report.provider)} (${report.encoding}): `;
  return `${lines.join('\n')}\n\n${who}${report.passed} passed, ${report.failed} failed, ${report.skipped} skipped`;
}
