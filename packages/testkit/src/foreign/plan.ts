import { Dice } from '../fuzz/dice.js';
import { advance, type Model, type Phase, phaseOf } from './model.js';
import {
  ANSWERS,
  type CommandTranscript,
  FILLERS,
  FLAWS,
  type Order,
  QUIRKS,
  SAMPLES,
  type Step,
} from './transcript.js';

const FIXTURES = ['echo', 'count', 'fail', 'wait', 'ask', 'withdraw', 'bytes', 'stream', 'refuse'] as const;
/** Starting a process costs more than many steps do, so runs are long. */
const MOST_STEPS = 120;
const MOST_AT_ONCE = 6;

type Move = Exclude<Step['do'], 'call' | 'ping' | 'close'>;
const ENDINGS: Move[] = ['cancel', 'release', 'novelty'];
const times = (count: number, move: Move) => Array.from({ length: count }, () => move);
/** Weighted, so that most calls get far before they are ended. */
const MOVES: Record<Phase, readonly Move[]> = {
  waiting: [...times(12, 'admit'), ...times(2, 'check'), 'overtake', ...ENDINGS],
  running: [...times(3, 'check'), ...ENDINGS],
  asking: [...times(8, 'answer'), ...times(5, 'answer_withdrawn'), 'check', 'overtake', ...ENDINGS],
  sending: [...times(8, 'credit'), ...times(3, 'check'), ...times(2, 'drain'), 'overtake', ...ENDINGS],
  over: [...times(4, 'check'), 'release', ...ENDINGS],
  cancelled: ['check', 'release', 'release', 'novelty'],
  released: ['check'],
};

function orderOf(dice: Dice, call: number, tool: Order['tool']): Order {
  const head = { do: 'call', call } as const;
  const fill = () => ({ with: dice.pick(FILLERS), spare: dice.below(dice.pick([8, 200, 4_000])) });
  switch (tool) {
    case 'echo':
      return { ...head, tool, value: dice.oneIn(3) ? fill() : dice.pick(SAMPLES), admitted: dice.oneIn(2) };
    case 'fail':
      return dice.oneIn(2) ? { ...head, tool, message: fill() } : { ...head, tool };
    case 'refuse':
      return { ...head, tool, forms: dice.below(3), ...(dice.oneIn(2) && { message: fill() }) };
    case 'ask':
      return { ...head, tool, forms: dice.pick([0, 1, 1, 2, 2, 3]) };
    case 'bytes':
      // The middle two are about where a result stops fitting in a message, in JSON and in CBOR.
      return {
        ...head,
        tool,
        length: dice.pick([0, 5_950, 7_980, 30_000]) + dice.below(dice.pick([2, 200])),
      };
    case 'stream':
      return { ...head, tool, length: dice.pick([0, 1, 1_024, 1_025, 2_048, 3_000, 9_000]) };
    case 'unfit':
      return { ...head, tool, flaw: dice.pick(FLAWS) };
    default:
      return { ...head, tool };
  }
}

function propose(dice: Dice, model: Model, tools: readonly Order['tool'][], atOnce: number): Step {
  const live = [...model.values()].filter(({ ended }) => ended !== 'release');
  if (live.length === 0 || (live.length < atOnce && dice.oneIn(2))) {
    const tool = dice.oneIn(10) ? dice.pick(['unfit', 'unknown'] as const) : dice.pick(tools);
    return orderOf(dice, model.size + 1, tool);
  }
  if (dice.oneIn(20)) return { do: dice.pick(['ping', 'novelty'] as const) };
  const chosen = dice.pick(live);
  return moveOn(dice, chosen.order.call, phaseOf(chosen));
}

function moveOn(dice: Dice, call: number, phase: Phase): Step {
  const move = dice.pick(MOVES[phase]);
  if (move === 'answer') return { do: move, call, with: dice.pick([...ANSWERS, 'long', 'long'] as const) };
  if (move === 'credit') return { do: move, call, chunks: dice.pick([1, 1, 1, 1, 2, 3, 0]) };
  return { do: move, call };
}

/** Makes up a whole run, from the seed and the names of the provider's tools alone. */
export function plan(seed: number, offered: ReadonlySet<string>): CommandTranscript {
  const dice = new Dice(seed);
  const all = FIXTURES.filter((tool) => offered.has(tool));
  // A run of few tools often has several calls of one tool at once, which is when they get mixed up.
  const tools = dice.oneIn(3) ? all : [dice.pick(all), dice.pick(all), dice.pick(all)];
  const quirks = QUIRKS.filter(() => dice.oneIn(3));
  const atOnce = 2 + dice.below(MOST_AT_ONCE - 1);
  const length = MOST_STEPS / 2 + dice.below(MOST_STEPS / 2);
  const steps: Step[] = [];
  let model: Model = new Map();
  let last: number | undefined;
  while (steps.length < length) {
    // Two frames of one call, back to back, are what a race between them needs.
    const again = last !== undefined && dice.oneIn(4) ? model.get(last) : undefined;
    const step = again ? moveOn(dice, again.order.call, phaseOf(again)) : propose(dice, model, tools, atOnce);
    const next = advance(model, step);
    if (!next) continue;
    model = next;
    last = 'call' in step ? step.call : undefined;
    const isPlain = step.do === 'check' || step.do === 'drain' || dice.oneIn(2);
    steps.push(isPlain ? step : { ...step, write: dice.pick(['list', 'list', 'glued', 'split'] as const) });
  }
  if (dice.oneIn(6)) steps.push({ do: 'close' });
  return { setup: { layer: 'command', quirks }, steps };
}
