// The parsers against a reference, and against inputs that are made to be costly. PARSER_SEED and PARSER_RUNS widen the search.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const { PARSER_SEED = '1', PARSER_RUNS = '2000' } = process.env;
const HEAP_MIB = 128;
/** Buffers lie outside the heap. */
const PROCESS_MIB = 400;
const CPU_MS = 3_000;

function capped(part, timeout) {
  const args = [
    `--max-old-space-size=${HEAP_MIB}`,
    '--import=tsx',
    'test/parsers/child.ts',
    part,
    PARSER_SEED,
    PARSER_RUNS,
  ];
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout });
  assert.equal(status, 0, `it ended by ${signal ?? status}, after:\n${stdout}${stderr.slice(0, 2_000)}`);
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('each parser takes what its reference takes, as the same value, and refuses the rest', (t) => {
  const reports = capped('agreements', 30 * Number(PARSER_RUNS));
  assert.deepEqual(
    reports.filter(({ failure }) => failure),
    [],
  );
  assert.equal(reports.length, 8);
  for (const { name, taken, refused } of reports) {
    t.diagnostic(`${name}: ${taken} taken, ${refused} refused`);
    assert.ok(Math.min(taken, refused) > Number(PARSER_RUNS) / 50, `${name} is one-sided`);
  }
});

test('no costly input takes a parser past its time or memory', () => {
  const reports = capped('burdens', 60_000);
  assert.ok(reports.length > 20);
  assert.deepEqual(
    reports.filter(({ cpuMs, peakMiB }) => cpuMs > CPU_MS || peakMiB > PROCESS_MIB),
    [],
  );
});
