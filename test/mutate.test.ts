import assert from 'node:assert/strict';
import { test } from 'node:test';
import { transformSync } from 'esbuild';
import { patchedSource } from '../bench/mutate/fault.js';
import { faults } from '../bench/mutate/faults/index.js';

test('every fault applies to the source in exactly one place, and leaves it parsing', () => {
  assert.ok(faults.length >= 50);
  for (const fault of faults) transformSync(patchedSource(fault), { loader: 'ts', sourcefile: fault.name });
});

test('no two faults share a name', () => {
  assert.equal(new Set(faults.map(({ name }) => name)).size, faults.length);
});

test('a patch that matches nowhere, or more than once, is refused', () => {
  assert.throws(() => patchedSource({ ...faults[0], from: 'no such text' }), /0 times/);
  assert.throws(() => patchedSource({ ...faults[0], from: 'import' }), /not once/);
});
