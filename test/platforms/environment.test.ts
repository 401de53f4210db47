import assert from 'node:assert/strict';
import { test } from 'node:test';
import { environmentOf } from '../../packages/transport/src/child/environment.js';

const host = { PATH: 'old', MY_SECRET: 's', SystemRoot: 'C:\\Windows', Other: 'o' };
const env = { My_Secret: undefined, Path: 'new' };

test('names in env ignore case on Windows, and only there', () => {
  assert.deepEqual(environmentOf({ env }, host, 'win32'), {
    Path: 'new',
    SystemRoot: 'C:\\Windows',
    Other: 'o',
  });
  assert.deepEqual(environmentOf({ env }, host, 'linux'), { ...host, Path: 'new' });
});

test('so do names in inheritEnv, which keeps what a program needs to start', () => {
  const { MY_SECRET: _, ...kept } = host;
  assert.deepEqual(environmentOf({ inheritEnv: ['OTHER'] }, host, 'win32'), kept);
  assert.deepEqual(environmentOf({ inheritEnv: ['OTHER'] }, host, 'linux'), { PATH: 'old' });
});

test("a child is told its own stopMs, never its host's", () => {
  const nested = { CAPBROKER_STOP_MS: '9000' };
  assert.deepEqual(environmentOf({ stopMs: 0 }, nested, 'linux'), { CAPBROKER_STOP_MS: '0' });
  assert.deepEqual(environmentOf({}, nested, 'linux'), {});
});
