import { commandInvariants } from '../foreign/invariants.js';
import { sessionInvariants } from '../sessions/invariants.js';

/** What the fuzzer and the explorer check, by the name that a failure reports. */
export const invariants = {
  'true-account':
    'A call settles exactly once, at the moment and with the outcome that its own events call for.',
  released:
    'Once faults stop and tools return, a living provider is released from every call, and holds none.',
  'calls-end': 'Once faults stop, every call ends.',
  'runs-once':
    'A tool runs at most once, never before admission, never after a denial, and never when the error says it did not, unless it threw `NotBegunError`.',
  timer: 'The execution timer runs exactly while the provider is being waited for, and is rearmed in full.',
  forms: 'A form or prompt opens when asked for, and never outlives its call.',
  answers: 'An answer reaches only the form it was given for.',
  frames: 'The host sends each frame it owes once and in order, and `release` last.',
  data: 'Results, chunks and progress arrive whole and in order, and a stream keeps within its window.',
  resume:
    'A live socket is kept, a stale one never takes over, and a link is given up only when resuming it is impossible.',
  registrations: 'A call keeps its registration, and a replaced one is released after its last call.',
  permissions:
    'Rules, the policy, modes and grants decide as documented, and the audit trail says what they did.',
  'nothing-left': 'At the end no call, form, timer, buffer, connection or running tool is left.',
  'tool-bug': 'A tool of your own does not crash, fail an assertion or hang, and stops when it is told to.',
  'host-bug':
    'Your own policy and handlers do not throw, give valid answers, and settle when they are told to.',
  'after-run': 'Your own afterRun does not throw.',
  ...sessionInvariants,
  ...commandInvariants,
} as const;

export type Invariant = keyof typeof invariants;

/** An invariant that broke, and how. */
export interface Violation {
  readonly invariant: Invariant;
  readonly message: string;
  /** Tells apart the faults of your own code that break one invariant, so that shrinking keeps to one. */
  readonly kind?: string;
}
