import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';

test('from source, a Ctrl-C while the demo has a host up leaves no process and no store', async (t) => {
  const scratch = mkdtempSync(join(tmpdir(), 'capbroker-cli-'));
  t.after(() => rmSync(scratch, { recursive: true }));
  const args = ['--import=tsx', 'packages/cli/src/main.ts', 'demo', 'packages/cli/src/demo'];
  const demo = spawn(process.execPath, args, { env: { ...process.env, TMPDIR: scratch } });
  t.after(() => demo.kill());
  const [exited, stderr] = [once(demo, 'exit'), demo.stderr.toArray()];
  const stores = () => readdirSync(scratch).filter((name) => name.startsWith('capbroker-demo-store-'));
  let hostPid = 0;
  for await (const line of createInterface(demo.stdout)) {
    const [, pid] = /^A durable host \(pid (\d+)\)/.exec(line) ?? [];
    if (!pid) continue;
    hostPid = Number(pid);
    assert.equal(stores().length, 1);
    demo.kill('SIGINT');
  }
  assert.deepEqual([await exited, (await stderr).join('')], [[1, null], 'capbroker: Stopped by SIGINT.\n']);
  assert.deepEqual(stores(), []);
  assert.throws(() => process.kill(hostPid, 0), { code: 'ESRCH' });
});
