import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { runCli } from 'capbroker/cli';

const folder = mkdtempSync(join(tmpdir(), 'capbroker-cli-'));
after(() => rmSync(folder, { recursive: true }));

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const fuzz = (...args) =>
  spawnSync(process.execPath, ['--import=tsx', 'packages/cli/src/main.ts', 'fuzz', ...args], {
    encoding: 'utf8',
    timeout: 60_000,
  });

test('a pass exits with 0 and prints only JSON, though a tool logs and leaves a timer', () => {
  const module = file(
    'untidy.mjs',
    `export const tools = [
      { name: 'untidy', run() { console.log('noise'); setInterval(() => {}, 1000); return 'done'; } },
      { name: 'picky', input: { type: 'object', required: ['unlisted'] }, run: () => 'done' },
    ];
    export const name = '@some/package', host = { port: 1 };`,
  );
  const { status, stdout, stderr } = fuzz('--provider', module, '--seed=1', '--runs=20', '--json');
  assert.equal(status, 0, stderr);
  const { seed, runs, steps, failures, reached } = JSON.parse(stdout);
  assert.deepEqual([seed, runs, failures], [1, 20, []]);
  assert.ok(steps > runs && reached.dispatched.length > 0);
  assert.match(stderr, /noise/);
  assert.deepEqual(stderr.match(/\w+ never ran/g), ['picky never ran']);
});

test('a floating rejection exits with 1, and the saved transcript fails the same way', () => {
  const module = file(
    'floating.mjs',
    `export default { name: 'floating', run: (_, ctx) => new Promise((resolve) => {
      ctx.signal.addEventListener('abort', resolve);
      ctx.ask({ message: 'Sure?' }).then(resolve);
    }) };`,
  );
  const saved = join(folder, 'new folder', 'failure.json');
  const found = fuzz('--provider', module, '--seed=1', '--save', saved, '--json', '--mermaid');
  assert.equal(found.status, 1);
  assert.ok(found.stderr.includes(`--replay '${saved}'`), found.stderr);
  const [failure] = JSON.parse(found.stdout).failures;
  assert.match(failure.violation.message, /nothing caught this/);

  const again = fuzz('--provider', module, '--replay', saved, '--mermaid');
  assert.deepEqual([again.status, again.stdout], [1, failure.mermaid]);
});

test("a module's hooks are used, and with no beforeRun each replay gets a fresh copy of it", () => {
  const module = file(
    'try-lock.mjs',
    `let isHeld = false;
    export const tools = [{ name: 'edit', async run(_, ctx) {
      if (isHeld) throw new Error('busy');
      isHeld = true;
      await ctx.ask({ message: 'Sure?' });
      isHeld = false;
    } }];
    export const afterRun = ({ call }) => void call('edit');
    export const host = { policy: () => 'allow' };`,
  );
  const saved = join(folder, 'try-lock.json');
  const found = fuzz('--provider', module, '--seed=1', '--save', saved);
  assert.match(found.stdout, /open form 1.*cancel, call.*nothing caught this.*busy/s);
  assert.match(found.stderr, /To see it again/);
  const again = fuzz('--provider', module, '--replay', saved);
  assert.deepEqual([found.status, again.status, again.stdout], [1, 1, found.stdout]);

  const misused = fuzz(
    '--provider',
    file('hook.mjs', "export const t = { name: 't', run() {} }, afterRun = 1;"),
  );
  assert.deepEqual([misused.status, /afterRun must be a function/.test(misused.stderr)], [2, true]);
});

test('wrong use exits with 2 and says what is wrong', async (t) => {
  const write = t.mock.method(process.stderr, 'write', () => true);
  for (const [args, message] of [
    [['--runs=0'], /whole number/],
    [['--time=soon'], /such as 30/],
    [['--explore', '--seed=1'], /cannot be used with/],
    [['--replay', join(folder, 'missing.json')], /cannot be replayed/],
    [['--replay', file('other.json', '{}')], /not a transcript/],
  ]) {
    write.mock.resetCalls();
    assert.equal(await runCli(['fuzz', ...args]), 2);
    assert.match(write.mock.calls[0].arguments[0], message);
  }
  const { status, stderr } = fuzz('--provider', file('empty.mjs', 'export const answer = 42;'));
  assert.equal(status, 2);
  assert.match(stderr, /exports no tools/);
});
