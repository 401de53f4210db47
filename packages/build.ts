// Builds dist/. The code is bundled, since Node spends longer finding and linking 200 small modules than
// running them. Packages stay apart: each imports the others by name.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const published = JSON.stringify([manifest.exports, manifest.imports, manifest.bin]).matchAll(
  /dist\/([\w/-]+)\.js"/g,
);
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
  external: ['capbroker', 'capbroker/*', '#*'],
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
const licenceOf = (name: string) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`;
writeFileSync('dist/BUNDLED-LICENSES', ['zod', 'lit-html', 'eventsource-parser'].map(licenceOf).join('\n\n'));
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--emitDeclarationOnly'], {
  stdio: 'inherit',
});

// Declarations find each other by path, since the resolution that CommonJS projects default to knows no `imports`.
const modules = new Map(
  Object.entries({ ...manifest.exports, ...manifest.imports }).flatMap(([name, target]) =>
    typeof target === 'string' ? [] : [[name.replace(/^\./, 'capbroker'), target.default]],
  ),
);
for (const file of readdirSync('dist', { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.d.ts'),
)) {
  const path = posix.join('dist', file.replaceAll('\\', '/'));
  const byPath = (whole: string, lead: string, name: string) => {
    const target = modules.get(name);
    return target ? `${lead}'./${posix.relative(posix.dirname(path), target)}'` : whole;
  };
  writeFileSync(path, readFileSync(path, 'utf8').replace(/(from |import\()['"]([^'"]+)['"]/g, byPath));
}

// Node can `require` an ES module, so there is one copy of the code. TypeScript allows it only in its newest modes.
for (const target of Object.values(manifest.exports)) {
  if (typeof target === 'string') continue;
  const module = `./${posix.basename(target.default)}`;
  writeFileSync(target.require.default, `module.exports = require('${module}');\n`);
  writeFileSync(target.require.types, `// @ts-ignore\nexport * from '${module}';\n`);
}
