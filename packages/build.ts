// Builds dist/. The code is bundled, since Node spends longer finding and linking 200 small modules than
// running them. Packages stay apart: each imports the others by their public names.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const published = JSON.stringify([manifest.exports, manifest.bin]).matchAll(/dist\/([\w/-]+)\.js"/g);
/** The demo finds its child beside itself. */
const forked = ['cli/src/demo/demo', 'cli/src/demo/archiver'];
const entryPoints = [...[...published].map(([, name]) => name), ...forked].map(
  (name) => `packages/${name}.ts`,
);

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints,
  outbase: 'packages',
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  external: ['capbroker', 'capbroker/*'],
});
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--emitDeclarationOnly'], {
  stdio: 'inherit',
});
