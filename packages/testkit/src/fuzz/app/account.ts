import type { Outcome } from 'capbroker/broker';
import { type AuditEntry, CapabilityError, OutcomeUnknownError } from '#protocol';
import { hasHole } from '../holes.js';
import type { Invariant } from '../invariants.js';
import type { Stage } from './stage.js';
import type { StepOf, TRAITS } from './transcript.js';
import type { Verdict } from './verdict.js';

/** Code of the app's or the provider's that has yet to return. */
interface Gate {
  readonly kind: 'policy' | 'check' | 'journal' | 'consumer';
  release(ok: boolean): void;
}

/** How an ending that is permitted must be told. */
interface Telling {
  readonly quotes?: string;
  readonly cause?: unknown;
}

const INTERRUPTIONS = {
  cancelled: ['cancelled', 'outcome_unknown/cancelled'],
  timed_out: ['timed_out', 'outcome_unknown/timed_out'],
  lost: ['capability_lost', 'outcome_unknown/connection_lost'],
} as const;

/** Far apart and unlike any other delay, so that a timer's length says whose it is. */
export const TIMEOUT_MS = { own: 1e6, grace: 1.5e6, host: 2e6 } as const;

export const timeoutsFrom = (ms: number) => ({
  timeoutMs: ms + 1,
  interactionTimeoutMs: ms + 2,
  permissionTimeoutMs: ms + 3,
  deadlineMs: ms + 4,
});

/** What has been done to one call, and so how it may end. */
export class Account {
  readonly step: StepOf<'call'>;
  readonly abort = new AbortController();
  readonly gates: Gate[] = [];
  /** What it has been through, each at most once. */
  readonly passed = new Set<'policy' | 'arrival' | 'check' | 'permission' | 'journal' | 'run'>();
  invocationId: string | undefined;
  /** Where it was routed, and the tool's description there. */
  provider: string | undefined;
  edition: string | undefined;
  verdict: Verdict | undefined;
  /** The entries that the audit trail may have for it. */
  readonly rulings: Partial<AuditEntry>[] = [];
  /** Set once the host has what it needs to end it, whatever the provider does. */
  isDoomed = false;
  /** For its provider to be restarted. */
  isWaiting = false;
  /** Its tool has started, and has said that it did nothing. */
  hasRefused = false;
  outcome: Outcome | undefined;
  readonly #stage: Stage;
  readonly #endings = new Map<string, Telling[]>();

  constructor(stage: Stage, step: StepOf<'call'>) {
    this.#stage = stage;
    this.step = step;
  }

  get timeouts(): ReturnType<typeof timeoutsFrom> {
    return timeoutsFrom(this.has('own_timeouts') ? TIMEOUT_MS.own + 10 * this.step.call : TIMEOUT_MS.host);
  }

  /** What the caller says of it, and what its tool must be told. */
  get context() {
    const { session: sessionId, turn: turnId, call, tool, seed } = this.step;
    if (tool === 'work') return { sessionId };
    const [toolCallId, cwd, meta] = [
      seed & 1 ? `c${call}` : undefined,
      seed & 2 ? '/cwd' : undefined,
      seed & 4 ? { call } : undefined,
    ];
    return { sessionId, turnId, toolCallId, cwd, meta };
  }

  get args(): { label: number; list: number[] } {
    return { label: this.step.call, list: [1, 2] };
  }

  has(trait: (typeof TRAITS)[number]): boolean {
    return this.step.traits.includes(trait);
  }

  flag(invariant: Invariant, message: string): void {
    this.#stage.flag(invariant, `call ${this.step.call}: ${message}`);
  }

  expect(invariant: Invariant, what: string, seen: unknown, due: unknown): void {
    this.#stage.expect(invariant, `call ${this.step.call}: ${what}`, seen, due);
  }

  pass(point: Parameters<Account['passed']['add']>[0]): void {
    if (this.passed.has(point)) this.flag('runs-once', `it came to its ${point} twice`);
    this.passed.add(point);
  }

  /** It may now end as `result`, with this code, or with `outcome_unknown/REASON`. */
  permit(ending: string, telling: Telling = {}): void {
    this.#endings.set(ending, [...(this.#endings.get(ending) ?? []), telling]);
  }

  /** It must now end, in this way unless it has another cause. */
  doom(ending: string, telling?: Telling): void {
    this.permit(ending, telling);
    this.isDoomed = true;
  }

  interrupt(
    why: keyof typeof INTERRUPTIONS,
    { surely = true, ...telling }: Telling & { surely?: boolean } = {},
  ): void {
    for (const ending of INTERRUPTIONS[why]) this.permit(ending, telling);
    this.isDoomed ||= surely;
  }

  /** Stays pending until a step releases it, and then gives what `end` does. */
  hold<Value>(kind: Gate['kind'], end: (ok: boolean) => Value): Promise<Value> {
    return new Promise<boolean>((release) => this.gates.push({ kind, release })).then(end);
  }

  waitsFor(kind: Gate['kind']): boolean {
    return this.gates.some((gate) => gate.kind === kind);
  }

  settle(
    outcome:
      | { readonly result: Extract<Outcome, { result: unknown }>['result'] }
      | { readonly error: unknown },
  ): void {
    if ('result' in outcome) {
      this.outcome = outcome;
      this.#checkEnding('result');
    } else if (outcome.error instanceof CapabilityError) {
      const { error } = outcome;
      this.outcome = { error };
      this.#checkEnding(
        error instanceof OutcomeUnknownError ? `${error.code}/${error.reason}` : error.code,
        error,
      );
      const hasStarted = this.passed.has('run');
      if (error.ran === 'no' ? hasStarted && !this.hasRefused : error.ran === 'yes' && !hasStarted)
        this.flag('runs-once', `"${error.message}" wrongly says that ran is ${error.ran}`);
      if (hasHole(error.message)) this.flag('true-account', `"${error.message}" does not say why`);
    } else this.flag('true-account', `it rejected with ${outcome.error}, which is no CapabilityError`);
  }

  #checkEnding(ending: string, error?: CapabilityError): void {
    this.#stage.note('host', 'caller', `call ${this.step.call} ends: ${ending}`);
    const isTold = ({ quotes = '', cause }: Telling) =>
      !error || (error.message.includes(quotes) && (cause === undefined || cause === error.cause));
    if (this.#endings.get(ending)?.some(isTold)) return;
    const why = this.#endings.has(ending)
      ? 'which leaves out its cause'
      : `with cause only for [${[...this.#endings.keys()]}]`;
    this.flag('true-account', `it ended as ${ending} (${error?.message ?? 'a success'}), ${why}`);
  }
}
