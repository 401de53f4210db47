import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { on, once } from 'node:events';
import { existsSync, realpathSync, rmSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { createHost } from 'capbroker';
import { ManualClock } from 'capbroker/testkit';
import { deferred, failureOf, IDLE, nextEvent, textOf } from '../rig.js';
import { bundle, scratch } from './bundle.js';

const [childFile, hostFile] = [bundle('child'), bundle('doomed-host')];
const child = { name: 'p', command: process.execPath, args: [childFile] };
const script = (source) => ({ ...child, args: ['-e', source] });
const silent = script('console.error("pid", process.pid); setInterval(() => {}, 1000)');

/** A host on a manual clock. `logged` waits for the next line that matches, and resolves with the match. */
function setUp(t, limits) {
  const clock = new ManualClock();
  const lines = [];
  const waiting = new Set();
  const write = (line) => {
    lines.push(line);
    for (const waiter of waiting)
      if (waiter.pattern.test(line) && waiting.delete(waiter)) waiter.resolve(waiter.pattern.exec(line));
  };
  const logged = (pattern) => new Promise((resolve) => waiting.add({ pattern, resolve }));
  const logger = { info: write, warn: write, error: write };
  const host = createHost({ now: clock.now, scheduleTimeout: clock.scheduleTimeout, logger, limits });
  t.after(async () => {
    await host.close();
    assert.deepEqual([host.stats(), clock.pending()], [IDLE, []]);
  });
  return { host, clock, lines, logged };
}

/** A zombie has ended: in a container there may be nothing to reap it. */
function isRunning(pid) {
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  assert.ifError(error);
  return /^\s*[^Z\s]/.test(stdout);
}

const pidOf = async (host, tool = 'about') => (await host.call(tool)).structuredContent.pid;

/**
 * A shell around a program that knows nothing of capbroker; both ignore SIGTERM and the end of their input.
 * The program holds a socket, so `gone` resolves at the moment it dies.
 */
async function stubborn(t, name) {
  const path = join(scratch, `${name}.sock`);
  const server = createServer().listen(path);
  t.after(() => server.close());
  const gone = once(server, 'connection').then(([socket]) => once(socket.resume(), 'close'));
  const program = `process.on('SIGTERM', () => {});
    net.connect(process.argv[1], () => console.error('pids', process.ppid, process.pid));`;
  const args = ['-c', 'trap "" TERM; "$@"; :', 'sh', process.execPath, '-e', program, path];
  return { options: { name: 'p', command: '/bin/sh', args }, gone };
}

describe('host.spawn', { concurrency: 4 }, () => {
  const notExecutable = join(scratch, 'not-executable');
  writeFileSync(notExecutable, '#!/bin/sh\n', { mode: 0o644 });
  const deepThrow =
    'const down = (n) => { if (n) down(n - 1); else throw new Error("no " + "API key"); }; Error.stackTraceLimit = 50; down(50)';
  const startErrors = {
    'a missing command': [
      { command: join(scratch, 'missing') },
      /missing" cannot be started: it was not found/,
    ],
    'a missing cwd': [{ cwd: join(scratch, 'nowhere') }, /its cwd, .*nowhere, is not a folder/],
    'a cwd that is a file': [{ cwd: notExecutable }, /its cwd, .* is not a folder/],
    'a file that is not executable': [{ command: notExecutable }, /it is not executable/],
    'the exit code and the last of stderr': [
      script(
        'console.error("early\\n" + "filler\\n".repeat(50)); process.stderr.write("bad config"); process.exitCode = 3',
      ),
      /^(?!.*early).*exited with code 3.*bad config$/s,
    ],
    'the message above a long stack trace': [script(deepThrow), /Error: no API key/],
  };
  for (const [cause, [options, message]] of Object.entries(startErrors)) {
    test(`a failed start reports ${cause}, and is not retried`, async (t) => {
      const { host, clock } = setUp(t);
      await assert.rejects(host.spawn({ ...child, ...options }), { code: 'start_failed', message });
      assert.deepEqual(clock.pending(), []);
    });
  }

  test('a child that never says hello is ended at startupMs, and its name is free again', async (t) => {
    const { host, clock, logged } = setUp(t);
    const failure = failureOf(host.spawn(silent));
    const [, pid] = await logged(/pid (\d+)/);
    assert.ok(isRunning(pid));
    clock.fire('handshake');
    assert.match((await failure).message, /limits\.startupMs.*is it a capbroker provider/);
    assert.ok(!isRunning(pid));
    assert.equal((await host.spawn(child)).name, 'p');
  });

  test("a child gets its cwd, and its env laid over the host's", async (t) => {
    const { host } = setUp(t);
    await host.spawn({ ...child, cwd: scratch, env: { ADDED: 'yes', HOME: undefined } });
    const { cwd, env } = (await host.call('p/about')).structuredContent;
    assert.deepEqual(
      [cwd, env.ADDED, env.HOME, env.PATH],
      [realpathSync(scratch), 'yes', undefined, process.env.PATH],
    );
  });

  test('a bad stopMs or inheritEnv is refused', async (t) => {
    const { host } = setUp(t);
    for (const [options, name] of [
      [{ stopMs: -1 }, 'RangeError'],
      [{ stopMs: Number.NaN }, 'RangeError'],
      [{ stopMs: Infinity }, 'RangeError'],
      [{ stopMs: '500' }, 'TypeError'],
      [{ inheritEnv: 'HOME' }, 'TypeError'],
      [{ inheritEnv: ['KEY=value'] }, 'TypeError'],
    ]) {
      const message = new RegExp(`^${Object.keys(options)} must be`);
      await assert.rejects(host.spawn({ ...child, ...options }), { name, message });
    }
  });

  for (const closed of ['host', 'provider']) {
    test(`a tool has stopMs to clean up when the ${closed} is closed`, { timeout: 30_000 }, async (t) => {
      const { host } = setUp(t, { withdrawalMs: 10 });
      const provider = await host.spawn({ ...child, stopMs: 60_000, env: { EXIT_WHEN_CLOSED: '1' } });
      const [file, running] = [join(scratch, `tidy-${closed}`), deferred()];
      const failure = failureOf(host.call('tidy', { ms: 800, file }, { onProgress: running.resolve }));
      await running.promise;
      await Promise.all([{ host, provider }[closed].close(), failure]);
      assert.ok(existsSync(file));
    });
  }

  test('a provider does not exit under its own SIGTERM handler', async (t) => {
    const { host } = setUp(t);
    const file = join(scratch, 'tidy-sigterm');
    await host.spawn({ ...child, env: { TIDY_ON_SIGTERM: file } });
    await host.close();
    assert.ok(existsSync(file));
  });

  test('a tool has stopMs to clean up when the host is killed', { timeout: 15_000 }, async (t) => {
    const file = join(scratch, 'tidy-killed');
    const args = [
      { ...child, stopMs: 60_000 },
      { tool: 'tidy', args: { ms: 800, file } },
    ];
    const host = spawn(process.execPath, [hostFile, ...args.map((one) => JSON.stringify(one))]);
    t.after(() => host.kill('SIGKILL'));
    for await (const line of createInterface(host.stdout)) if (line === 'running') break;
    const changes = on(watch(scratch, { signal: t.signal }), 'change', { signal: t.signal });
    host.kill('SIGKILL');
    for await (const _ of changes) if (existsSync(file)) break;
  });

  for (const encoding of ['cbor', 'json']) {
    test(`what a tool prints is logged and harms no message, in ${encoding}`, async (t) => {
      const { host, clock, lines, logged } = setUp(t);
      // A swallowed hello would otherwise wait for a clock that never moves.
      void logged(/stdout: .*link\.hello/).then(() => clock.fire('handshake'));
      await host.spawn({ ...child, args: [childFile, encoding] });
      assert.equal(textOf(await host.call('chatter')), 'said');
      const printed = ['Loading...', 'a plain line', '{"level":"info","kind":"log"}', '50% done'];
      assert.deepEqual(
        lines,
        printed.map((text) => `p: stdout: ${text}`),
      );
    });
  }

  test('a flood of stderr is drained to the logger', async (t) => {
    const { host, lines } = setUp(t);
    const joined = await host.spawn(child);
    assert.equal(textOf(await host.call('flood', { lines: 20_000 })), 'flooded');
    await joined.close();
    assert.equal(lines.filter((line) => line.startsWith('p: stderr: xxx')).length, 20_000);
  });

  test('calls in flight at a crash are outcome_unknown, with the exit code and stderr', async (t) => {
    const { host } = setUp(t);
    await host.spawn({ ...child, restart: false });
    const running = deferred();
    const bystander = failureOf(host.call('hang', {}, { onProgress: running.resolve }));
    await running.promise;
    for (const error of await Promise.all([bystander, failureOf(host.call('crash'))])) {
      assert.deepEqual([error.code, error.reason], ['outcome_unknown', 'connection_lost']);
      assert.match(error.message, /exited with code 7.*out of luck/s);
    }
  });

  test('a result written just before exit arrives', async (t) => {
    const { host } = setUp(t);
    await host.spawn(child);
    assert.equal(textOf(await host.call('last_words')), 'goodbye');
  });

  test('restarts back off while they fail, and start over after a steady run', async (t) => {
    const { host, clock, logged } = setUp(t);
    const broken = join(scratch, 'broken');
    await host.spawn({ ...child, env: { BROKEN_IF: broken } });
    const first = await pidOf(host);
    const waitsAfter = async (act, least, most) => {
      await Promise.all([logged(/restarting in/), act()]);
      const [{ ms }] = clock.pending('restart');
      assert.ok(ms >= least && ms <= most, `${ms} ms`);
    };
    writeFileSync(broken, '');
    await waitsAfter(() => failureOf(host.call('crash')), 50, 100);
    await waitsAfter(() => clock.fire('restart'), 100, 200);
    await waitsAfter(() => clock.fire('restart'), 200, 400);
    await assert.rejects(host.spawn(silent), { code: 'name_taken' });
    rmSync(broken);
    clock.fire('restart');
    await host.waitForTool('about');
    assert.notEqual(await pidOf(host), first);
    clock.advance(10_000);
    await waitsAfter(() => failureOf(host.call('crash')), 50, 100);
  });

  test('a child that closes its provider is not restarted', async (t) => {
    const { host, lines } = setUp(t);
    await host.spawn(child);
    await Promise.all([nextEvent(host, 'provider_disconnected'), failureOf(host.call('leave'))]);
    // The name is held for as long as the child is supervised, which ends only after the process has.
    while (
      (await failureOf(host.spawn(script('')))).code === 'name_taken' &&
      !/restarting/.test(lines.join())
    ) {
      await new Promise(setImmediate);
    }
    assert.doesNotMatch(lines.join(), /restarting/);
  });

  test('closing during backoff cancels the restart', async (t) => {
    const { host, clock, logged } = setUp(t);
    const joined = await host.spawn(child);
    await Promise.all([logged(/restarting in/), failureOf(host.call('crash'))]);
    await joined.close();
    assert.deepEqual(clock.pending(), []);
  });

  test('closing during a restart ends the child that is starting', async (t) => {
    const { host, clock, logged } = setUp(t);
    const source = 'if [ -e ran ]; then echo "pid $$" >&2; exec sleep 100; fi; : > ran; exec "$@"';
    const args = ['-c', source, 'sh', process.execPath, childFile];
    const joined = await host.spawn({ name: 'p', command: '/bin/sh', args, cwd: scratch });
    await Promise.all([logged(/restarting in/), failureOf(host.call('crash'))]);
    clock.fire('restart');
    const [, pid] = await logged(/pid (\d+)/);
    await joined.close();
    assert.deepEqual([isRunning(pid), clock.pending()], [false, []]);
  });

  test('closing the host in the same turn as a spawn rejects it', async (t) => {
    const { host } = setUp(t);
    const failure = failureOf(host.spawn(child));
    await host.close();
    assert.equal((await failure).code, 'closed');
  });

  for (const [when, end] of Object.entries({
    'the host closes': (host) => host.close(),
    'the child crashes': (host) => failureOf(host.call('crash')),
  })) {
    test(`no child or grandchild is left when ${when}`, async (t) => {
      const { host } = setUp(t);
      await host.spawn(child);
      const pids = [await pidOf(host), await pidOf(host, 'grandchild')];
      assert.deepEqual(pids.map(isRunning), [true, true]);
      await end(host);
      assert.deepEqual(pids.map(isRunning), [false, false]);
    });
  }

  test('closing during start-up ends a shell-wrapped child that ignores SIGTERM', async (t) => {
    const { host, logged } = setUp(t);
    const { options, gone } = await stubborn(t, 'closed');
    const failure = failureOf(host.spawn(options));
    const [, ...pids] = await logged(/pids (\d+) (\d+)/);
    await host.close();
    assert.deepEqual(pids.map(isRunning), [false, false]);
    assert.equal((await failure).code, 'closed');
    await gone;
  });

  for (const [name, PATH] of Object.entries({ usual: process.env.PATH, useless: scratch })) {
    test(`SIGKILL of a host with a ${name} PATH ends such a child too`, { timeout: 15_000 }, async (t) => {
      const { options, gone } = await stubborn(t, name);
      const host = spawn(process.execPath, [hostFile, JSON.stringify(options)], { env: { PATH } });
      let pids = [];
      t.after(() => {
        host.kill('SIGKILL');
        for (const pid of pids.filter(isRunning)) process.kill(Number(pid), 'SIGKILL');
      });
      for await (const [line] of on(createInterface(host.stdout), 'line')) {
        pids = /pids (\d+) (\d+)/.exec(line)?.slice(1) ?? [];
        if (pids.length > 0) break;
      }
      assert.deepEqual(pids.map(isRunning), [true, true]);
      host.kill('SIGKILL');
      await gone;
      // A dying process closes its sockets a moment before it is listed as dead.
      while (pids.some(isRunning) && !t.signal.aborted) await new Promise(setImmediate);
      assert.deepEqual(pids.map(isRunning), [false, false]);
    });
  }
});

// By itself, since it changes this process's PATH.
test("a child that inherits little or nothing is still found on the host's PATH", async (t) => {
  const { host } = setUp(t);
  const { PATH, HOME } = process.env;
  symlinkSync(process.execPath, join(scratch, 'only-here'));
  process.env.PATH = `${PATH}:${scratch}`;
  t.after(() => Object.assign(process.env, { PATH }));
  for (const [name, inheritEnv, more] of [
    ['none', false, {}],
    ['some', ['HOME', 'NOT_SET'], { HOME }],
  ]) {
    await host.spawn({ ...child, name, command: 'only-here', inheritEnv, env: { ADDED: 'yes' } });
    const { env } = (await host.call(`${name}/about`)).structuredContent;
    assert.deepEqual(env, { PATH: process.env.PATH, ADDED: 'yes', ...more });
  }
});
