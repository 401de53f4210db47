import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createHost } from 'capbroker';
import { childChannel } from '#transport';
import { checkReadmeExample } from '../readme.js';
import { failureOf } from '../rig.js';
import { scratch } from '../transports/bundle.js';
import { app, serveHello } from './built-app.js';
import { installed } from './runtimes.js';

const RUNTIMES = {
  'Node 22': [installed('node-22/bin/node')],
  'Node 24': [installed('node-24/bin/node')],
  'Node 26': [installed('node-26/bin/node')],
  Bun: [installed('bun/bin/bun'), '--no-install'],
  Deno: [installed('deno/deno'), 'run', '--allow-all', '--node-modules-dir=manual'],
};
const timeout = 60_000;
Object.assign(process.env, { DENO_DIR: join(scratch, 'deno'), DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' });

/** A provider with a timer, under a host that sends no signals and leaves its input open. */
async function unsignalled(t, [program, ...flags], env) {
  const file = join(mkdtempSync(join(scratch, 'tidy-')), 'tidied');
  const child = spawn(program, [...flags, 'child.mjs'], {
    cwd: app,
    env: { ...process.env, TIMER: '1', TIDY_FILE: file, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const host = createHost();
  t.after(() => child.kill('SIGKILL'));
  t.after(() => host.close());
  const { stdin, stdout } = child;
  const exit = once(child, 'exit');
  await host.accept(childChannel({ stdin, stdout, stop: async () => 'ended' }, 2 ** 24, () => {}));
  await host.call('pid');
  return { host, child, exit, hasTidied: () => existsSync(file) };
}

for (const [name, [runtime, ...flags]] of Object.entries(RUNTIMES)) {
  describe(name, { skip: runtime.skip, concurrency: 3 }, () => {
    const command = () => [runtime.path, ...flags];
    const run = async (t, script, ...args) => {
      const options = { cwd: app, signal: t.signal };
      const { stdout } = await promisify(execFile)(runtime.path, [...flags, script, ...args], options);
      assert.equal(stdout, 'done\n');
    };

    test('a provider that closes itself lives on, until its input ends', { timeout }, async (t) => {
      const { host, child, exit } = await unsignalled(t, command(), { CAPBROKER_STOP_MS: '0' });
      await failureOf(host.call('leave'));
      assert.equal(await Promise.race([exit, sleep(2000, 'alive')]), 'alive');
      child.stdin.end();
      assert.deepEqual(await exit, [0, null]);
    });

    test('a provider whose input ends has its stopMs, and then exits', { timeout }, async (t) => {
      const env = { CAPBROKER_STOP_MS: '2500', TIDY_MS: '2300' };
      const { child, exit, hasTidied } = await unsignalled(t, command(), env);
      child.stdin.end();
      assert.deepEqual([await exit, hasTidied()], [[0, null], true]);
    });

    test("the README's example", { timeout }, (t) => checkReadmeExample(t, app, command()));
    test('children', { timeout }, (t) => run(t, 'spawn.mjs', ...command()));
    test('WebSockets and local sockets', { timeout }, (t) => run(t, 'listen.mjs'));
    test('sessions with a store', { timeout }, (t) => run(t, 'sessions.mjs'));
    test('an MCP server over HTTP', { timeout }, async (t) => run(t, 'mcp.mjs', await serveHello(t)));
  });
}
