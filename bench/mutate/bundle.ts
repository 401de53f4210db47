import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { type Fault, patchedSource, pathOf } from './fault.js';

/** The probe and all of capbroker as one module, with the fault planted in memory. Throws if that cannot be done. */
export async function bundle(fault?: Fault): Promise<string> {
  const contents = fault && patchedSource(fault);
  let planted = false;
  const plant: Plugin = {
    name: 'plant',
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => {
        if (!fault || path !== pathOf(fault)) return undefined;
        planted = true;
        return { contents, loader: 'ts' };
      }),
  };
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('probe.ts', import.meta.url))],
    tsconfig: fileURLToPath(new URL('../../tsconfig.json', import.meta.url)),
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
    write: false,
    logLevel: 'silent',
    plugins: [plant],
  });
  if (fault && !planted) throw new Error(`${fault.name}: ${fault.file} is no part of the bundle`);
  return outputFiles.map(({ text }) => text).join('');
}
