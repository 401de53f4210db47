import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import type { Mutant, Switched } from './mutants.js';

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));

/** The file with switches for the chosen mutants alone, so that the rest cost no time. */
export function keepSwitches({ text, mutants }: Switched, chosen: ReadonlySet<Mutant>): string {
  const idsIn = (numbers: string) =>
    (numbers.match(/\d+/g) ?? []).flatMap((number) => {
      const mutant = mutants.get(number);
      return mutant && chosen.has(mutant) ? [`"${mutant.id}"`] : [];
    });
  return text.replace(/stry(MutAct|Cov)_\w+\(([^)]*)\)/g, (_, helper: string, numbers: string) => {
    const ids = idsIn(numbers);
    return ids.length === 0 ? 'false' : `${helper === 'Cov' ? 'reachMutants' : 'isMutantOn'}(${ids})`;
  });
}

/** Writes the probe and all of capbroker into `folder` as one module, and gives its path. */
export async function bundle(
  files: readonly Switched[],
  mutants: readonly Mutant[],
  folder: string,
): Promise<string> {
  const chosen = new Set(mutants);
  const mutated = new Map(
    files
      .filter((file) => [...file.mutants.values()].some((mutant) => chosen.has(mutant)))
      .map((file) => [file.path, keepSwitches(file, chosen)]),
  );
  const plant: Plugin = {
    name: 'plant',
    setup: ({ onLoad }) =>
      onLoad({ filter: /packages.*\.ts$/ }, ({ path }) => {
        const contents = mutated.get(path);
        return contents === undefined ? undefined : { contents, loader: 'ts' };
      }),
  };
  const outfile = join(folder, 'probe.mjs');
  await build({
    entryPoints: [here('probe.ts')],
    inject: [here('switches.ts')],
    tsconfig: here('../../tsconfig.json'),
    bundle: true,
    external: ['@photostructure/sqlite', '#undici', '#ws'],
    banner: {
      js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    },
    platform: 'node',
    format: 'esm',
    target: 'node20',
    outfile,
    logLevel: 'silent',
    plugins: [plant],
  });
  symlinkSync(here('../../node_modules'), join(folder, 'node_modules'), 'junction');
  return outfile;
}
