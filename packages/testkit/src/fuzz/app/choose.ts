import type { Dice } from '../dice.js';
import type { App } from './app.js';
import type { AppCall } from './call.js';
import {
  ASKS,
  FEEDS,
  FLAWS,
  HOOKS,
  INTRUSIONS,
  MODES,
  REFLEXES,
  REPLIES,
  RETURNS,
  type Setup,
  SLOTS,
  SOURCES,
  type Step,
  TRAITS,
} from './transcript.js';

/** Each run has some of these and not others, so that it goes deep into a few. */
export const THEMES = [
  'traps',
  'network',
  'lives',
  'snapshots',
  'permissions',
  'flaws',
  'strangers',
  'closing',
] as const;
type Theme = (typeof THEMES)[number];

const GLOBS = {
  provider: ['pool', 'p*', '*e*t', 'own', 'poo', 'p..l', 'ool'],
  tool: ['act', '*oo*', 't*d', 'a**', 'ac', '[a]ct'],
};

const maybe = <Item>(dice: Dice, items: readonly Item[], odds = 3) =>
  dice.oneIn(odds) ? undefined : dice.pick(items);
const sessionOf = (dice: Dice) => maybe(dice, ['s1', 's1', 's1', 's2', 's3'] as const);

export function chooseSetup(dice: Dice, themes: readonly Theme[]): Setup {
  const isGuarded = themes.includes('permissions');
  const mode = () => (isGuarded && dice.oneIn(2) ? dice.pick(MODES) : 'default');
  const rule = () => ({
    provider: maybe(dice, GLOBS.provider),
    tool: maybe(dice, GLOBS.tool),
    decision: dice.pick(['allow', 'ask', 'ask', 'deny'] as const),
  });
  const slots = SLOTS.filter(() => !dice.oneIn(3));
  return {
    layer: 'app',
    encoding: dice.pick(['cbor', 'json'] as const),
    slots: slots.length > 0 ? slots : ['kept'],
    restart: !dice.oneIn(6),
    affinity: dice.pick(['call', 'session', 'turn'] as const),
    roomy: dice.oneIn(5),
    policy: !dice.oneIn(3),
    handlers: !dice.oneIn(4),
    rules: isGuarded && dice.oneIn(2) ? Array.from({ length: dice.below(4) }, rule) : undefined,
    modes: { s1: mode(), s2: mode() },
  };
}

function newCall(app: App, dice: Dice, themes: readonly Theme[]): Step {
  const call = [...app.calls.keys()].filter((label) => label < 500).length + 1;
  const isFlawed = themes.includes('flaws') && dice.oneIn(3);
  const asks = themes.includes('permissions') ? 2 : 6;
  const earlier = dice.oneIn(3) ? app.calls.get(call - 1)?.step : undefined;
  const slot = dice.pick(dice.oneIn(8) ? SLOTS : app.setup.slots);
  const provider = slot === 'pool1' || slot === 'pool2' ? 'pool' : slot;
  return {
    do: 'call',
    call,
    provider: dice.oneIn(8) ? undefined : provider,
    tool: dice.pick(
      isFlawed && dice.oneIn(4)
        ? (['broken', 'missing'] as const)
        : (['look', 'act', 'act', 'typed', 'work'] as const),
    ),
    session: provider === 'own' && !dice.oneIn(6) ? 's1' : sessionOf(dice),
    turn: maybe(dice, ['t1', 't2'] as const),
    policy: dice.oneIn(asks)
      ? 'ask'
      : dice.oneIn(8)
        ? dice.pick(['deny', 'throw', 'junk'] as const)
        : 'allow',
    // The same again is what meets a grant, a pairing, or the next instance's turn.
    ...earlier,
    ...(earlier && { call, hurry: undefined }),
    traits: TRAITS.filter((trait) =>
      dice.oneIn(trait === 'own_timeouts' || trait === 'consumer' || trait === 'snapshot' ? 2 : 4),
    ),
    flaw: isFlawed ? dice.pick([...FLAWS, 'bad_option', 'bad_args'] as const) : undefined,
    seed: dice.below(64),
  };
}

function forCall({ step: { call }, gates, prompts, run }: AppCall, dice: Dice): Step {
  if (dice.oneIn(14)) return { do: 'cancel', call, by: dice.pick(['signal', 'id'] as const) };
  if (dice.oneIn(8)) {
    const timer = dice.pick([
      'execution',
      'interaction',
      'interaction',
      'permission',
      'permission',
      'deadline',
    ] as const);
    return { do: 'expire', call, timer };
  }
  if (gates.length > 0 && !dice.oneIn(4)) return { do: 'release', call, ok: !dice.oneIn(6) };
  if (prompts.length > 0 && !dice.oneIn(3))
    return { do: 'reply', call, with: dice.pick(dice.oneIn(3) ? REPLIES : REPLIES.slice(0, 3)) };
  return dice.pick<Step>([
    run?.source
      ? { do: 'feed', call, what: dice.pick(FEEDS) }
      : { do: 'return', call, what: dice.pick(RETURNS) },
    run?.source
      ? { do: 'feed', call, what: dice.pick(FEEDS.slice(0, 4)) }
      : { do: 'stream', call, source: dice.pick(SOURCES) },
    run?.source
      ? { do: 'feed', call, what: dice.pick(FEEDS.slice(0, 4)) }
      : { do: 'return', call, what: dice.pick(RETURNS) },
    { do: 'ask', call, form: dice.pick(ASKS) },
    { do: 'ask', call, form: dice.pick(ASKS) },
    { do: 'withdraw', call, newest: dice.oneIn(2) },
    { do: 'progress', call },
  ]);
}

function forTheme(theme: Theme, { setup }: App, dice: Dice): Step | undefined {
  const slot = dice.pick(dice.oneIn(6) ? SLOTS : setup.slots);
  const start: Step = {
    do: 'start',
    slot,
    how: dice.pick(['same', 'same', 'same', 'changed', 'changed', 'fails', 'hangs'] as const),
  };
  const grace: Step = { do: 'tick', timer: 'resume_grace' };
  switch (theme) {
    case 'traps':
      return {
        do: 'trap',
        at: dice.pick(HOOKS),
        does: dice.pick(dice.oneIn(3) ? REFLEXES : REFLEXES.slice(0, -2)),
      };
    case 'network':
      return dice.pick<Step>([
        { do: 'hold', slot },
        { do: 'flow', slot },
        { do: 'flow', slot },
        { do: 'cut', slot },
        start,
        start,
        grace,
      ]);
    case 'lives':
      if (dice.oneIn(12)) return { do: 'remove', slot };
      return dice.pick<Step>([
        { do: 'stop', slot, clean: dice.oneIn(4) },
        start,
        start,
        dice.oneIn(2) ? grace : { do: 'republish', slot },
      ]);
    case 'snapshots':
      return dice.pick<Step>([
        { do: 'snapshot', session: sessionOf(dice) },
        { do: 'republish', slot },
        dice.oneIn(2) ? { do: 'let_go' } : { do: 'stop_waiting' },
        { do: 'wait', provider: maybe(dice, ['pool', 'own', 'kept'] as const), session: sessionOf(dice) },
      ]);
    case 'permissions':
      return dice.pick<Step>([{ do: 'revoke' }, { do: 'swap_ledger' }, { do: 'tick', timer: 'withdrawal' }]);
    case 'strangers':
      return dice.oneIn(2)
        ? { do: 'intrude', how: dice.pick(INTRUSIONS) }
        : { do: 'impostor', seed: dice.below(2 ** 30) };
    case 'closing':
      if (dice.oneIn(5)) return { do: 'close', drain: !dice.oneIn(4), waitForPeople: dice.oneIn(2) };
      return { do: 'tick', timer: dice.oneIn(4) ? 'drain' : 'withdrawal' };
    case 'flaws':
      return dice.oneIn(2)
        ? { do: dice.pick(['misuse', 'guest'] as const), seed: dice.below(2 ** 30) }
        : undefined;
  }
}

/** A step that may or may not be possible. */
export function propose(app: App, dice: Dice, themes: readonly Theme[]): Step | undefined {
  const busy = [...app.calls.values()].filter(
    ({ outcome, gates, prompts, run }) => !outcome || gates.length + prompts.length > 0 || run?.isBusy,
  );
  let step: Step | undefined;
  if (themes.length > 0 && dice.oneIn(3)) step = forTheme(dice.pick(themes), app, dice);
  else if (busy.length === 0 || dice.oneIn(2 + app.unfinished.length)) step = newCall(app, dice, themes);
  else step = forCall(dice.pick(dice.oneIn(2) && app.unfinished.length > 0 ? app.unfinished : busy), dice);
  return step && themes.includes('network') && dice.oneIn(4) ? { ...step, hurry: true } : step;
}
