import type { Violation } from './invariants.js';
import type { TraceEntry } from './trace.js';

/** One run, as plain JSON. A step that is not possible when its turn comes is skipped, so any of them can be dropped. */
export interface Recording {
  readonly setup: object;
  readonly steps: readonly { readonly do: string }[];
}

export interface Verdict {
  /** The first invariant that broke, if any did. */
  readonly violation: Violation | undefined;
  /** How many times the invariants were checked. */
  readonly steps: number;
}

export interface Improvised<Run> extends Verdict {
  readonly transcript: Run;
  /** Shown if the run cannot be made to fail again. */
  readonly trace?: readonly TraceEntry[];
}

/** Something to fuzz. The loop, the shrinking and the confirming are the same for all. */
export interface Subject<Run extends Recording> {
  /** Makes up one run and plays it. `reached` gains a `PHASE EVENT` for each event that came to a call. */
  improvise(seed: number, reached: Set<string>): Promise<Improvised<Run>>;
  /** Plays a run again. */
  play(transcript: Run, trace?: TraceEntry[]): Promise<Verdict>;
  /** Runs `work` with less patience for what may be a hang, and so with less certainty. */
  hastily?<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Whether a replay that breaks `again` shows the fault that was found. Default: if its invariant and kind are the same. */
  isSameFault?(found: Violation, again: Violation): boolean;
  /** Shorter runs to try before any other, where a try is costly and the subject can guess better. */
  narrow?(transcript: Run): Iterable<Run>;
  /** Plainer runs with as many steps. Dropping steps is tried anyway. */
  simplify?(transcript: Run): Iterable<Run>;
}
