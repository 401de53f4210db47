import { createHash } from 'node:crypto';
import type { Area, Mutant } from './mutants.js';

export interface Draw {
  readonly seed: number;
  readonly size: number;
  readonly areas: readonly Area[];
}

/** The seed gives each mutant a lot, and the lowest win. So an edit to the source moves few in or out of a sample. */
function draw(mutants: readonly Mutant[], { seed, size, areas }: Draw): Mutant[] {
  return mutants
    .filter(({ area }) => areas.includes(area))
    .map((mutant) => ({ mutant, lot: createHash('sha256').update(`${seed} ${mutant.id}`).digest('hex') }))
    .sort((one, other) => (one.lot < other.lot ? -1 : 1))
    .slice(0, size)
    .map(({ mutant }) => mutant);
}

/** A uniform sample of the mutants that are in none of the `earlier` samples. */
export function sample(mutants: readonly Mutant[], wanted: Draw, earlier: readonly Draw[]): Mutant[] {
  const seen = new Set(earlier.flatMap((one) => draw(mutants, one)));
  return draw(
    mutants.filter((mutant) => !seen.has(mutant)),
    wanted,
  );
}
