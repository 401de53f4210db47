import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { scenarios } from '../bench/soak/scenarios/index.js';

const soak = (...args) =>
  spawnSync(process.execPath, ['--import=tsx', 'bench/soak/main.ts', ...args], { encoding: 'utf8' });

test('a short soak passes the checks of every scenario', () => {
  const { status, stdout, stderr } = soak('--size', '0.015');
  assert.equal(status, 0, stdout + stderr);
  for (const { name } of scenarios) assert.match(stdout, new RegExp(`^${name}\\n +ok `, 'm'));
});
