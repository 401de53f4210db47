import { messageOf } from '#protocol';
import type { Violation } from './invariants.js';
import { type Replay, traced } from './replay.js';
import type { Improvised, Recording, Subject } from './subject.js';

/** A run that broke an invariant. It has been replayed and shrunk, unless it has a `caveat`. */
export interface FuzzFailure extends Replay {
  readonly violation: Violation;
  /** Set if it did not reproduce, and says why that may be. The trace is then that of the run as it was found. */
  readonly caveat?: string;
}

export interface Found extends Improvised<Recording> {
  readonly subject: Subject<Recording>;
  readonly violation: Violation;
  /** The first run of that subject and the latest before it, which passed. */
  readonly passed: readonly Recording[];
}

/** Each try may wait on a hang, so shrinking gives up on time as well as on progress. */
const SHRINKING_MS = 20_000;

const UNSTEADY =
  'It did not reproduce when it was replayed. It may depend on real time, on chance, or on state from earlier runs, which beforeRun can reset.';
const TAINTED =
  'It does not reproduce from a clean start here: runs that passed before it now fail too, so it left state behind. Reset that in beforeRun to have it confirmed and shrunk.';

function* simpler(subject: Subject<Recording>, transcript: Recording): Generator<Recording> {
  const { setup, steps } = transcript;
  yield* subject.narrow?.(transcript) ?? [];
  for (let size = 1 << Math.log2(steps.length || 1); size >= 1; size >>= 1) {
    for (let at = steps.length - size; at >= 0; at -= size) yield { setup, steps: steps.toSpliced(at, size) };
  }
  yield* subject.simplify?.(transcript) ?? [];
}

/** Drops steps and traits for as long as the run still fails. */
async function shrink({ subject, transcript }: Found, fails: (one: Recording) => Promise<boolean>) {
  const until = Date.now() + SHRINKING_MS;
  let best = transcript;
  for (let improved = true; improved; ) {
    improved = false;
    for (const candidate of simpler(subject, best)) {
      if (Date.now() > until) return best;
      improved = await fails(candidate);
      if (!improved) continue;
      best = candidate;
      break;
    }
  }
  return best;
}

/** What is reported has just been seen to fail from a fresh start, or says that it has not. */
export async function confirm(found: Found): Promise<FuzzFailure> {
  const { transcript, violation, trace = [], steps } = found;
  // It may have taken hours to find, so nothing that goes wrong here may lose it.
  const outcome = await reproduce(found).catch((error) => `It could not be replayed: ${messageOf(error)}`);
  return typeof outcome === 'string' ? { transcript, violation, trace, steps, caveat: outcome } : outcome;
}

/** Gives the shrunk failure, or why there is none. */
async function reproduce(found: Found): Promise<FuzzFailure | string> {
  const { subject, transcript, violation, passed } = found;
  const isSame = (again: Violation | undefined): again is Violation =>
    again !== undefined &&
    (subject.isSameFault?.(violation, again) ??
      (again.invariant === violation.invariant && again.kind === violation.kind));
  const fails = async (one: Recording) => isSame((await subject.play(one)).violation);
  // Where state is left behind, everything fails, and shrinking would strip away the very steps that were to blame.
  const attempt = async () => {
    if (!(await fails(transcript))) return UNSTEADY;
    for (const control of passed) if (await fails(control)) return TAINTED;
    return shrink(found, fails);
  };
  const best = await (subject.hastily?.(attempt) ?? attempt());
  if (best !== TAINTED) {
    for (const candidate of typeof best === 'string' ? [transcript] : new Set([best, transcript])) {
      const again = await traced(subject, candidate);
      if (isSame(again.violation)) return { ...again, violation: again.violation };
    }
  }
  return best === TAINTED ? TAINTED : UNSTEADY;
}
