import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { test } from 'node:test';

const mayImport = {
  protocol: [],
  broker: ['protocol'],
  transport: ['protocol'],
  provider: ['protocol', 'transport'],
  host: ['protocol', 'broker', 'transport'],
  contract: ['protocol'],
  display: ['protocol'],
  session: ['protocol', 'transport', 'host', 'contract', 'client'],
  client: ['protocol', 'contract'],
  mcp: ['protocol', 'transport', 'provider', 'host', 'display'],
  acp: ['protocol', 'contract', 'client', 'display'],
  otel: ['protocol', 'host'],
  ui: ['protocol', 'contract', 'client', 'display'],
  testkit: ['protocol', 'broker', 'transport', 'provider', 'host', 'session', 'client'],
};
const packages = readdirSync('packages', { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

function importsOf(name) {
  const root = join('packages', name, 'src');
  return readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => {
      const source = readFileSync(join(root, file), 'utf8');
      const found = source.matchAll(/(?:\bfrom |\bimport ?\(?)'([^']+)'/g);
      return [...found].map(([, specifier]) => ({ root, file: join(root, file), specifier }));
    });
}

for (const name of packages) {
  test(`${name} imports only the packages below it, and only by name`, () => {
    const allowed = name === 'cli' ? packages : mayImport[name];
    assert.ok(allowed, `say what ${name} may import`);
    assert.ok(importsOf(name).length > 0);
    for (const { root, file, specifier } of importsOf(name)) {
      const [scope, other] = specifier.replace('#', 'capbroker/').split('/');
      if (scope === 'capbroker') assert.ok(allowed.includes(other), `${file} imports ${specifier}`);
      if (scope.startsWith('.')) {
        assert.ok(
          !relative(root, resolve(dirname(file), specifier)).startsWith('..'),
          `${file} reaches ${specifier}`,
        );
      }
    }
  });
}

test('protocol, broker and provider use no module of Node', () => {
  const fromNode = ['protocol', 'broker', 'provider']
    .flatMap(importsOf)
    .filter(({ specifier }) => /^(node:|ws$)/.test(specifier));
  assert.deepEqual(fromNode, []);
});

test('no file imports itself, by however long a way', () => {
  const imports = new Map();
  for (const { file, specifier } of packages.flatMap(importsOf)) {
    if (!specifier.startsWith('.')) continue;
    imports.set(file, [...(imports.get(file) ?? []), join(dirname(file), specifier.replace(/js$/, 'ts'))]);
  }
  const cleared = new Set();
  const visit = (file, way) => {
    assert.ok(!way.includes(file), [...way.slice(way.indexOf(file)), file].join(' > '));
    if (!cleared.has(file)) for (const next of imports.get(file) ?? []) visit(next, [...way, file]);
    cleared.add(file);
  };
  for (const file of imports.keys()) visit(file, []);
  assert.ok(cleared.size > 100);
});

test('every package ships, as a subpath or as a private import', () => {
  const { exports, imports } = JSON.parse(readFileSync('package.json', 'utf8'));
  assert.deepEqual(
    packages.filter((name) => !(`./${name}` in exports || `#${name}` in imports)),
    [],
  );
});
