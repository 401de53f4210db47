// Bundles the app into a folder that needs no node_modules: dist, or the one that is named.
import { copyFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const here = import.meta.dirname;
const outdir = resolve(process.argv[2] ?? join(here, 'dist'));
// With no tsconfig, `capbroker` is the built package, as it is for any app.
const common = { absWorkingDir: here, outdir, entryNames: '[name]', bundle: true, tsconfigRaw: {} };

await build({
  ...common,
  entryPoints: ['main.ts', 'glue/provider.ts', 'glue/preload.ts'],
  platform: 'node',
  external: ['electron', '@photostructure/sqlite'],
});
await build({ ...common, entryPoints: ['glue/page.ts'] });
copyFileSync(join(here, 'index.html'), join(outdir, 'index.html'));
writeFileSync(join(outdir, 'package.json'), JSON.stringify({ name: 'notes', main: 'main.js' }));
console.log(`Built. Start it with: npx electron ${outdir}`);
