import { isDeepStrictEqual } from 'node:util';
import type { Invariant } from '../fuzz/invariants.js';
import type { Counterexample } from './graph.js';
import {
  ADMISSIONS,
  FIRST_PAIR,
  PAIR_MOVES,
  type PairMove,
  type PairSetting,
  predict,
  type Sight,
} from './pair-model.js';
import { PairRig } from './pair-rig.js';

interface PairCount {
  readonly states: number;
  readonly transitions: number;
  readonly counterexample: Counterexample | undefined;
}

const CHECKS: readonly (readonly [keyof Sight, Invariant, string])[] = [
  ['events', 'true-account', 'the frames, callbacks and outcomes of the two calls'],
  ['idle', 'registrations', 'the registrations reported idle'],
  ['held', 'registrations', 'the registrations held'],
  ['size', 'nothing-left', 'the calls that have not settled'],
  ['bufferedChunks', 'nothing-left', 'the chunks charged to the budget'],
  ['timers', 'timer', 'the timers of the two calls'],
];

function* settings(): Generator<PairSetting> {
  for (const [at, one] of ADMISSIONS.entries())
    for (const other of ADMISSIONS.slice(at))
      for (const second of ['a', 'b'])
        for (const maxCallsPerConnection of [2, 1])
          yield { admissions: [one, other], registrations: ['a', second], maxCallsPerConnection };
}

function compare(
  setting: PairSetting,
  path: readonly PairMove[],
  expected: Sight,
  seen: Sight,
): Counterexample | undefined {
  const broken = CHECKS.find(([part]) => !isDeepStrictEqual(seen[part], expected[part]));
  if (!broken) return undefined;
  const [part, invariant, what] = broken;
  const [first] = setting.admissions;
  return {
    invariant,
    message: `${what} are ${JSON.stringify(seen[part])}, not ${JSON.stringify(expected[part])}, with ${JSON.stringify(setting)}`,
    terms: {
      admittedAtOnce: first === 'at_once',
      asksPermission: first === 'permission',
      hasFormHandler: true,
      hasConsumer: false,
      resetOnProgress: false,
      canReconcile: false,
      isDurable: false,
    },
    events: path.map((move) => ('call' in move ? `${move.act} ${move.call}` : move.act)),
  };
}

/** A broker cannot be copied, so once a move has left a state, a new one is led back there by the shortest way. */
function visit(setting: PairSetting): PairCount {
  const start: readonly PairMove[] = [];
  const queue = [{ pair: FIRST_PAIR, path: start }];
  const seen = new Set([JSON.stringify(FIRST_PAIR)]);
  let transitions = 0;
  for (const { pair, path } of queue) {
    const here = JSON.stringify(pair);
    let rig: PairRig | undefined;
    let made = path;
    for (const move of PAIR_MOVES) {
      const predicted = predict(setting, pair, move);
      if (!predicted) continue;
      if (!rig) {
        rig = new PairRig(setting);
        made = path;
        for (const one of path) rig.make(one);
      }
      rig.make(move);
      made = [...made, move];
      transitions++;
      const counterexample = compare(setting, made, predicted.sight, rig.look());
      if (counterexample) return { states: seen.size, transitions, counterexample };
      const key = JSON.stringify(predicted.next);
      if (!seen.has(key)) queue.push({ pair: predicted.next, path: [...path, move] });
      seen.add(key);
      if (key !== here) rig = undefined;
    }
  }
  return { states: seen.size, transitions, counterexample: undefined };
}

function visitAll(): PairCount {
  let states = 0;
  let transitions = 0;
  for (const setting of settings()) {
    const found = visit(setting);
    states += found.states;
    transitions += found.transitions;
    if (found.counterexample) return { states, transitions, counterexample: found.counterexample };
  }
  return { states, transitions, counterexample: undefined };
}

/**
 * Makes every move in every state of two calls on one connection of a real broker. It checks what they share:
 * the routing of frames, the connection and its limit, registrations, the byte budget, and closing.
 */
export function visitPairs(): PairCount {
  // Most calls end in an error, and their stacks would cost more time and memory than all the rest.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return visitAll();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
