import { type CommandOption, commandOf } from '../foreign/option.js';
import { commandSubject } from '../foreign/subject.js';
import type { Schedule } from './arbitraries.js';
import { Dice } from './dice.js';
import { playSchedule } from './host-subject.js';
import type { Violation } from './invariants.js';
import { checkOwnCode, type OwnCode } from './own-code.js';
import { confirm, type Found, type FuzzFailure } from './shrink.js';
import type { Recording, Subject } from './subject.js';
import { roundOf } from './subjects.js';
import type { HostTranscript } from './transcript.js';

/** What to fuzz, and for how long. */
export interface FuzzOptions extends OwnCode, CommandOption {
  /** The same seed makes the same runs. Default: a random one. */
  readonly seed?: number;
  /** Default: 1,000 (100 for a `command`), or no limit if `timeMs` is given. */
  readonly runs?: number;
  readonly timeMs?: number;
  /** Stops after the run in progress. */
  readonly signal?: AbortSignal;
  onProgress?(progress: { readonly runs: number; readonly steps: number }): void;
}

/** What a fuzz run covered, and what it found. */
export interface FuzzReport {
  readonly seed: number;
  readonly runs: number;
  /** How many times the invariants were checked: after every action and every delivered message. */
  readonly steps: number;
  /** Fuzzing stops at the first, and shrinks it. */
  readonly failures: readonly FuzzFailure[];
  /** For each phase, the events that came while a call was in it. */
  readonly reached: Readonly<Record<string, readonly string[]>>;
}

interface ScheduleRun {
  readonly transcript: HostTranscript;
  readonly violation: Violation | undefined;
  readonly steps: number;
}

const DEFAULT_RUNS = 1_000;
/** Each starts a process. */
const DEFAULT_COMMAND_RUNS = 100;
const COMMAND_CAVEAT =
  "It did not reproduce when it was replayed. It may depend on the timing of the provider's threads or tasks, so replay it several times.";
/** How many runs that passed are kept, to tell a failure from the state that one left behind. */
const CONTROLS = 8;

/** Runs one value of `scheduleArbitrary`, for use in a fast-check property of your own. */
export async function runSchedule(schedule: Schedule, code: OwnCode = {}): Promise<ScheduleRun> {
  checkOwnCode(code);
  return playSchedule(schedule, { code });
}

function byPhase(pairs: ReadonlySet<string>): Record<string, string[]> {
  const reached: Record<string, string[]> = {};
  for (const [phase = '', event = ''] of [...pairs].sort().map((pair) => pair.split(' ')))
    reached[phase] = [...(reached[phase] ?? []), event];
  return reached;
}

/** Fuzzes until the first failure, and leaves that as it was found. */
export async function search(
  options: FuzzOptions,
): Promise<Omit<FuzzReport, 'failures'> & { found?: Found }> {
  const { seed = Math.floor(Math.random() * 2 ** 31), timeMs = Infinity, signal, onProgress } = options;
  const command = commandOf(options);
  const usualRuns = command ? DEFAULT_COMMAND_RUNS : DEFAULT_RUNS;
  const { runs: mostRuns = timeMs === Infinity ? usualRuns : Number.MAX_SAFE_INTEGER } = options;
  if (!Number.isSafeInteger(mostRuns) || mostRuns < 1)
    throw new RangeError(`runs must be a whole number from 1, not ${mostRuns}.`);
  checkOwnCode(options);
  const round: Subject<Recording>[] = command ? [commandSubject(command)] : await roundOf(options);
  const until = Date.now() + timeMs;
  // Hashed once more, or two seeds that are one stride of the dice apart would make the same runs.
  const dice = new Dice(new Dice(seed).below(2 ** 32));
  const reached = new Set<string>();
  const totals = { runs: 0, steps: 0 };
  const history = new Map<Subject<Recording>, Recording[]>();
  let found: Found | undefined;
  do {
    const subject = dice.pick(round);
    const run = await subject.improvise(dice.below(2 ** 31), reached);
    // A process of its own leaves no state behind, so it needs no controls.
    const passed = command ? [] : (history.get(subject) ?? []);
    if (run.violation) found = { ...run, violation: run.violation, subject, passed };
    history.set(subject, [...passed, run.transcript].toSpliced(1, passed.length < CONTROLS ? 0 : 1));
    totals.runs++;
    totals.steps += run.steps;
    onProgress?.({ ...totals });
  } while (!found && totals.runs < mostRuns && !signal?.aborted && Date.now() < until);
  return { seed, ...totals, found, reached: byPhase(reached) };
}

/** Runs capbroker, or code of your own on it, through random orderings of everything that can happen to a call. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzReport> {
  const { found, reached, ...totals } = await search(options);
  const failure = found && (await confirm(found));
  if (!failure) return { ...totals, failures: [], reached };
  const caveat = failure.caveat && options.command ? { caveat: COMMAND_CAVEAT } : {};
  return { ...totals, failures: [{ ...failure, ...caveat }], reached };
}
