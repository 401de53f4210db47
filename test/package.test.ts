// These look at dist/, which `npm test` builds first.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { VERSION } from '#protocol';

const read = (path) => readFileSync(path, 'utf8');
const bundled = (entry, options, names = '*') =>
  build({
    stdin: { contents: `export ${names} from '${entry}';`, resolveDir: '.' },
    tsconfigRaw: {},
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
    logLevel: 'silent',
    ...options,
  });

const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
/** The build heads each module in a file with its path. */
const carriedIn = (file) =>
  [...read(file).matchAll(/^\/\/ .*node_modules\/(\S+)$/gm)].map(([, path]) => packageOf(path));

for (const [entry, allowed] of Object.entries({
  capbroker: ['cbor-x', 'ws', 'zod'],
  'capbroker/otel': ['@opentelemetry/api', 'cbor-x', 'ws', 'zod'],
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
        else packages.add(packageOf(original));
      }
      if (file !== '<stdin>') for (const name of carriedIn(file)) packages.add(name);
    }
    assert.ok(packages.has('cbor-x'));
    assert.deepEqual(
      [...packages].filter((name) => !allowed.includes(name)),
      [],
    );
  });
}

test('the browser-safe subpaths bundle with no module of Node, and no warning', async () => {
  for (const name of ['protocol', 'broker', 'transport', 'provider', 'client', 'ui/web']) {
    const { metafile, warnings } = await bundled(`capbroker/${name}`, { platform: 'browser' });
    assert.deepEqual([Object.values(metafile.outputs)[0].imports, warnings], [[], []]);
  }
});

test('the host is under 350 KB minified, and so is what the whole core loads at start', async () => {
  const options = { platform: 'node', minify: true };
  const [host] = (await bundled('capbroker', options, '{ createHost }')).outputFiles;
  const { outputs } = (await bundled('capbroker', { ...options, splitting: true, outdir: 'out' })).metafile;
  const atStart = new Set(['out/stdin.js']);
  for (const file of atStart)
    for (const { path, kind, external } of outputs[file].imports)
      if (!external && kind !== 'dynamic-import') atStart.add(path);
  const sum = (files) => [...files].reduce((total, file) => total + outputs[file].bytes, 0);
  const sizes = { host: host.contents.length, atStart: sum(atStart) };
  assert.ok(sizes.host < 350_000 && sizes.atStart < 350_000, JSON.stringify(sizes));
});

test('every library that dist/ carries has its licence there', () => {
  const files = readdirSync('dist', { recursive: true }).filter((file) => file.endsWith('.js'));
  const carried = new Set(files.flatMap((file) => carriedIn(`dist/${file}`)));
  assert.deepEqual([carried.has('ws'), carried.has('zod')], [true, false]);
  const licences = `\n${read('dist/BUNDLED-LICENSES')}`;
  for (const name of [...carried, 'lit-html', 'ajv']) assert.ok(licences.includes(`\n${name} (`), name);
});

test('only capbroker/otel imports OpenTelemetry, which may not be installed', () => {
  const files = readdirSync('dist', { recursive: true }).filter((file) => file.endsWith('.js'));
  assert.deepEqual(
    files.filter((file) => read(`dist/${file}`).includes('"@opentelemetry/api"')),
    [join('otel', 'src', 'index.js')],
  );
});

test('public types name only libraries that are installed with the package, or its peers', () => {
  const { dependencies, peerDependencies } = JSON.parse(read('package.json'));
  const named = [...read('api/capbroker.api.md').matchAll(/^import .* from '(?!node:)(.+)';$/gm)];
  assert.ok(named.length > 0);
  for (const [, name] of named) assert.ok(packageOf(name) in { ...dependencies, ...peerDependencies }, name);
});

test('require gives the very same module as import', () => {
  const script =
    "import('capbroker').then((imported) => console.log(imported.createHost === require('capbroker').createHost))";
  assert.equal(spawnSync(process.execPath, ['-e', script], { encoding: 'utf8' }).stdout, 'true\n');
});

test('the version that peers are told is the one in the manifest', () => {
  assert.equal(VERSION, JSON.parse(read('package.json')).version);
});
