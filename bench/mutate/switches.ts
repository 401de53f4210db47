// Runs inside the bundle, where the mutated source calls it.
import { writeSync } from 'node:fs';
import type { Message } from './messages.js';

/** No honest run passes one place this often. */
const MOST_HITS = 20_000_000;

const active = process.env.CAPBROKER_MUTANT;
const reached = new Set<string>();
let hits = 0;

export function say(message: Message): void {
  const line = Buffer.from(`${JSON.stringify(message)}\n`);
  for (let at = 0; at < line.length; ) at += writeSync(3, line, at);
}

export function isMutantOn(id: string): boolean {
  if (id !== active) return false;
  if (++hits < MOST_HITS) return true;
  // To throw would break an invariant, and pass a hang off as a catch.
  say({ is: 'looping' });
  return process.exit(0);
}

export function reachMutants(...ids: string[]): void {
  if (active === undefined) for (const id of ids) reached.add(id);
}

export function startRun(): void {
  hits = 0;
}

/** The mutants whose code has run since this was last asked. */
export function takeReached(): string[] {
  const ids = [...reached];
  reached.clear();
  return ids;
}
