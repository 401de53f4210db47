import { MOST_CHUNKS } from './moves.js';

export const ADMISSIONS = ['two_step', 'at_once', 'permission'] as const;
/** Room in the shared budget, in chunks: just enough for one call's stream. */
export const SPARE_CHUNKS = MOST_CHUNKS;

/** What is fixed about two calls on one connection. */
export interface PairSetting {
  readonly admissions: readonly (typeof ADMISSIONS)[number][];
  readonly registrations: readonly string[];
  readonly maxCallsPerConnection: number;
}

interface Call {
  readonly phase: 'unmade' | 'dispatched' | 'admitting' | 'running' | 'asking' | 'withdrawing' | 'ended';
  /** How many chunks it holds, once its stream has begun. */
  readonly chunks?: number;
  /** The outcome that waits for a prompt to close. */
  readonly outcome?: string;
}

interface Pair {
  readonly calls: readonly Call[];
  /** The connection has been released, and some call has yet to let go of it. */
  readonly releasing: boolean;
  readonly closed: boolean;
}

const FRAMES = [
  'progress',
  'ask',
  'withdraw',
  'start',
  'chunk',
  'end',
  'result',
  'failed',
  'not_begun',
] as const;
const ACTS = ['invoke', 'accepted', 'rejected', ...FRAMES, 'stranger', 'cancel', 'timer'] as const;
/** `stranger` is a result for the call that comes on another connection. */
export type Act = (typeof ACTS)[number];
export type PairMove = { readonly act: Act; readonly call: number } | { readonly act: 'lose' | 'close' };

export const PAIR_MOVES: readonly PairMove[] = [
  ...[0, 1].flatMap((call) => ACTS.map((act) => ({ act, call }))),
  { act: 'lose' },
  { act: 'close' },
];
export const FIRST_PAIR: Pair = {
  calls: [{ phase: 'unmade' }, { phase: 'unmade' }],
  releasing: false,
  closed: false,
};

/** A call's next state, and what is seen of it on the way: frames, callbacks and its outcome. */
type Change = readonly [Call, ...string[]];

const isHeld = ({ phase }: Call) => phase !== 'unmade' && phase !== 'ended';
const heldChunks = ({ calls }: Pair) => calls.reduce((sum, { chunks = 0 }) => sum + chunks, 0);
const ended = (outcome: string, ...frames: string[]): Change => [{ phase: 'ended' }, ...frames, outcome];

function fail(call: Call, outcome: string, provider: 'working' | 'finished' | 'gone'): Change {
  const cancel = provider === 'working' ? ['cancel'] : [];
  if (call.phase === 'asking' || call.phase === 'admitting')
    return [{ ...call, phase: 'withdrawing', outcome }, ...cancel, 'prompt aborted'];
  return ended(outcome, ...cancel, ...(provider === 'gone' ? [] : ['release']));
}

function interrupt(call: Call, code: string, provider: 'working' | 'gone'): Change {
  if (!isHeld(call) || call.phase === 'withdrawing') return [call];
  const isAdmitted = call.phase === 'running' || call.phase === 'asking';
  return fail(call, isAdmitted ? 'outcome_unknown' : code, provider);
}

function invoke(setting: PairSetting, pair: Pair, at: number): Change {
  if (pair.closed || pair.releasing) return ended('capability_lost');
  if (pair.calls.filter(isHeld).length >= setting.maxCallsPerConnection) return ended('provider_overloaded');
  if (heldChunks(pair) === SPARE_CHUNKS) return ended('limit_exceeded');
  return [{ phase: setting.admissions[at] === 'at_once' ? 'running' : 'dispatched' }, 'call'];
}

/** Frames that are out of order are left to the exploration of one call. */
function onToolFrame(pair: Pair, call: Call, at: number, act: Act): Change | undefined {
  const { phase, chunks } = call;
  if (act === 'progress') return [call, 'progress'];
  if (act === 'failed') return fail(call, 'provider_failed', 'finished');
  if (act === 'not_begun')
    return chunks === undefined ? fail(call, 'provider_rejected', 'finished') : undefined;
  if (phase === 'asking')
    return act === 'withdraw' ? [{ ...call, phase: 'running' }, 'prompt aborted'] : undefined;
  if (act === 'ask') return [{ ...call, phase: 'asking' }, 'form'];
  if (chunks === undefined) {
    if (act === 'start') return [{ ...call, chunks: 0 }, 'credit'];
    return act === 'result' ? ended(`result ${at}`, 'release') : undefined;
  }
  if (act === 'end') return ended(`result ${String(at).repeat(chunks)}`, 'release');
  if (act !== 'chunk' || chunks === MOST_CHUNKS) return undefined;
  if (heldChunks(pair) === SPARE_CHUNKS) return fail(call, 'limit_exceeded', 'working');
  return [{ ...call, chunks: chunks + 1 }, 'credit'];
}

function onAct(setting: PairSetting, pair: Pair, call: Call, at: number, act: Act): Change | undefined {
  const { phase } = call;
  if (act === 'invoke') return phase === 'unmade' ? invoke(setting, pair, at) : undefined;
  if (act === 'cancel') return interrupt(call, 'cancelled', 'working');
  if (act === 'timer') {
    if (phase === 'withdrawing') return ended(call.outcome ?? '', ...(pair.releasing ? [] : ['release']));
    return phase === 'dispatched' || phase === 'running'
      ? interrupt(call, 'timed_out', 'working')
      : undefined;
  }
  if (act === 'stranger' || phase === 'withdrawing' || !isHeld(call)) return [call];
  if (phase === 'running' || phase === 'asking') return onToolFrame(pair, call, at, act);
  if (phase === 'admitting') return undefined;
  if (act === 'rejected') return fail(call, 'provider_rejected', 'finished');
  if (act !== 'accepted') return undefined;
  return setting.admissions[at] === 'permission'
    ? [{ phase: 'admitting' }, 'prompt']
    : [{ phase: 'running' }, 'admitted'];
}

/** What can be seen of a broker after one move. */
export interface Sight {
  /** For each call, in order. */
  readonly events: readonly (readonly string[])[];
  /** The registrations that it has just reported idle. */
  readonly idle: readonly string[];
  readonly held: readonly string[];
  readonly size: number;
  readonly bufferedChunks: number;
  /** For each call, how many timers it has. */
  readonly timers: readonly number[];
}

const heldBy = ({ registrations }: PairSetting, { calls }: Pair) => [
  ...new Set(calls.flatMap((call, at) => (isHeld(call) ? (registrations[at] ?? []) : []))),
];

/** What a move must do to two calls, or undefined if it cannot be made now. */
export function predict(
  setting: PairSetting,
  pair: Pair,
  move: PairMove,
): { next: Pair; sight: Sight } | undefined {
  const changes: Change[] = [];
  for (const [at, call] of pair.calls.entries()) {
    let change: Change | undefined = [call];
    if (move.act === 'lose') change = interrupt(call, 'capability_lost', 'gone');
    else if (move.act === 'close') change = interrupt(call, 'cancelled', 'working');
    else if ('call' in move && move.call === at) change = onAct(setting, pair, call, at, move.act);
    if (!change) return undefined;
    changes.push(change);
  }
  const calls = changes.map(([call]) => call);
  const releasing = (pair.releasing || move.act === 'lose') && calls.some(isHeld);
  const next = { calls, releasing, closed: pair.closed || move.act === 'close' };
  const held = heldBy(setting, next);
  const sight = {
    events: changes.map(([, ...events]) => events),
    idle: heldBy(setting, pair).filter((registration) => !held.includes(registration)),
    held,
    size: calls.filter(isHeld).length,
    bufferedChunks: heldChunks(next),
    timers: calls.map(({ phase }) => Number(['dispatched', 'running', 'withdrawing'].includes(phase))),
  };
  return { next, sight };
}
