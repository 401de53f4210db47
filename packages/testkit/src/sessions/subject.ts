import { Dice } from '../fuzz/dice.js';
import type { Subject } from '../fuzz/subject.js';
import { chooseSetup, chooseSteps } from './choose.js';
import { Model } from './model.js';
import { playSteps } from './play.js';
import type { SessionsTranscript, Setup, Step } from './transcript.js';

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
export const sessionsSubject: Subject<SessionsTranscript> = {
  async improvise(seed, reached) {
    const dice = new Dice(seed);
    const setup = chooseSetup(dice);
    const { taken, ...verdict } = await playSteps(new Model(setup, reached, undefined), (stage) =>
      chooseSteps(stage, dice),
    );
    return { ...verdict, transcript: { setup, steps: taken } };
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
};
