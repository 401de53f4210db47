import { buildGraph, type Counterexample } from './graph.js';
import { kindsOfCall, MOST_FORMS } from './kinds.js';
import { findLeftover } from './leftovers.js';
import { MOST_CHUNKS } from './moves.js';
import { visitPairs } from './pairs.js';

/** What the explorer reached, and any invariant that broke. */
export interface Exploration {
  readonly bound: { readonly calls: number; readonly forms: number; readonly chunks: number };
  /** Combinations of admission, handlers, options and stored pasts that a call can start with. */
  readonly kinds: number;
  /** Of one call, over all kinds. Each transition is one run of the real `step`, checked against the model. */
  readonly oneCall: { readonly states: number; readonly transitions: number };
  /** Of two calls on one connection. Each transition is one move on a real `InvocationBroker`, checked against a model. */
  readonly twoCalls: { readonly states: number; readonly transitions: number };
  readonly failures: readonly Counterexample[];
  /** Every transition that does something. An ending is `ended OUTCOME`, or `settled OUTCOME` if the release must wait. */
  readonly rules: readonly { readonly from: string; readonly event: string; readonly to: string }[];
}

/** Visits every state that the broker's pure `step` can reach within a small bound, then those of two calls on one broker. */
export function explore({ calls = 2 }: { readonly calls?: 1 | 2 } = {}): Exploration {
  const rules = new Map<string, Exploration['rules'][number]>();
  const kinds = [...kindsOfCall()];
  const graphs = kinds.map((terms) =>
    buildGraph(terms, (from, event, to) => rules.set(`${from} ${event} ${to}`, { from, event, to })),
  );
  const alone = [
    ...graphs.flatMap(({ counterexample }) => counterexample ?? []),
    ...kinds.filter(({ canReconcile }) => !canReconcile).flatMap((terms) => findLeftover(terms) ?? []),
  ];
  const oneCall = { states: 0, transitions: 0 };
  for (const graph of graphs) {
    oneCall.states += graph.states;
    oneCall.transitions += graph.transitions;
  }
  const { counterexample, ...twoCalls } =
    calls === 2 && alone.length === 0
      ? visitPairs()
      : { states: 0, transitions: 0, counterexample: undefined };
  const failures = counterexample ? [counterexample] : alone.slice(0, 1);
  return {
    bound: { calls, forms: MOST_FORMS, chunks: MOST_CHUNKS },
    kinds: kinds.length,
    oneCall,
    twoCalls,
    failures,
    rules: [...rules.values()],
  };
}
