// Ways in which dist/ imports a library otherwise than the source does, so that an app's bundle keeps less of it.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';

/** One use of `z.core` makes an app's esbuild keep all of zod, with every language that it has messages in. */
const zodCoreByPath: Plugin = {
  name: 'zod-core',
  setup: (build) =>
    build.onLoad({ filter: /\.ts$/, namespace: 'file' }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const changed = source.replace(/\bz\.core\./g, 'zodCore.');
      if (changed === source) return undefined;
      return { contents: `import * as zodCore from 'zod/v4/core'; ${changed}`, loader: 'ts' };
    }),
};

/**
 * cbor-x ships its build without `eval` only as CommonJS, from which nothing can be left out. This makes that build
 * from its ES modules, by the same renaming.
 */
const cborAsModules: Plugin = {
  name: 'cbor-x',
  setup(build) {
    const resolveDir = dirname(fileURLToPath(import.meta.resolve('cbor-x/package.json')));
    build.onResolve({ filter: /^cbor-x\/index-no-eval$/ }, ({ path }) => ({ path, namespace: 'cbor' }));
    build.onLoad({ filter: /./, namespace: 'cbor' }, () => ({
      contents: "export * from './encode.js'; export { Decoder } from './decode.js';",
      resolveDir,
    }));
    build.onLoad({ filter: /cbor-x.decode\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('new Function', 'new BlockedFunction'),
    }));
  },
};

export const trims = [zodCoreByPath, cborAsModules];
