import { Breach } from '../conform/rules.js';
import type { Improvised, Subject, Verdict } from '../fuzz/subject.js';
import type { TraceEntry } from '../fuzz/trace.js';
import { isSameFault, violationOf } from './fault.js';
import { type FuzzCommand, withProvider } from './launch.js';
import { possibleSteps, toolFor } from './model.js';
import { plan } from './plan.js';
import { Player } from './player.js';
import { narrow, simplify } from './simplify.js';
import type { CommandTranscript } from './transcript.js';
import { Witness } from './witness.js';

/** While shrinking. Whatever is found in haste is played again with full patience. */
const HASTY_MS = 400;

interface Playing {
  readonly script: (offered: ReadonlySet<string>) => CommandTranscript;
  readonly isHasty: boolean;
  readonly trace: TraceEntry[] | undefined;
  readonly reached?: Set<string>;
  onFailure(suspect: number | undefined): void;
}

const keyOf = ({ setup, steps }: CommandTranscript) => JSON.stringify([setup, possibleSteps(steps)]);

function checkTools({ steps }: CommandTranscript, offered: ReadonlySet<string>): void {
  for (const step of steps) {
    if (step.do === 'call' && !offered.has(toolFor(step)))
      throw new TypeError(`It calls the fixture tool "${toolFor(step)}", which this provider lacks.`);
  }
}

function run(command: FuzzCommand, playing: Playing): Promise<Improvised<CommandTranscript>> {
  const { script, isHasty, trace, reached } = playing;
  const witness = new Witness(trace);
  const log = (_level: string, line: string) => witness.output(line);
  return withProvider(command, log, async (launched) => {
    const { host, wire } = launched;
    const offered = new Set(host.offerOf.keys());
    if (!host.takesNotBegun) offered.delete('refuse');
    const transcript = script(offered);
    checkTools(transcript, offered);
    wire.quirks = transcript.setup.quirks;
    if (wire.quirks.length > 0) witness.note('host', `writes with ${wire.quirks.join(', ')}`);
    const player = new Player(launched, witness, Math.min(host.timeoutMs, isHasty ? HASTY_MS : Infinity));
    const closesAt = transcript.steps.findIndex((step) => step.do === 'close');
    let steps = 0;
    try {
      for (const step of closesAt < 0 ? transcript.steps : transcript.steps.slice(0, closesAt)) {
        steps++;
        const pair = await player.take(step);
        if (pair) reached?.add(pair);
      }
      steps++;
      if (closesAt < 0) await player.checkAll();
      await player.close();
      return { transcript, violation: undefined, steps };
    } catch (error) {
      if (!(error instanceof Breach)) throw error;
      const violation = violationOf(error);
      playing.onFailure(player.suspect);
      witness.last(`BROKEN ${violation.invariant}: ${violation.message}`);
      return {
        transcript: { ...transcript, steps: transcript.steps.slice(0, steps) },
        violation,
        steps,
        trace,
      };
    }
  });
}

/** A provider in any language, over its standard input and output. Each run has a process of its own. */
export function commandSubject(command: FuzzCommand): Subject<CommandTranscript> {
  let suspect: number | undefined;
  let isHasty = false;
  /** Shrinking comes to many runs more than once. */
  const verdicts = new Map<string, Verdict>();
  const onFailure = (label: number | undefined) => {
    suspect = label;
  };
  return {
    async improvise(seed, reached) {
      const script = (offered: ReadonlySet<string>) => plan(seed, offered);
      const made = await run(command, { script, isHasty, trace: [], reached, onFailure });
      if (made.violation) verdicts.set(keyOf(made.transcript), made);
      return made;
    },
    async play(transcript, trace) {
      const once = () => run(command, { script: () => transcript, isHasty, trace, onFailure });
      if (!isHasty) return once();
      const known = verdicts.get(keyOf(transcript));
      if (known) return known;
      const first = await once();
      // A run must fail twice, or shrinking would drift toward one that fails only by luck.
      const verdict = first.violation ? await once() : first;
      verdicts.set(keyOf(transcript), verdict);
      return verdict;
    },
    hastily(work) {
      isHasty = true;
      return work().finally(() => {
        isHasty = false;
      });
    },
    isSameFault,
    narrow: (transcript) => narrow(transcript, suspect),
    simplify,
  };
}
