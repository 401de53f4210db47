import { dispatch, step } from 'capbroker/broker';
import { resolveLimits } from '#protocol';
import type { Violation } from '../fuzz/invariants.js';
import { type ModelTerms, newModel } from '../fuzz/model-state.js';
import { advance } from './advance.js';
import { movesOf, type Node } from './moves.js';

export const MOST_FORMS = 2;
const limits = resolveLimits({
  maxFormsPerCall: MOST_FORMS,
  maxFormFields: 2,
  streamWindowChunks: 2,
  maxResultBytes: 200,
});

export interface Counterexample extends Violation {
  readonly terms: Omit<ModelTerms, 'limits'>;
  /** The shortest way there. */
  readonly events: readonly string[];
}

/** All that one kind of call can reach. */
export interface Graph {
  readonly states: number;
  readonly transitions: number;
  readonly counterexample: Counterexample | undefined;
}

export function* kindsOfCall(): Generator<ModelTerms> {
  for (const admission of ['two_step', 'at_once', 'permission']) {
    for (let flags = 0; flags < 8; flags++) {
      yield {
        admittedAtOnce: admission === 'at_once',
        asksPermission: admission === 'permission',
        hasFormHandler: !(flags & 1),
        hasConsumer: !(flags & 2),
        resetOnProgress: Boolean(flags & 4),
        canReconcile: false,
        isDurable: false,
        limits,
      };
    }
  }
}

function first(terms: ModelTerms) {
  const { admittedAtOnce: admitted, asksPermission, hasFormHandler, hasConsumer, resetOnProgress } = terms;
  const invocationId = 'call';
  const transition = dispatch(
    {
      invocationId,
      limits,
      hasFormHandler,
      hasAdmitHook: asksPermission,
      hasChunkConsumer: hasConsumer,
      resetTimeoutOnProgress: resetOnProgress,
    },
    {
      kind: 'client.capability.call',
      invocationId,
      registrationId: '1',
      offerId: '1',
      tool: 'tool',
      admitted,
    },
  );
  const node = { state: transition.state, model: newModel(), timer: null, prompts: [], writes: [], fed: 0 };
  return advance(node, terms, { input: { type: 'dispatch' } }, transition);
}

/** `terms` never change, and `detail` and `cause` are only carried along, so none of them tells two states apart. */
const IGNORED = new Set(['terms', 'detail', 'cause']);
const keyOf = (node: Node) => JSON.stringify(node, (key, value) => (IGNORED.has(key) ? undefined : value));

/** A state from which the events that are bound to happen never lead to the end, if there is one. */
function findStuck(nodes: readonly Node[], certain: readonly (readonly number[])[]): number {
  const ends = nodes.map(({ state }) => state.phase === 'ended');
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
export function buildGraph(
  terms: ModelTerms,
  onRule: (from: string, event: string, to: string) => void,
): Graph {
  const start = first(terms);
  const nodes = [start.node];
  const ids = new Map([[keyOf(start.node), 0]]);
  const paths: (readonly string[])[] = [[]];
  const certain: number[][] = [];
  let transitions = 0;
  let broken = start.violation && { ...start.violation, events: ['dispatch'] };

  for (const [at, node] of nodes.entries()) {
    if (broken) break;
    const sure: number[] = [];
    for (const move of movesOf(node)) {
      const transition = step(node.state, move.event);
      const { node: reached, violation, ending } = advance(node, terms, move, transition);
      const events = [...(paths[at] ?? []), move.name];
      const key = keyOf(reached);
      const id = ids.get(key) ?? nodes.length;
      if (id === nodes.length) {
        ids.set(key, id);
        nodes.push(reached);
        paths.push(events);
      }
      transitions++;
      broken ??= violation && { ...violation, events };
      if (move.isCertain) sure.push(id);
      const isIgnored = transition.effects.length === 0 && reached.state.phase === node.state.phase;
      if (!isIgnored) onRule(node.state.phase, move.name, ending ? `ended ${ending}` : reached.state.phase);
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
