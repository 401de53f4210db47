// Builds dist/. The code is bundled, since Node spends longer finding and linking 200 small modules than
// running them. Packages stay apart: each imports the others by name.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { carriedEntries, carrying, dependencies, licencesOf } from './build-carried.js';
import { cborAsModules } from './build-cbor.js';
import { writeDeclarations } from './build-types.js';

const published = JSON.stringify([manifest.exports, manifest.imports, manifest.bin]).matchAll(
  /dist\/(?!carried\/)([\w/-]+)\.js"/g,
);
/** The demo finds its children beside itself. */
const forked = ['cli/src/demo/demo', 'cli/src/demo/archiver', 'cli/src/demo/durable-host'];
const WEB = 'ui/src/web/index';
const names = [...[...published].map(([, name]) => name), ...forked].filter((name) => name !== WEB);
const ownEntries = names.map((name) => ({ in: `packages/${name}.ts`, out: String(name) }));

/** The job keeper's program is a string, so an app's minifier would keep its indentation and its comments. */
const tightKeeper: Plugin = {
  name: 'job-keeper',
  setup(build) {
    build.onLoad({ filter: /job-keeper-source\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/^ *(\/\/.*)?\n|^ +/gm, ''),
      loader: 'ts',
    }));
  },
};

rmSync('dist', { recursive: true, force: true });
const code = await build({
  ...carrying,
  plugins: [...carrying.plugins, cborAsModules, tightKeeper],
  entryPoints: [...ownEntries, ...carriedEntries],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['capbroker', '#*', ...dependencies],
  metafile: true,
});
// Chunks and zod are declared to have no side effects, so a bundler drops an import that takes nothing from one,
// and may warn of it.
for (const path of Object.keys(code.metafile.outputs))
  writeFileSync(path, readFileSync(path, 'utf8').replace(/^import "(\.\S*\/chunk-\w+\.js|zod\S*)";\n/gm, ''));
// These two carry what they need, so that a page loads them with no bundler and under a strict policy.
const forBrowsers = { bundle: true, format: 'esm', target: 'es2022', minify: true, metafile: true } as const;
const web = await build({ ...forBrowsers, entryPoints: [`packages/${WEB}.ts`], outfile: `dist/${WEB}.js` });
const inspector = await build({
  ...forBrowsers,
  entryPoints: ['main.ts', 'style.css', 'index.html', 'icon.svg'].map(
    (file) => `packages/ui/src/inspector/${file}`,
  ),
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist/inspector',
});
writeFileSync('dist/BUNDLED-LICENSES', licencesOf([code, web, inspector].map(({ metafile }) => metafile)));
writeDeclarations();

// Node can `require` an ES module, so there is one copy of the code. TypeScript allows it only in its newest modes.
for (const target of Object.values(manifest.exports)) {
  if (typeof target === 'string') continue;
  const module = `./${posix.basename(target.default)}`;
  writeFileSync(target.require.default, `module.exports = require('${module}');\n`);
  writeFileSync(target.require.types, `// @ts-ignore\nexport * from '${module}';\n`);
}
