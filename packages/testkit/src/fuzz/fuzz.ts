import fc from 'fast-check';
import { type Schedule, scheduleArbitrary } from './arbitraries.js';
import { proposer } from './choose.js';
import { Dice } from './dice.js';
import type { Violation } from './invariants.js';
import { perform } from './perform.js';
import { type Replay, replay, shrink, type ToolsOption } from './replay.js';
import { simulate } from './run.js';
import type { Step, Transcript } from './transcript.js';

/** What to fuzz, and for how long. */
export interface FuzzOptions extends ToolsOption {
  /** The same seed makes the same runs. Default: a random one. */
  readonly seed?: number;
  /** Default: 1,000, or no limit if `timeMs` is given. */
  readonly runs?: number;
  readonly timeMs?: number;
  /** Stops after the run in progress. */
  readonly signal?: AbortSignal;
  onProgress?(progress: { readonly runs: number; readonly steps: number }): void;
}

/** A schedule that broke an invariant, shrunk. */
export interface FuzzFailure extends Replay {
  readonly violation: Violation;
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

export interface ScheduleRun {
  readonly transcript: Transcript;
  readonly violation: Violation | undefined;
  readonly steps: number;
}

/** How many proposals one choice may make before it is given up. */
const MOST_TRIES = 40;
const DEFAULT_RUNS = 1_000;

async function run(
  { setup, troubles, choices }: Schedule,
  options: Parameters<typeof simulate>[1],
): Promise<ScheduleRun> {
  const taken: Step[] = [];
  const { violation, steps } = await simulate(setup, options, async (sim) => {
    const propose = proposer(sim, troubles);
    for (const choice of choices) {
      const dice = new Dice(choice);
      for (let tries = 0; tries < MOST_TRIES && !sim.violation; tries++) {
        const step = propose(dice);
        const taking = step && perform(sim, step);
        if (!taking) continue;
        taken.push(step);
        await taking;
        break;
      }
    }
  });
  return { transcript: { setup, steps: taken }, violation, steps };
}

/** Runs one value of `scheduleArbitrary`, for use in a fast-check property of your own. */
export function runSchedule(schedule: Schedule, { tools }: ToolsOption = {}): Promise<ScheduleRun> {
  return run(schedule, { tools });
}

function byPhase(pairs: ReadonlySet<string>): Record<string, string[]> {
  const reached: Record<string, string[]> = {};
  for (const [phase = '', event = ''] of [...pairs].sort().map((pair) => pair.split(' ')))
    reached[phase] = [...(reached[phase] ?? []), event];
  return reached;
}

/** Runs the real host, link and provider SDK through random orderings of everything that can happen to a call. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzReport> {
  const {
    seed = Math.floor(Math.random() * 2 ** 31),
    timeMs = Infinity,
    tools,
    signal,
    onProgress,
  } = options;
  const { runs: mostRuns = timeMs === Infinity ? DEFAULT_RUNS : Number.MAX_SAFE_INTEGER } = options;
  if (!Number.isSafeInteger(mostRuns) || mostRuns < 1)
    throw new RangeError(`runs must be a whole number from 1, not ${mostRuns}.`);
  if (tools && (!Array.isArray(tools) || tools.length === 0))
    throw new TypeError('tools must be a list of at least one tool.');
  const until = Date.now() + timeMs;
  const reached = new Set<string>();
  const totals = { runs: 0, steps: 0 };
  let last: ScheduleRun | undefined;

  const property = fc.asyncProperty(scheduleArbitrary, async (schedule) => {
    last = await run(schedule, { tools, reached });
    totals.runs++;
    totals.steps += last.steps;
    onProgress?.({ ...totals });
    // Stopping by saying "no" lets the run in progress finish, which fast-check's own time limit would not.
    return !last.violation && !signal?.aborted && Date.now() < until;
  });
  // The steps taken shrink far better than the numbers that chose them.
  const { errorInstance } = await fc.check(property, { seed, numRuns: mostRuns, endOnFailure: true });
  if (errorInstance && !last?.violation && !signal?.aborted && Date.now() < until) throw errorInstance;

  const failures: FuzzFailure[] = [];
  if (last?.violation) {
    const replayed = await replay(await shrink(last.transcript, last.violation, { tools }), { tools });
    failures.push({ ...replayed, violation: replayed.violation ?? last.violation });
  }
  return { seed, ...totals, failures, reached: byPhase(reached) };
}
