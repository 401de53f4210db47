import { type Failure, Refused } from '#protocol';
import type { CallSurroundings, HostCall } from './host-call.js';
import { type Decision, failureOf, isFinal } from './permissions/decision.js';
import { consult, inTime } from './permissions/policy.js';
import { RuleWatch, type Stock } from './permissions/rule-watch.js';
import { denies, Rulebook } from './permissions/rules.js';
import { judge } from './permissions/ruling.js';
import type { Rule } from './types.js';

type Deciding = Decision | Promise<Decision> | undefined;

const NO_RULE = { doubts: [] };

/** What stands between a call's start and its being sent: its journal, the rules, the policy and the mode. */
export class Judge {
  readonly #around: CallSurroundings;
  readonly #stock: Stock;
  rules: Rulebook | undefined;
  ruleWatch: RuleWatch | undefined;

  constructor(around: CallSurroundings, stock: Stock) {
    this.#around = around;
    this.#stock = stock;
    this.setRules(around.defaults.rules);
  }

  /** A bad rule throws, and the old ones then stand. */
  setRules(rules: readonly Rule[] | undefined): void {
    this.rules = rules === undefined ? undefined : new Rulebook(rules);
    this.ruleWatch?.close();
    this.ruleWatch = this.rules && new RuleWatch(this.rules, this.#stock, this.#around.runtime);
  }

  /** A host with no rules, policy, ledger or session decides nothing, and so records nothing. */
  hasSay(sessionId: string | undefined): boolean {
    const { defaults, seats, permissions } = this.#around;
    return Boolean(defaults.policy ?? this.rules ?? seats.get(sessionId)) || permissions.hasLedger;
  }

  /**
   * Returns a denial that is known at once. Whatever takes time becomes the call's `judge` hook, so that the
   * broker ends a call that waits here as it ends any other.
   */
  prepare(call: HostCall, stored: Promise<unknown> | undefined): Failure | undefined {
    const early = stored ? undefined : this.#decide(call);
    if (!stored && !(early instanceof Promise)) return this.#obey(call, early);
    call.judge = async (context) => {
      if (stored) await stored;
      if (call.record.outcome) return;
      const deciding = stored ? this.#decide(call) : early;
      const { clock } = this.#around.runtime;
      const denial = this.#obey(
        call,
        deciding instanceof Promise
          ? await inTime(deciding, call.permissionTimeoutMs, clock, context)
          : deciding,
      );
      if (denial) throw new Refused(denial);
    };
    return undefined;
  }

  #decide({ record, locate }: HostCall): Deciding {
    const { context, target } = record;
    if (!target || target.service || !this.hasSay(context.sessionId)) return undefined;
    const { defaults, seats } = this.#around;
    const seat = seats.get(context.sessionId);
    this.#around.stream.publish(record, { type: 'judging' });
    // While a provider is away, its rules match nothing.
    if (!locate) this.ruleWatch?.review(context.sessionId);
    const finding = this.rules?.find(target.info, record, undefined, target.offering) ?? NO_RULE;
    const conclude = (policy?: Decision) =>
      judge(finding, policy, seat?.permissionMode ?? 'default', target.info);
    if (!defaults.policy || denies(finding)) return conclude();
    const answer = consult(defaults.policy, record.unmaskedView);
    return answer instanceof Promise ? answer.then(conclude) : conclude(answer);
  }

  #obey(call: HostCall, decision: Decision | undefined): Failure | undefined {
    if (decision)
      this.#around.stream.publish(
        call.record,
        isFinal(decision) ? { type: 'decided', decision } : { type: 'judging', asked: decision },
      );
    if (decision?.decision === 'deny') return failureOf(decision);
    call.guardAdmission(decision?.decision === 'ask' ? decision : undefined);
    return undefined;
  }
}
