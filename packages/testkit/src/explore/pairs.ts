import type { Graph } from './graph.js';

export interface PairCount {
  readonly states: number;
  readonly transitions: number;
  /** Whether some state keeps a lost connection for any reason but a prompt that is closing. */
  readonly outstays: boolean;
}

/**
 * Visits every interleaving of two calls on one connection. `step` sees one call at a time, so each call's
 * transitions are those of its own graph; what the two share is the loss of the connection.
 */
export function visitPairs(one: Graph, other: Graph): PairCount {
  const width = other.next.length;
  const seen = new Uint8Array(one.next.length * width);
  const queue = new Uint32Array(seen.length);
  let states = 0;
  let transitions = 0;
  let outstays = false;
  const visit = (left: number, right: number) => {
    const pair = left * width + right;
    transitions++;
    if (seen[pair]) return;
    seen[pair] = 1;
    queue[states++] = pair;
  };
  const lingers = (graph: Graph, state: number) =>
    graph.holdsConnection[state] && !graph.isClosingPrompt[state];

  visit(0, 0);
  for (let at = 0; at < states; at++) {
    const pair = queue[at] ?? 0;
    const left = Math.floor(pair / width);
    const right = pair % width;
    for (const target of one.next[left] ?? []) visit(target, right);
    for (const target of other.next[right] ?? []) visit(left, target);
    const lostLeft = one.onLoss[left] ?? left;
    const lostRight = other.onLoss[right] ?? right;
    visit(lostLeft, lostRight);
    if (lingers(one, lostLeft) || lingers(other, lostRight)) outstays = true;
  }
  return { states, transitions: transitions - 1, outstays };
}
