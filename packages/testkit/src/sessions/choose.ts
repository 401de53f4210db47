import type { Dice } from '../fuzz/dice.js';
import type { Call } from './facts.js';
import type { Stage } from './stage.js';
import {
  CLIENTS,
  LINK_ACTS,
  MODES,
  SCOPES,
  SESSIONS,
  type Setup,
  type Size,
  type Step,
} from './transcript.js';

type Kind = Step['do'];

/** How often each kind of step is tried. Each run leaves out some of the rarer, and so does more of the rest. */
const COMMON: readonly Kind[] = ['call', 'tool', 'answer', 'decide', 'open', 'restart'];
const WEIGHTS: readonly (readonly [number, ...Kind[]])[] = [
  [7, 'call', 'decide'],
  [5, 'answer', 'tool'],
  [3, 'repeat', 'turn', 'reader'],
  [2, 'cancel', 'mode', 'revoke', 'prompt', 'wait', 'disk', 'restart'],
  [1, 'open', 'redefine', 'stop', 'cut', 'delete', 'dashboard', 'await'],
];

/** What a durable run has more of. */
const DURABLE: typeof WEIGHTS = [
  [5, 'restart', 'link'],
  [2, 'tool', 'answer', 'decide'],
];

export function chooseSetup(dice: Dice, mustBeDurable: boolean): Setup {
  const setup: Setup = {
    layer: 'sessions',
    store: dice.oneIn(4) ? 'file' : 'memory',
    handlers: dice.oneIn(3),
    log: dice.pick(['whole', 'whole', 'few', 'light']),
    retain: dice.pick(['all', 'all', 'bytes', 'days']),
  };
  const durable = mustBeDurable || (setup.store === 'file' && dice.oneIn(2));
  return durable ? { ...setup, store: 'file', durable } : setup;
}

function propose(
  kind: Kind,
  { model, server, grants, isWritable }: Stage,
  dice: Dice,
  hasLarge: boolean,
): Step {
  const calls = [...model.calls.values()];
  const sometimes = (odds: number) => (dice.oneIn(odds) ? true : undefined);
  /** Mostly the latest that fit, so that rivals meet. */
  const callThat = (fits: (call: Call) => boolean) => {
    const fitting = calls.filter(fits).slice(dice.oneIn(4) ? 0 : -2);
    return fitting.length > 0 ? dice.pick(fitting).plan.call : 0;
  };
  const session = dice.oneIn(4) ? 't' : 's';
  const client = dice.pick(CLIENTS);
  const by = model.setup.handlers && dice.oneIn(3) ? 'app' : client;
  const size: Size = hasLarge && dice.oneIn(6) ? 'large' : dice.oneIn(4) ? 'medium' : 'small';
  const lost = sometimes(12);
  const isLate = dice.oneIn(5);
  const turns = model.lives.get(session)?.turns.size ?? 0;
  const turn = Math.max(0, turns - dice.below(2));
  switch (kind) {
    case 'call': {
      const via =
        server.puppets.turns.has(session) && dice.oneIn(2)
          ? 'turn'
          : dice.pick(['call', 'call', 'run', 'run', 'app'] as const);
      const id =
        via === 'app' || via === 'turn' || dice.oneIn(3)
          ? undefined
          : calls.length + 1 - (dice.oneIn(5) ? dice.below(calls.length + 1) : 0);
      const tool = dice.pick([
        'look',
        'look',
        'look',
        'edit',
        'edit',
        'edit',
        'edit',
        'send',
        'wipe',
      ] as const);
      const script = dice.pick(['returns', 'asks', 'waits'] as const);
      const stubborn = model.setup.durable && sometimes(3);
      return {
        do: kind,
        call: calls.length + 1,
        session,
        client,
        via,
        id,
        tool,
        size,
        script,
        stubborn,
        lost,
      };
    }
    case 'repeat':
      return { do: kind, call: callThat(() => true), client, via: dice.pick(['call', 'run']), lost };
    case 'cancel':
      return {
        do: kind,
        call: callThat(({ ending }) => isLate || !ending),
        by: dice.oneIn(2) ? client : 'caller',
      };
    case 'tool':
      return {
        do: kind,
        call: callThat(({ act, straggle, ending }) => !ending && (act ?? straggle) !== undefined),
        act: dice.pick(['ask', 'ask', 'progress', 'return', 'return', 'throw', 'refuse']),
        size,
      };
    case 'answer': {
      const call = callThat(({ forms }) => forms.some(({ id, resolution }) => id && (isLate || !resolution)));
      const form = Math.max(0, (model.calls.get(call)?.forms.length ?? 0) - (dice.oneIn(8) ? 2 : 1));
      const answer =
        size === 'large' ? 'long' : dice.pick(['one', 'one', 'two', 'decline', 'invalid'] as const);
      return { do: kind, call, form, by, with: answer, astray: sometimes(15), lost };
    }
    case 'decide': {
      const call = callThat(
        ({ permission: { id, resolution } }) => id !== undefined && (isLate || !resolution),
      );
      return {
        do: kind,
        call,
        by,
        with: dice.pick([...SCOPES, 'once', 'session', 'deny']),
        astray: sometimes(15),
        lost,
      };
    }
    case 'revoke':
      return { do: kind, grant: Math.max(0, grants.length - 1 - dice.below(2)) };
    case 'open':
      return { do: kind, session: SESSIONS.find((name) => !model.live(name)) ?? session };
    case 'delete':
      return { do: kind, session, client };
    case 'mode':
      return { do: kind, session, client, mode: dice.pick(MODES) };
    case 'prompt':
      return { do: kind, session, client, turn, size, stubborn: dice.oneIn(4), lost };
    case 'turn':
      return { do: kind, session, act: dice.pick(['say', 'say', 'say', 'think', 'return', 'throw']), size };
    case 'stop':
      return { do: kind, session, client, turn: dice.oneIn(3) ? undefined : turn };
    case 'reader':
      return { do: kind, session, act: dice.pick(['start', 'start', 'stop', 'pause']) };
    case 'wait':
      return { do: kind, ms: dice.pick([200, 200, 1_000, 2_000, 4_000, 4_000, 12_000]) };
    case 'disk':
      return { do: kind, writable: !isWritable, full: isWritable ? sometimes(2) : undefined };
    case 'restart': {
      const crash = !dice.oneIn(3);
      if (!model.setup.durable) return { do: kind, crash };
      const how = crash
        ? { stopping: dice.oneIn(5) ? dice.below(5) : undefined, heard: sometimes(2) }
        : { sameHost: sometimes(2) };
      return {
        do: kind,
        crash,
        ...how,
        back: dice.oneIn(2) ? undefined : dice.pick(['first', 'first', 'later'] as const),
      };
    }
    case 'link':
      return { do: kind, act: model.isApart ? 'back' : dice.pick(LINK_ACTS) };
    case 'await':
      return { do: kind, call: callThat(({ ending }) => !ending), client };
    case 'dashboard':
    case 'redefine':
    case 'cut':
      return { do: kind };
  }
}

/** The steps of one run. Many of them will not be possible, which costs nothing. */
export function* chooseSteps(stage: Stage, dice: Dice): Generator<Step> {
  const kinds = [...WEIGHTS, ...(stage.remote ? DURABLE : [])].flatMap(([weight, ...ofWeight]) =>
    ofWeight.flatMap((kind) =>
      COMMON.includes(kind) || !dice.oneIn(3) ? Array.from({ length: weight }, () => kind) : [],
    ),
  );
  const restsOneIn = dice.pick([3, 6, 12]);
  const hasLarge = dice.oneIn(4);
  yield { do: 'open', session: 's' };
  for (let left = 20 + dice.below(50); left > 0; left--) {
    const isStuck = !stage.model.live('s') || !stage.isWritable;
    const kind = isStuck && dice.oneIn(4) ? (stage.isWritable ? 'open' : 'disk') : dice.pick(kinds);
    const ticks = dice.oneIn(restsOneIn) ? undefined : dice.pick([0, 0, 1, 1, 2, 3, 5, 12]);
    yield { ...propose(kind, stage, dice, hasLarge), ticks };
  }
}
