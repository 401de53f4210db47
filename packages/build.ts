// Builds dist/. The code is bundled, since Node spends longer finding and linking 200 small modules than
// running them. Packages stay apart: each imports the others by their public names.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const published = JSON.stringify([manifest.exports, manifest.bin]).matchAll(/dist\/([\w/-]+)\.js"/g);
/** The demo finds its child beside itself. */
const forked = ['cli/src/demo/demo', 'cli/src/demo/archiver'];
const WEB = 'ui/src/web/index';
const names = [...[...published].map(([, name]) => name), ...forked].filter((name) => name !== WEB);
const entryPoints = names.map((name) => `packages/${name}.ts`);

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
// These two carry what they need, so that a page loads them with no bundler and under a strict policy.
const forBrowsers = { bundle: true, format: 'esm', target: 'es2022', minify: true } as const;
await build({ ...forBrowsers, entryPoints: [`packages/${WEB}.ts`], outfile: `dist/${WEB}.js` });
await build({
  ...forBrowsers,
  entryPoints: ['main.ts', 'style.css', 'index.html', 'icon.svg'].map(
    (file) => `packages/ui/src/inspector/${file}`,
  ),
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist/inspector',
});
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--emitDeclarationOnly'], {
  stdio: 'inherit',
});
