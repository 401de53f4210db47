import { FINDERS, type Finder } from './messages.js';
import type { Mutant } from './mutants.js';
import type { Result } from './report.js';
import type { Ending } from './trial.js';

/** The fuzzer makes one run for each seed. */
export type Trial = (finder: Finder, seeds: readonly number[], mutant?: string) => Promise<Ending>;
/** For each finder and each mutant that it comes to, the seeds of the runs that do. */
type Reach = ReadonlyMap<Finder, ReadonlyMap<string, readonly number[]>>;

const findersOf = ({ area }: Mutant): readonly Finder[] => (area === 'broker' ? FINDERS : ['fuzzer']);

/** Throws unless the code passes with no mutant switched on. */
export async function measureReach(
  mutants: readonly Mutant[],
  seeds: readonly number[],
  trial: Trial,
): Promise<Reach> {
  const reach = new Map<Finder, Map<string, number[]>>();
  for (const finder of new Set(mutants.flatMap(findersOf))) {
    const ending = await trial(finder, seeds);
    if (ending.is !== 'passed') {
      const where = ending.is === 'failed' && ending.seed !== undefined ? ` at seed ${ending.seed}` : '';
      throw new Error(
        `With no mutant the ${finder} ${ending.is}${where}, so a catch would prove nothing: ${ending.message}`,
      );
    }
    const seedsOf = new Map<string, number[]>();
    for (const [seed, ids] of ending.bySeed)
      for (const id of ids) seedsOf.set(id, [...(seedsOf.get(id) ?? []), seed]);
    for (const id of ending.always) seedsOf.set(id, [...seeds]);
    reach.set(finder, seedsOf);
  }
  return reach;
}

/** A run that never comes to a mutant would pass as it did before, so only the others are made, `tries` at most. */
export async function judge(mutant: Mutant, reach: Reach, tries: number, trial: Trial): Promise<Result> {
  let result: Result = { ...mutant, fate: 'unreached', detail: '' };
  for (const finder of findersOf(mutant)) {
    const seeds = reach.get(finder)?.get(mutant.id)?.slice(0, tries);
    if (!seeds) continue;
    const ending = await trial(finder, seeds, mutant.id);
    if (ending.is === 'passed') {
      result = {
        ...mutant,
        fate: 'survived',
        detail: finder === 'fuzzer' ? `${seeds.length} runs` : result.detail,
      };
    } else if (ending.is === 'failed') {
      const by = ending.seed === undefined ? finder : `${finder}, run ${seeds.indexOf(ending.seed) + 1}`;
      return { ...mutant, fate: 'killed', detail: `${by}: ${ending.invariant}: ${ending.message}` };
    } else return { ...mutant, fate: ending.is, detail: `${finder}: ${ending.message}` };
  }
  return result;
}
