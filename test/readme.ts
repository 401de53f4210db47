import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Writes the README's host and provider into `folder`, and checks that under `command` they work together and exit. */
export async function checkReadmeExample(t, folder, [program, ...flags]) {
  for (const [, code, name] of readFileSync('README.md', 'utf8').matchAll(
    /```js\n(\/\/ (\w+\.mjs)\n.*?)```/gs,
  )) {
    writeFileSync(join(folder, name), code);
  }
  const run = (name, ...args) => {
    const child = spawn(program, [...flags, join(folder, name), ...args], {
      stdio: ['ignore', 'pipe', 'inherit'],
      env: { ...process.env, NO_COLOR: '1' },
    });
    t.after(() => child.kill());
    const exit = once(child, 'close').then((how) => assert.deepEqual(how, [0, null], `${name} failed`));
    return { stdout: child.stdout, exit };
  };
  const host = run('host.mjs');
  const printed = [];
  const lines = createInterface(host.stdout).on('line', (line) => printed.push(line));
  const [invitation] = await Promise.race([once(lines, 'line'), host.exit]);
  await Promise.all([host.exit, run(...invitation.split(' ').slice(3)).exit]);
  assert.match(printed.join('\n'), /text: ['"]Skipped/);
}
