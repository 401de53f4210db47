// These look at dist/, which `npm test` builds first.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { build } from 'esbuild';
import { VERSION } from '#protocol';

const read = (path) => readFileSync(path, 'utf8');
const bundled = (entry, options) =>
  build({
    stdin: { contents: `export * from '${entry}';`, resolveDir: '.' },
    tsconfigRaw: {},
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
    logLevel: 'silent',
    ...options,
  });

for (const [entry, allowed] of Object.entries({
  capbroker: ['cbor-x', 'ws', 'zod'],
  'capbroker/ui': ['cbor-x', 'zod'],
  'capbroker/ui/slack': ['cbor-x', 'eventsource-parser', 'zod'],
})) {
  test(`${entry} loads nothing at start but ${allowed.join(', ')}`, async () => {
    const { inputs } = (await bundled(entry, { platform: 'node' })).metafile;
    const [files, packages] = [new Set(['<stdin>']), new Set()];
    for (const file of files) {
      for (const { path, kind, original, external } of inputs[file].imports) {
        if (external || kind === 'dynamic-import') continue;
        if (path.startsWith('dist/')) files.add(path);
        else packages.add(original.replace(/^([^@/]+)\/.*/, '$1'));
      }
    }
    assert.ok(files.size > 1);
    assert.deepEqual(
      [...packages].filter((name) => !allowed.includes(name)),
      [],
    );
  });
}

test('the browser-safe subpaths bundle with no module of Node', async () => {
  for (const name of ['protocol', 'broker', 'transport', 'provider', 'client', 'ui/web']) {
    const { outputs } = (await bundled(`capbroker/${name}`, { platform: 'browser' })).metafile;
    assert.deepEqual(Object.values(outputs)[0].imports, []);
  }
});

test('require gives the very same module as import', () => {
  const script =
    "import('capbroker').then((imported) => console.log(imported.createHost === require('capbroker').createHost))";
  assert.equal(spawnSync(process.execPath, ['-e', script], { encoding: 'utf8' }).stdout, 'true\n');
});

test('the version that peers are told is the one in the manifest', () => {
  assert.equal(VERSION, JSON.parse(read('package.json')).version);
});
