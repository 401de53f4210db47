import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';

test("the README's host and provider work together, and both exit", async (t) => {
  const folder = mkdtempSync(join('test', 'scratch-'));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [, code, name] of readFileSync('README.md', 'utf8').matchAll(
    /```js\n(\/\/ (\w+\.mjs)\n.*?)```/gs,
  )) {
    writeFileSync(join(folder, name), code);
  }
  const run = (name, ...args) => {
    const child = spawn(process.execPath, ['--import=tsx', join(folder, name), ...args], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    t.after(() => child.kill());
    return { stdout: child.stdout, exit: once(child, 'exit') };
  };
  const host = run('host.mjs');
  const [invitation] = await once(host.stdout, 'data');
  const provider = run(...String(invitation).trim().split(' ').slice(3));
  assert.match(await text(host.stdout), /text: 'Skipped'/);
  assert.deepEqual(await Promise.all([host.exit, provider.exit]), [
    [0, null],
    [0, null],
  ]);
});
