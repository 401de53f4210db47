import { messageOf } from '#protocol';
import { settle } from '../../settle.js';
import { Dice } from '../dice.js';
import { watchStrays } from '../strays.js';
import type { Subject, Verdict } from '../subject.js';
import type { TraceEntry } from '../trace.js';
import { App } from './app.js';
import { check } from './check.js';
import { chooseSetup, propose, THEMES } from './choose.js';
import { perform } from './perform.js';
import { type AppTranscript, type Setup, SLOTS, type Step } from './transcript.js';

const MOST_STEPS = 50;
/** Each round of healing takes every call past one more thing that it waits for. */
const MOST_ROUNDS = 200;
/** Compiling a JSON Schema loads a module the first time, which takes real time. */
const LOADING_MS = 20_000;

let hasLoaded = false;

type Take = (step: Step) => Promise<boolean>;

/** What people, tools and networks do when nothing is going wrong. */
function cooperation(app: App): Step[] {
  return [
    ...SLOTS.map((slot): Step => ({ do: 'flow', slot })),
    ...SLOTS.filter(
      (slot) => !app.processes[slot].isCalm || app.unfinished.some(({ slots }) => slots.includes(slot)),
    ).map((slot): Step => ({ do: 'start', slot, how: 'same' })),
    ...[...app.calls.keys()].flatMap((call): Step[] => [
      { do: 'release', call, ok: true },
      { do: 'reply', call, with: 'once' },
      { do: 'return', call, what: 'json' },
      { do: 'feed', call, what: 'end' },
    ]),
    { do: 'let_go' },
  ];
}

async function heal(app: App, take: Take): Promise<void> {
  app.note('caller', 'caller', 'the faults stop');
  app.traps.clear();
  for (let round = 0, moved = true; moved && round < MOST_ROUNDS && !app.isClosed; round++) {
    await app.deliver();
    moved = false;
    for (const step of cooperation(app)) moved = (await take(step)) || moved;
  }
  for (const call of app.unfinished) call.flag('calls-end', 'it never ends');
}

/** Also after a failure, so that nothing of this run is left to disturb the next. */
async function tearDown(app: App): Promise<void> {
  const processes = Object.values(app.processes);
  app.note('caller', 'caller', 'everything is closed');
  app.traps.clear();
  app.close({ drain: false, waitForPeople: true });
  for (const process of processes) process.isHeld = false;
  await app.deliver();
  for (const process of processes) process.stop(false);
  for (const step of cooperation(app)) if ('call' in step) perform(app, step);
  await settle();
  await app.deliver();
  check(app, true);
  app.expect('nothing-left', "the host's timers", app.clock.pending(), []);
  app.expect('nothing-left', 'who was never announced as gone', app.announced, []);
  app.expect(
    'nothing-left',
    'what the host lists',
    [...app.host.tools(), ...app.host.providers(), ...app.host.health()],
    [],
  );
  for (const { slot, isIdle } of processes)
    if (!isIdle) app.flag('nothing-left', `${slot} has a timer, a promise or a process left`);
}

async function simulate(
  setup: Setup,
  trace: TraceEntry[] | undefined,
  drive: (app: App, take: Take) => Promise<void>,
): Promise<Verdict> {
  const app = new App(setup, trace);
  let steps = 0;
  const take: Take = async (step) => {
    if (app.violation) return false;
    const told = trace?.length;
    const { do: name, ...details } = step;
    if (trace) app.note('caller', 'caller', `${name} ${JSON.stringify(details)}`);
    const taking = perform(app, step);
    if (!taking) {
      if (told !== undefined) trace?.splice(told);
      return false;
    }
    await taking;
    await settle();
    // A port closes on a later turn of the event loop.
    await (step.hurry ? settle() : app.deliver());
    check(app, !step.hurry);
    app.clock.stall(1);
    steps++;
    return true;
  };
  const unwatch = watchStrays((message) => app.flag('nothing-left', message));
  try {
    const started = setup.slots.map((slot) => app.processes[slot]);
    for (const one of started) one.start('same');
    const until = Date.now() + LOADING_MS;
    do await app.deliver();
    while (
      !app.violation &&
      started.some(({ isStarting }) => isStarting) &&
      !(hasLoaded || Date.now() > until)
    );
    hasLoaded = true;
    check(app, true);
    if (!app.violation) trace?.splice(0);
    await drive(app, take);
    await heal(app, take);
    await tearDown(app);
  } catch (error) {
    app.flag('true-account', `the host threw: ${messageOf(error)}`);
  } finally {
    unwatch();
  }
  return { violation: app.violation, steps };
}

/** A host as an app uses it: with rules, grants, journals, instances, restarts, and callbacks that misbehave. */
export const appSubject: Subject<AppTranscript> = {
  async improvise(seed) {
    const dice = new Dice(seed);
    const themes = THEMES.filter(() => dice.below(5) < 2);
    const setup = chooseSetup(dice, themes);
    const steps: Step[] = [];
    const verdict = await simulate(setup, undefined, async (app, take) => {
      const length = 5 + dice.below(MOST_STEPS - 5);
      for (
        let tries = 0;
        tries < 10 * length && steps.length < length && !app.violation && !app.isClosed;
        tries++
      ) {
        const step = propose(app, dice, themes);
        if (step && (await take(step))) steps.push(step);
      }
    });
    return { ...verdict, transcript: { setup, steps } };
  },

  play: ({ setup, steps }, trace) =>
    simulate(setup, trace, async (_, take) => {
      for (const step of steps) await take(step);
    }),

  *simplify({ setup, steps }) {
    for (const slot of setup.slots.length > 1 ? setup.slots : [])
      yield { setup: { ...setup, slots: setup.slots.filter((one) => one !== slot) }, steps };
    if (setup.rules) yield { setup: { ...setup, rules: undefined }, steps };
    for (const [at, step] of steps.entries()) {
      if (step.hurry) yield { setup, steps: steps.with(at, { ...step, hurry: undefined }) };
      if (step.do !== 'call') continue;
      for (const trait of step.traits)
        yield {
          setup,
          steps: steps.with(at, { ...step, traits: step.traits.filter((one) => one !== trait) }),
        };
    }
  },
};
