import { FINDERS, type Finder } from './messages.js';
import type { Mutant } from './mutants.js';
import type { Result } from './report.js';
import type { Ending } from './trial.js';

export type Trial = (finder: Finder, mutant?: string) => Promise<Ending>;
export type Reach = ReadonlyMap<Finder, ReadonlySet<string>>;

const findersOf = ({ area }: Mutant): readonly Finder[] => (area === 'broker' ? FINDERS : ['fuzzer']);

/** Which mutants each finder comes to. Throws unless the code passes with none switched on. */
export async function measureReach(mutants: readonly Mutant[], trial: Trial): Promise<Reach> {
  const reach = new Map<Finder, ReadonlySet<string>>();
  for (const finder of new Set(mutants.flatMap(findersOf))) {
    const ending = await trial(finder);
    if (ending.is !== 'passed')
      throw new Error(
        `With no mutant the ${finder} ${ending.is}, so a catch would prove nothing: ${ending.message}`,
      );
    reach.set(finder, new Set(ending.reached));
  }
  return reach;
}

export async function judge(mutant: Mutant, reach: Reach, trial: Trial): Promise<Result> {
  let result: Result = { ...mutant, fate: 'unreached', detail: '' };
  for (const finder of findersOf(mutant).filter((one) => reach.get(one)?.has(mutant.id))) {
    const ending = await trial(finder, mutant.id);
    if (ending.is === 'passed') result = { ...result, fate: 'survived' };
    else if (ending.is !== 'failed')
      return { ...mutant, fate: ending.is, detail: `${finder}: ${ending.message}` };
    else {
      const by = ending.run === undefined ? finder : `${finder}, run ${ending.run}`;
      return { ...mutant, fate: 'killed', detail: `${by}: ${ending.invariant}: ${ending.message}` };
    }
  }
  return result;
}
