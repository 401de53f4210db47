import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';

/** No tag ever reaches the decoder. With their readers no longer registered, a bundler leaves those out. */
const withoutTags = (decoder: string) =>
  decoder
    .replace(/^currentExtensions\[(\w+)\] = /gm, 'const unused$1 = ')
    .replace(/^currentExtensionRanges\.push/m, 'const unusedRanges = ')
    .replace(/^(currentExtensions\[\d+\]\.handlesRead|\tregisterTypedArray\().*/gm, '');

/**
 * cbor-x ships its build without `eval` only as CommonJS, from which nothing can be left out. This makes that build
 * from its ES modules, by the same renaming.
 */
export const cborAsModules: Plugin = {
  name: 'cbor-x',
  setup(build) {
    const resolveDir = dirname(fileURLToPath(import.meta.resolve('cbor-x/package.json')));
    build.onResolve({ filter: /^cbor-x\/index-no-eval$/ }, ({ path }) => ({ path, namespace: 'cbor' }));
    build.onLoad({ filter: /./, namespace: 'cbor' }, () => ({
      contents: "export * from './encode.js'; export { Decoder } from './decode.js';",
      resolveDir,
    }));
    build.onLoad({ filter: /cbor-x.decode\.js$/ }, ({ path }) => ({
      contents: withoutTags(readFileSync(path, 'utf8')).replaceAll('new Function', 'new BlockedFunction'),
    }));
  },
};
