import type { Tool } from 'capbroker/provider';
import type { Violation } from './invariants.js';
import { simulateSteps } from './run.js';
import type { TraceEntry } from './trace.js';
import { parseTranscript, type Step, type Transcript } from './transcript.js';

export interface ToolsOption {
  /** Your own tools, to be fuzzed in place of the built-in puppets. They really run. */
  readonly tools?: readonly Tool[];
}

/** What happened when a transcript was run. */
export interface Replay {
  readonly transcript: Transcript;
  /** The first invariant that broke, if any did. */
  readonly violation: Violation | undefined;
  readonly trace: readonly TraceEntry[];
  readonly steps: number;
}

/** Runs a transcript again, exactly. Throws a `TypeError` if it is not one. */
export async function replay(given: unknown, { tools }: ToolsOption = {}): Promise<Replay> {
  const transcript = parseTranscript(given);
  const isOwn = transcript.steps.some((step) => step.do === 'call' && step.seed !== undefined);
  if (isOwn && !tools)
    throw new TypeError(
      'It was recorded with tools of your own. Pass the same ones, with --provider or as `tools`.',
    );
  const trace: TraceEntry[] = [];
  const { violation, steps } = await simulateSteps(transcript.setup, transcript.steps, { tools, trace });
  return { transcript, violation, trace, steps };
}

/** A tool that hangs costs seconds at each try, so shrinking gives up on time as well as on progress. */
const SHRINKING_MS = 20_000;

function* simpler({ setup, steps }: Transcript): Generator<Transcript> {
  for (let size = 1 << Math.log2(steps.length || 1); size >= 1; size >>= 1) {
    for (let at = steps.length - size; at >= 0; at -= size) yield { setup, steps: steps.toSpliced(at, size) };
  }
  if (setup.b !== 'absent') yield { setup: { ...setup, b: 'absent' }, steps };
  if (setup.slowWrites) yield { setup: { ...setup, slowWrites: false }, steps };
  for (const [at, step] of steps.entries()) {
    const plainer: Step[] =
      step.do === 'call'
        ? step.traits.map((trait) => ({ ...step, traits: step.traits.filter((one) => one !== trait) }))
        : [];
    for (const other of plainer) yield { setup, steps: steps.with(at, other) };
  }
}

/** Drops steps and traits for as long as the same invariant still breaks. */
export async function shrink(
  failing: Transcript,
  { invariant }: Violation,
  { tools }: ToolsOption,
): Promise<Transcript> {
  const until = Date.now() + SHRINKING_MS;
  let best = failing;
  for (let improved = true; improved; ) {
    improved = false;
    for (const candidate of simpler(best)) {
      if (Date.now() > until) return best;
      improved =
        (await simulateSteps(candidate.setup, candidate.steps, { tools })).violation?.invariant === invariant;
      if (!improved) continue;
      best = candidate;
      break;
    }
  }
  return best;
}
