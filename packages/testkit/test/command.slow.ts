import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatTranscript, fuzz, replay } from 'capbroker/testkit';

const folder = mkdtempSync(join(tmpdir(), 'capbroker-command-'));
after(() => rmSync(folder, { recursive: true }));

const python = (home = 'examples/python-provider') => ({
  command: 'python3',
  args: ['-S', join(home, 'fixture.py')],
});

/** A copy of the Python example with one change. */
function planted(file, before, changed) {
  const home = mkdtempSync(join(folder, "it's "));
  cpSync('examples/python-provider', home, { recursive: true });
  const source = readFileSync(join(home, file), 'utf8');
  assert.ok(source.includes(before), `${file} no longer has ${before}`);
  writeFileSync(join(home, file), source.replace(before, changed));
  return python(home);
}

const CLI = ['dist/cli/src/main.js', 'fuzz'];
const cli = (...args) =>
  spawnSync(process.execPath, [...CLI, ...args], { encoding: 'utf8', timeout: 60_000 });

test('the Python example passes, and a seed always takes the same steps', async () => {
  const report = await fuzz({ command: python(), seed: 38, runs: 2 });
  assert.deepEqual(report.failures, []);
  assert.deepEqual(await fuzz({ command: python(), seed: 38, runs: 2 }), report);
});

test('the fixture provider passes, in CBOR', async () => {
  const command = { command: process.execPath, args: ['--import=tsx', 'examples/fixture-provider/main.ts'] };
  assert.deepEqual((await fuzz({ command, seed: 23, runs: 1 })).failures, []);
});

const PROVIDER = 'capbroker_provider/provider.py';

test('a provider is inquired of only if it has reconcile', async () => {
  const deaf = ['def send_account(self) -> None:', 'def send_account(self) -> None:\n        return'];
  const command = { ...planted('capbroker_provider/call.py', ...deaf), timeoutMs: 1_500 };
  const [failure] = (await fuzz({ command, seed: 38 })).failures;
  assert.match(failure?.violation.message, /^REC-2/);
  const file = join(command.args[1], '..', PROVIDER);
  writeFileSync(file, readFileSync(file, 'utf8').replace(', "reconcile"]', ']'));
  assert.equal((await replay(failure.transcript, { command })).violation, undefined);
});

for (const { name, change, seed, broken, mostSteps } of [
  {
    name: 'a release that does not stop a tool',
    change: [
      PROVIDER,
      '            else:\n                _stop(',
      '            elif kind == "cancel":\n                _stop(',
    ],
    seed: 5,
    broken: /^provider-stops END-2/,
    mostSteps: 4,
  },
  {
    name: 'an admission that admits every waiting call',
    change: [
      PROVIDER,
      '"admitted":\n                call.admitted.set()',
      '"admitted":\n                [other.admitted.set() for other, _ in self._calls.values()]',
    ],
    seed: 1,
    broken: /^provider-(frames|runs-once) (CALL-4|END-1)/,
    mostSteps: 4,
  },
  {
    name: 'an answer to a withdrawn form that reaches the next',
    change: ['capbroker_provider/call.py', ' and interaction_id == str(self._forms_asked)', ''],
    seed: 58,
    broken: /^provider-(results FORM-5|frames FORM-3)/,
    mostSteps: 4,
  },
  {
    name: 'an account that denies a tool began',
    change: [PROVIDER, '{"ran": "maybe"}  # It', '{"ran": "no"}  # It'],
    seed: 38,
    broken: /^provider-results REC-3/,
    mostSteps: 5,
  },
  {
    name: 'a tool that runs and then says not_begun',
    change: ['fixture.py', 'counters[key] += add', 'counters[key] += add\n    if add: raise NotBegun("no")'],
    seed: 4,
    broken: /^provider-frames BEGUN-2/,
    mostSteps: 3,
  },
]) {
  test(`${name} is found, shrunk and replayed`, async () => {
    const command = { ...planted(...change), timeoutMs: 1_500 };
    const [failure] = (await fuzz({ command, seed })).failures;
    assert.match(`${failure?.violation.invariant} ${failure?.violation.message}`, broken);
    assert.equal(failure.caveat, undefined);
    assert.ok(failure.transcript.steps.length <= mostSteps, formatTranscript(failure.transcript));
    const saved = JSON.parse(formatTranscript(failure.transcript));
    assert.equal((await replay(saved, { command })).violation?.invariant, failure.violation.invariant);
    assert.equal((await replay(saved, { command: python() })).violation, undefined);
  });
}

test('the command saves a failure, and prints a line that a shell replays', {
  skip: process.platform === 'win32',
}, () => {
  const { command, args } = planted(
    'fixture.py',
    'counters[key] += add',
    'counters[key] += 2 * add; print("\\x1b[2J")',
  );
  const file = join(folder, 'saved.json');
  const found = cli('--seed=4', '--save', file, '--', command, ...args);
  assert.equal(found.status, 1, found.stderr);
  assert.doesNotMatch(readFileSync(file, 'utf8'), /python/);
  const [, line] = /To see it again: capbroker fuzz (.*)/.exec(found.stderr);
  const again = spawnSync('sh', ['-c', `"$0" ${CLI.join(' ')} ${line}`, process.execPath], {
    encoding: 'utf8',
  });
  assert.equal(again.status, 1, again.stderr);
  assert.match(again.stdout, /BROKEN provider-\S+ CALL-6/);
  assert.ok(!(found.stdout + found.stderr + again.stdout).includes('\x1b'));
  assert.match(cli('--replay', file).stderr, /recorded with a command/);
});

test('a provider that is not fit to be fuzzed is an error, not a failure', async () => {
  for (const [command, message] of [
    [{ command: 'capbroker-no-such-program' }, /not found/],
    [{ command: 'python3', args: ['-c', 'exit("no licence")'] }, /HS-1.*exited with code 1.*no licence/],
    [planted('fixture.py', 'Tool("count"', 'Tool("tally"'), /lacks fixture tools.*count/],
  ])
    await assert.rejects(fuzz({ command }), message);
  assert.equal(cli('--', 'capbroker-no-such-program').status, 2);
});

test('Ctrl-C prints the report and leaves no process', { skip: process.platform === 'win32' }, async () => {
  const pids = join(folder, 'pids');
  const note = `import os; print(os.getpid(), file=open(${JSON.stringify(pids)}, "a"), flush=True); serve(`;
  const { command, args } = planted('fixture.py', '    serve(', `    ${note}`);
  const child = spawn(process.execPath, [...CLI, '--time=1m', '--', command, ...args]);
  const [exited, printed] = [once(child, 'exit'), child.stdout.toArray()];
  while (!existsSync(pids) && child.exitCode === null) await sleep(20);
  child.kill('SIGINT');
  assert.deepEqual(await exited, [0, null]);
  assert.match((await printed).join(''), /No failures/);
  for (const pid of readFileSync(pids, 'utf8').trim().split('\n'))
    assert.throws(() => process.kill(Number(pid), 0), { code: 'ESRCH' });
});
