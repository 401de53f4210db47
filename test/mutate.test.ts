import assert from 'node:assert/strict';
import { test } from 'node:test';
import { keepSwitches } from '../bench/mutate/bundle.js';
import { judge, measureReach } from '../bench/mutate/judge.js';
import { AREAS, mutateFile } from '../bench/mutate/mutants.js';
import { readRequest } from '../bench/mutate/request.js';
import { sample } from '../bench/mutate/sample.js';

const SOURCE = 'const less = (a, b) => {\n  return a < b;\n};';
const mutantsOf = async (source: string) => [
  ...(await mutateFile('broker', 'x.ts', source)).mutants.values(),
];

test('a mutant says what it changes, and acts only while it is switched on', async () => {
  const file = await mutateFile('broker', 'x.ts', SOURCE);
  const mutant = [...file.mutants.values()].find(({ to }) => to === 'a <= b');
  assert.deepEqual([mutant?.line, mutant?.from], [2, 'a < b']);
  const run = new Function(
    'isMutantOn',
    'reachMutants',
    `${keepSwitches(file, new Set([mutant]))}; return less(1, 1)`,
  );
  const reached: string[] = [];
  assert.equal(
    run(() => true, assert.fail),
    true,
  );
  assert.equal(
    run(
      () => false,
      (id: string) => reached.push(id),
    ),
    false,
  );
  assert.deepEqual(reached, [mutant.id]);
});

test('ids differ between twins, and outlast an edit to another line', async () => {
  const ids = async (source: string) => (await mutantsOf(source)).map(({ id }) => id);
  const twice = await ids('f(a < b);\nf(a < b);');
  assert.equal(new Set(twice).size, twice.length);
  assert.deepEqual(await ids(`// A comment.\n${SOURCE}`), await ids(SOURCE));
});

test('a sample follows from its seed, and shares nothing with those left out', async () => {
  const all = await mutantsOf('f(a < b);\n'.repeat(10));
  const draw = (seed: number) => ({ seed, size: 15, areas: AREAS });
  const first = sample(all, draw(1), []);
  assert.deepEqual(sample(all.toReversed(), draw(1), []), first);
  assert.notDeepEqual(sample(all, draw(2), []), first);
  const { wanted, earlier } = readRequest(['--sample-seed', '2', '--sample', '15', '--except-seed', '1:15']);
  assert.equal(new Set([...first, ...sample(all, wanted, earlier)]).size, 30);
  assert.deepEqual(sample(all, { ...draw(1), areas: ['host'] }, []), []);
  assert.throws(() => readRequest(['--except-seed', '1']), /whole number/);
});

test('only a broken invariant is a kill, and code that fails unmutated is refused', async () => {
  const [mutant, other] = await mutantsOf(SOURCE);
  const passed = {
    is: 'passed',
    always: [],
    bySeed: [
      [1, []],
      [2, [mutant.id]],
      [3, [mutant.id]],
      [4, [mutant.id]],
    ],
  };
  const failed = { is: 'failed', invariant: 'timer', message: 'off' };
  const reach = await measureReach([mutant], [1, 2, 3, 4], async () => passed);
  const fate = async (one, endings) => (await judge(one, reach, 2, async (finder) => endings[finder])).fate;
  assert.equal(await fate(mutant, { fuzzer: passed, explorer: failed }), 'killed');
  assert.equal(await fate(mutant, { fuzzer: passed, explorer: passed }), 'survived');
  assert.equal(await fate(mutant, { fuzzer: { is: 'hung' } }), 'hung');
  const tried: number[][] = [];
  await judge(mutant, reach, 2, async (_, seeds) => tried.push(seeds) && failed);
  assert.deepEqual(tried, [[2, 3]]);
  assert.equal(await fate(other, {}), 'unreached');
  await assert.rejects(
    measureReach([mutant], [1, 2, 3, 4], async () => failed),
    /prove nothing/,
  );
});
