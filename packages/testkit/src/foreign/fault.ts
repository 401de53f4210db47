import { inert } from '#protocol';
import { Breach, type RuleId } from '../conform/rules.js';
import type { Violation } from '../fuzz/invariants.js';
import type { commandInvariants } from './invariants.js';

type CommandInvariant = keyof typeof commandInvariants;

/** A breach of the spec that shows in more than one frame alone. */
export class Fault extends Breach {
  constructor(
    readonly invariant: CommandInvariant,
    rule: RuleId,
    message: string,
  ) {
    super(message, rule);
  }
}

export function violationOf(breach: Breach): Violation {
  const invariant = breach instanceof Fault ? breach.invariant : 'provider-frames';
  return { invariant, message: inert(breach.rule ? `${breach.rule}: ${breach.message}` : breach.message) };
}

/** These are never judged by a wait, so they hold however hastily a run was played. */
const CERTAIN: readonly string[] = ['provider-frames', 'provider-results', 'provider-runs-once'];

/** One bug may show in a frame, a result or a counter, whichever the provider's timing brings first. */
export function isSameFault(found: Violation, again: Violation): boolean {
  return again.invariant === found.invariant || CERTAIN.includes(again.invariant);
}
