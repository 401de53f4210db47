import type { Dice } from './dice.js';
import { FORGERIES, type Forgery } from './forgeries.js';
import type { Simulation } from './simulation.js';
import { type ProviderName, type Step, type StepOf, TRAITS } from './transcript.js';

/** Kinds of trouble. Each run allows only some, since a run with all of them ends its calls before they get far. */
export const TROUBLES = ['cancels', 'timeouts', 'drops', 'restarts', 'shutdown'] as const;
export type Trouble = (typeof TROUBLES)[number];

const MOST_CALLS = 6;
const MOST_LIVE_CALLS = 3;

type Proposal = (sim: Simulation, dice: Dice, call: number, provider: ProviderName) => Step | undefined;

const TRAIT_ODDS = {
  read_only: 3,
  ask: 3,
  deny: 24,
  slow_policy: 8,
  consumer: 2,
  reset_on_progress: 3,
  stubborn: 3,
  immediate: 5,
};
const ACTS: StepOf<'tool'>['act'][] = [
  'ask',
  'ask',
  'ask',
  'withdraw',
  'progress',
  'stream',
  'stream',
  'yield',
  'yield',
  'yield',
  'yield',
];
const ENDINGS: StepOf<'tool'>['act'][] = [
  'return',
  'return',
  'return_large',
  'return_large',
  'throw',
  'refuse',
];
const AFTERMATH: Forgery[] = [
  'claim',
  'claim',
  'claim',
  'reconciled_yes',
  'reconciled_no',
  'reconciled_maybe',
  'malformed_reconciled',
];
const REPLIES: StepOf<'answer'>['with'][] = ['decline', 'cancel', 'invalid', 'throw'];

/** What an honest provider might send next, so that a rogue's calls get deep before it strays. */
function plausible(sim: Simulation, call: number): Forgery[] {
  const model = sim.calls.get(call)?.model;
  if (model?.stage === 'checking') return ['accepted'];
  if (model?.open) return ['progress', 'withdrawal'];
  if (!model?.result) return ['form', 'form', 'form_with_old_id', 'start', 'stream', 'progress', 'not_begun'];
  return model.result.stream
    ? ['chunk', 'chunk', 'chunk', 'chunk', 'form', 'end']
    : [model.result.chunks < 3 ? 'chunk' : 'end'];
}

const seedFor = (sim: Simulation, provider: ProviderName | undefined, dice: Dice) =>
  sim.own && provider === 'a' ? { seed: dice.below(2 ** 30) } : {};

const newCall: Proposal = (sim, dice, _call, provider) => {
  const live = [...sim.calls.values()].filter(({ outcome }) => !outcome).length;
  if (sim.calls.size >= MOST_CALLS || !dice.oneIn(1 + 2 * live) || live >= MOST_LIVE_CALLS) return undefined;
  const traits = TRAITS.filter((trait) => dice.oneIn(TRAIT_ODDS[trait]));
  // The same call again is what a person does after one has gone wrong.
  const earlier =
    sim.own && dice.oneIn(2) ? sim.calls.get(1 + dice.below(sim.calls.size || 1))?.step : undefined;
  const seed = earlier?.provider === provider ? { seed: earlier.seed } : seedFor(sim, provider, dice);
  return { do: 'call', call: sim.calls.size + 1, provider, traits, ...seed };
};

/** A user's tool is most often wrong about a form that ends otherwise than it hoped. */
const spoilForm: Proposal = (sim, dice) => {
  const asking = [...sim.calls.values()].filter(
    ({ model, step }) => model.open !== null && step.seed !== undefined,
  );
  if (asking.length === 0) return sim.own && { do: 'deliver_all' };
  const { call } = dice.pick(asking).step;
  return dice.pick<Step>([
    { do: 'cancel', call },
    { do: 'expire', call, timer: 'interaction' },
    { do: 'answer', call, prompt: 0, with: 'cancel' },
    { do: 'answer', call, prompt: 0, with: 'decline' },
  ]);
};

const anyClock = (dice: Dice) => dice.pick(['host', 'host', 'a', 'b'] as const);

/** Keeps an answer's write waiting: another call fills the link first, and then the form is answered. */
const crowdAnswer: Proposal = (sim, dice) => {
  const asking = sim.setup.slowWrites && [...sim.calls.values()].find(({ model }) => model.open !== null);
  if (!asking) return undefined;
  const { call, provider } = asking.step;
  const isCrowded = sim.peers.get(provider)?.sockets[0]?.held('provider');
  if (isCrowded) return { do: 'answer', call, prompt: 0, with: 'accept', ...seedFor(sim, provider, dice) };
  if (sim.calls.size >= MOST_CALLS || provider !== 'a') return undefined;
  return { do: 'call', call: sim.calls.size + 1, provider, traits: [], ...seedFor(sim, provider, dice) };
};

/** Makes things happen to a call whose answer is being written, without the delivery that would end the write. */
const crossAnswer: Proposal = (sim, dice) => {
  const writing = [...sim.calls.values()].find(({ model }) => model.writing);
  if (!writing) return undefined;
  const { call, provider } = writing.step;
  if (dice.oneIn(2)) return { do: 'deliver', provider, to: 'host', age: 0 };
  return { do: 'tool', call, act: dice.pick(dice.oneIn(6) ? ENDINGS : ACTS) };
};

/** Gives up on a hello that is still in transit and lets a later one pass it. */
const overtakeHello: Proposal = (sim, _dice, _call, provider) => {
  const [newest, older] = sim.peers.get(provider)?.sockets ?? [];
  if (older?.held('host')) return { do: 'deliver', provider, to: 'host', age: 0 };
  return newest?.held('host') ? { do: 'tick', on: provider, timer: 'handshake' } : undefined;
};

/** Says something of a call that has ended: the rogue's own, or one that it has no right to. */
const forgeAftermath: Proposal = (sim, dice) => {
  const ended = [...sim.calls.values()].filter(({ model }) => model.inDoubt || !model.connected);
  if (ended.length === 0) return undefined;
  return { do: 'forge', call: dice.pick(ended).step.call, frame: dice.pick(AFTERMATH) };
};

/** Ends a link that has calls while its provider lives, so that the provider comes back holding them. */
const outlastLink: Proposal = (sim, dice, call) => {
  const { step, model } = sim.calls.get(call) ?? {};
  if (!step || !model?.committed || !model.connected) return undefined;
  const { provider } = step;
  if (sim.peers.get(provider)?.link === 'up')
    return dice.oneIn(3) ? { do: 'cut', provider, noticedBy: 'both' } : undefined;
  return { do: 'tick', on: dice.pick(['host', provider] as const), timer: 'resume_grace' };
};

const proposals: [weight: number, trouble: Trouble | undefined, Proposal][] = [
  [14, undefined, newCall],
  [14, undefined, () => ({ do: 'deliver_all' })],
  [
    20,
    undefined,
    (_, dice, _call, provider) => ({
      do: 'deliver',
      provider,
      to: dice.pick(['host', 'provider'] as const),
      age: dice.oneIn(4) ? 1 : 0,
    }),
  ],
  [8, undefined, (_, _dice, call) => ({ do: 'rule', call })],
  [20, undefined, (_, dice, call) => ({ do: 'tool', call, act: dice.pick(dice.oneIn(6) ? ENDINGS : ACTS) })],
  [
    12,
    undefined,
    (sim, dice, call) => ({
      do: 'answer',
      call,
      prompt: dice.oneIn(4) ? 1 : 0,
      with: dice.oneIn(4) ? dice.pick(REPLIES) : 'accept',
      ...seedFor(sim, sim.calls.get(call)?.step.provider, dice),
    }),
  ],
  [8, undefined, (_, dice, call) => ({ do: 'consume', call, fail: dice.oneIn(16) })],
  [
    12,
    undefined,
    (sim, dice, call) => {
      const isOwn = sim.calls.get(call)?.step.provider === 'b';
      if (!isOwn && !dice.oneIn(6)) return undefined;
      return {
        do: 'forge',
        call,
        frame: dice.pick(isOwn && !dice.oneIn(4) ? plausible(sim, call) : FORGERIES),
      };
    },
  ],
  [
    8,
    undefined,
    (_, dice) => ({
      do: 'tick',
      on: anyClock(dice),
      timer: dice.pick(['flush', 'reconnect', 'reconnect', 'withdrawal', 'drain'] as const),
    }),
  ],
  [12, undefined, spoilForm],
  [16, undefined, crowdAnswer],
  [40, undefined, crossAnswer],
  [12, undefined, forgeAftermath],
  [16, 'drops', overtakeHello],
  [10, 'restarts', outlastLink],
  [16, 'restarts', (_, _dice, _call, provider) => ({ do: 'tick', on: provider, timer: 'reconnect' })],
  [1, 'restarts', (_, _dice, _call, provider) => ({ do: 'tick', on: provider, timer: 'reattach' })],
  [1, undefined, (_, _dice, _call, provider) => ({ do: 'republish', provider })],
  [2, 'cancels', (_, _dice, call) => ({ do: 'cancel', call })],
  [
    4,
    'timeouts',
    (_, dice, call) => ({
      do: 'expire',
      call,
      timer: dice.pick(['execution', 'interaction', 'interaction', 'permission', 'deadline'] as const),
    }),
  ],
  [
    2,
    'drops',
    (_, dice, _call, provider) => ({
      do: 'cut',
      provider,
      noticedBy: dice.pick(['both', 'both', 'host', 'provider', 'provider', 'neither'] as const),
    }),
  ],
  [12, 'drops', (_, _dice, _call, provider) => ({ do: 'tick', on: provider, timer: 'reconnect' })],
  [
    4,
    'drops',
    (_, dice) => ({
      do: 'tick',
      on: anyClock(dice),
      timer: dice.pick(['heartbeat', 'handshake', 'handshake'] as const),
    }),
  ],
  [3, 'restarts', (_, dice) => ({ do: 'tick', on: anyClock(dice), timer: 'resume_grace' })],
  [
    1,
    'restarts',
    (_, dice, _call, provider) =>
      dice.pick<Step>([{ do: 'restart', provider, clean: dice.oneIn(2) }, { do: 'garble' }, { do: 'sleep' }]),
  ],
  [1, 'shutdown', (_, dice) => (dice.oneIn(3) ? { do: 'shutdown', drain: dice.oneIn(2) } : undefined)],
];

/** Makes the function that proposes a run's steps. A proposal may turn out not to be possible. */
export function proposer(sim: Simulation, troubles: readonly Trouble[]): (dice: Dice) => Step | undefined {
  const allowed = proposals.filter(([, trouble]) => !trouble || troubles.includes(trouble));
  const wheel = allowed.flatMap(([weight, , propose]) => Array.from({ length: weight }, () => propose));
  const providers: ProviderName[] = sim.setup.b === 'absent' ? ['a'] : ['a', 'b'];
  return (dice) => {
    const pick = () => 1 + dice.below(sim.calls.size || 1);
    const first = pick();
    // Calls that have ended still get their share of late events, but the smaller share.
    return dice.pick(wheel)(sim, dice, sim.calls.get(first)?.outcome ? pick() : first, dice.pick(providers));
  };
}
