import fc from 'fast-check';
import { type Schedule, scheduleArbitrary } from './arbitraries.js';
import { proposer } from './choose.js';
import { Dice } from './dice.js';
import type { OwnCode } from './own-code.js';
import { Patience } from './own-work.js';
import { perform } from './perform.js';
import { simulate, simulateSteps } from './run.js';
import type { SimulationOptions } from './simulation.js';
import type { Improvised, Subject } from './subject.js';
import type { HostTranscript, Step } from './transcript.js';

/** How many proposals one choice may make before it is given up. */
const MOST_TRIES = 40;
const MOST_CALM_CALLS = 90;

export async function playSchedule(
  { setup, troubles, choices }: Schedule,
  options: SimulationOptions,
): Promise<Improvised<HostTranscript>> {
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

/** A way of cutting a call short that is harder to follow than a cancel. */
const isRoundabout = (step: Step) =>
  step.do === 'answer'
    ? step.with === 'invalid' || step.with === 'throw'
    : ['expire', 'restart', 'shutdown', 'tick'].includes(step.do);

/** Calls of each of a user's tools, and nothing going wrong. */
function calmRun(toolCount: number, dice: Dice): HostTranscript {
  const steps: Step[] = [];
  while (steps.length < Math.min(3 * toolCount, MOST_CALM_CALLS)) {
    // A call's seed picks its tool.
    const seed = dice.below(2 ** 30);
    if (new Dice(seed).below(toolCount) === steps.length % toolCount)
      steps.push({ do: 'call', call: steps.length + 1, provider: 'a', traits: [], seed });
  }
  return { setup: { b: 'absent', encoding: 'cbor', slowWrites: false }, steps };
}

function* simplify({ setup, steps }: HostTranscript): Generator<HostTranscript> {
  if (setup.b !== 'absent') yield { setup: { ...setup, b: 'absent' }, steps };
  if (setup.slowWrites) yield { setup: { ...setup, slowWrites: false }, steps };
  for (const [at, step] of steps.entries()) {
    // One of these may then do the work of several.
    if (step.do === 'deliver') yield { setup, steps: steps.with(at, { do: 'deliver_all' }) };
    for (const made of isRoundabout(step) ? steps.slice(0, at) : [])
      if (made.do === 'call') yield { setup, steps: steps.with(at, { do: 'cancel', call: made.call }) };
    if (step.do !== 'call') continue;
    // With no permission prompt, the answer that was for it would go to a form.
    const permits = steps.findIndex((later) => later.do === 'answer' && later.call === step.call);
    for (const trait of step.traits) {
      const plainer = steps.with(at, { ...step, traits: step.traits.filter((one) => one !== trait) });
      yield { setup, steps: plainer };
      if (trait === 'ask' && permits >= 0) yield { setup, steps: plainer.toSpliced(permits, 1) };
    }
  }
}

/** The host, broker, link and provider SDK, with puppets for tools or with a user's own code. */
export function hostSubject(code: OwnCode): Subject<HostTranscript> {
  const patience = new Patience();
  let isFirst = true;
  return {
    async improvise(seed, reached) {
      const [schedule] = fc.sample(scheduleArbitrary, { seed, numRuns: 1 });
      if (!schedule) throw new Error('No schedule was drawn.');
      if (!code.tools) return playSchedule(schedule, { reached });
      const options = { code, patience, reached, trace: [] };
      // The first run is calm, so that there is one that passed to hold a later failure against.
      if (isFirst) {
        isFirst = false;
        const transcript = calmRun(code.tools.length, new Dice(seed));
        const { violation, steps } = await simulateSteps(transcript.setup, transcript.steps, options);
        const setup = violation ? transcript.setup : { ...transcript.setup, endless: [...patience.endless] };
        return { transcript: { ...transcript, setup }, violation, steps, trace: options.trace };
      }
      // Every step then goes to the user's own provider.
      const setup = { ...schedule.setup, b: 'absent' as const, endless: [...patience.endless] };
      return { ...(await playSchedule({ ...schedule, setup }, options)), trace: options.trace };
    },
    async play({ setup, steps }, trace) {
      if (!code.tools && steps.some((step) => step.do === 'call' && step.seed !== undefined))
        throw new TypeError(
          'It was recorded with tools of your own. Pass the same ones, with --provider or as `tools`.',
        );
      return simulateSteps(setup, steps, { code, patience, trace, isReplay: true });
    },
    hastily(work) {
      patience.isHasty = true;
      return work().finally(() => {
        patience.isHasty = false;
      });
    },
    simplify,
  };
}
