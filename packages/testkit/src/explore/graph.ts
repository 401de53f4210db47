import { step } from 'capbroker/broker';
import type { Violation } from '../fuzz/invariants.js';
import { advance } from './advance.js';
import { first, type Kind } from './kinds.js';
import { CONNECTION_LOST, movesOf, type Node } from './moves.js';

export interface Counterexample extends Violation {
  readonly terms: Omit<Kind, 'limits'>;
  /** The shortest way there. */
  readonly events: readonly string[];
}

/** All that one kind of call can reach. */
interface Graph {
  readonly states: number;
  readonly transitions: number;
  readonly counterexample: Counterexample | undefined;
}

/** `terms` never change, and `detail` and `cause` are only carried along, so none of them tells two states apart. */
function keyOf({ state, ...rest }: Node): string {
  const failure = state.phase === 'withdrawing' && { ...state.failure, detail: '', cause: '' };
  return JSON.stringify([{ ...state, terms: null, failure }, rest]);
}

const hasSameParts = <Parts extends object>(one: Parts, other: Parts, ...except: (keyof Parts)[]) => {
  for (const key in one) if (one[key] !== other[key] && !except.includes(key)) return false;
  return true;
};

/** Most events change nothing, and this is much quicker than `keyOf`. Nothing is owed between steps. */
const isUnchanged = (before: Node, after: Node) =>
  hasSameParts(before, after, 'model') &&
  hasSameParts(before.model, after.model, 'owedFrames', 'owedEffects');

/** One that waits only for its provider's word has no timer, and is bounded by what the host keeps of such calls. */
const isAtRest = ({ state: { phase }, keeping }: Node) =>
  phase === 'ended' || phase === 'parked' || (phase === 'settled' && keeping === 0);

/** A state from which the events that are bound to happen never lead to the end, if there is one. */
function findStuck(nodes: readonly Node[], certain: readonly (readonly number[])[]): number {
  const ends = nodes.map(isAtRest);
  for (let grew = true; grew; ) {
    grew = false;
    for (const [at, targets] of certain.entries()) {
      if (ends[at] || !targets.some((target) => ends[target])) continue;
      ends[at] = grew = true;
    }
  }
  return ends.indexOf(false);
}

/** Runs the real `step` on every event in every state, breadth first. `onRule` hears of each transition. */
export function buildGraph(terms: Kind, onRule: (from: string, event: string, to: string) => void): Graph {
  const start = first(terms);
  const nodes = [start.node];
  const ids = new Map([[keyOf(start.node), 0]]);
  const paths: (readonly string[])[] = [[]];
  const certain: number[][] = [];
  let transitions = 0;
  let broken = start.violation && { ...start.violation, events: [terms.stored ? 'restore' : 'dispatch'] };

  for (const [at, node] of nodes.entries()) {
    if (broken) break;
    const sure: number[] = [];
    for (const move of movesOf(node)) {
      const transition = step(node.state, move.event);
      const { node: reached, violation, ending } = advance(node, terms, move, transition);
      const events = () => [...(paths[at] ?? []), move.name];
      const key = isUnchanged(node, reached) ? undefined : keyOf(reached);
      const id = key ? (ids.get(key) ?? nodes.length) : at;
      if (key && id === nodes.length) {
        ids.set(key, id);
        nodes.push(reached);
        paths.push(events());
      }
      transitions++;
      broken ??= violation && { ...violation, events: events() };
      // A host waits only so long for the provider of a restored call.
      if (move.isCertain || (node.state.phase === 'detached' && move.name === CONNECTION_LOST)) sure.push(id);
      const isIgnored = transition.effects.length === 0 && reached.state.phase === node.state.phase;
      if (!isIgnored)
        onRule(
          node.state.phase,
          move.name,
          ending ? `${reached.state.phase} ${ending}` : reached.state.phase,
        );
    }
    certain.push(sure);
  }

  const stuck = broken ? -1 : findStuck(nodes, certain);
  if (stuck >= 0)
    broken = {
      invariant: 'calls-end',
      message: 'nothing that is bound to happen ends the call',
      events: [...(paths[stuck] ?? [])],
    };
  const { limits: _limits, ...kind } = terms;
  return {
    states: nodes.length,
    transitions,
    counterexample: broken && { ...broken, terms: kind },
  };
}
