import { Dice } from '../fuzz/dice.js';
import type { Subject } from '../fuzz/subject.js';
import type { TraceEntry } from '../fuzz/trace.js';
import { chooseSetup, chooseSteps } from './choose.js';
import { Model } from './model.js';
import { playSteps } from './play.js';
import { type SessionsTranscript, type Setup, type Step, sessionsTranscriptSchema } from './transcript.js';

const PLAIN: Partial<Setup>[] = [
  { store: 'memory' },
  { handlers: false },
  { log: 'whole' },
  { retain: 'all' },
];

function* plainer(step: Step): Generator<Step> {
  const { ticks, ...resting } = step;
  if (ticks !== undefined) yield resting;
  if ('size' in step && step.size !== 'small') yield { ...step, size: 'small' };
  if ('lost' in step && step.lost) yield { ...step, lost: false };
}

/** The host, a provider, sessions, their store and several clients, with no socket and on one manual clock. */
const subjectOf = (mustBeDurable: boolean): Subject<SessionsTranscript> => ({
  async improvise(seed, reached) {
    const dice = new Dice(seed);
    const setup = chooseSetup(dice, mustBeDurable);
    const trace: TraceEntry[] = [];
    const { taken, ...verdict } = await playSteps(new Model(setup, reached, trace), (stage) =>
      chooseSteps(stage, dice),
    );
    return { ...verdict, trace, transcript: { setup, steps: taken } };
  },
  async play({ setup, steps }, trace) {
    const { taken: _taken, ...verdict } = await playSteps(new Model(setup, new Set(), trace), () => steps);
    return verdict;
  },
  *simplify({ setup, steps }) {
    for (const change of PLAIN) {
      const other = { ...setup, ...change };
      if (JSON.stringify(other) !== JSON.stringify(setup)) yield { setup: other, steps };
    }
    for (const [at, step] of steps.entries())
      for (const other of plainer(step)) yield { setup, steps: steps.with(at, other) };
  },
});

export const sessions = { subject: subjectOf(false), schema: sessionsTranscriptSchema };
/** Makes up only runs whose calls outlive their host, which are one in eight of the others. */
export const durableSessions = { ...sessions, subject: subjectOf(true) };
