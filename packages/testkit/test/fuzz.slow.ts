import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fuzz } from 'capbroker/testkit';

test('250 more seeded schedules break no invariant', async () => {
  const { runs, failures } = await fuzz({ seed: 4, runs: 250 });
  assert.deepEqual([runs, failures], [250, []]);
});
