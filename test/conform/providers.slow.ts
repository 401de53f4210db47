import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { runCli } from 'capbroker/cli';
import { conformCommand, conformListening, formatConformReport } from 'capbroker/testkit';
import { fixtureTools } from '../../examples/fixture-provider/tools.js';
import { needsPython } from './python.js';
import { firstTools, having } from './tampered.js';

const PYTHON_FIXTURE = 'examples/python-provider/fixture.py';
const SDK_FIXTURE = ['--import=tsx', 'examples/fixture-provider/main.ts'];
const FEATURE_TOOL_RULES = ['BEGUN-1', 'BEGUN-3', 'BEGUN-4', 'SECRET-1', 'SECRET-2'];
const SOCKET_RULES = ['HS-2', 'RES-1', 'RES-2', 'RES-3', 'RES-4'];
const HOLD_RULES = Array.from({ length: 15 }, (_, at) => `HOLD-${at + 1}`);

function assertPasses(report, encoding, skipped) {
  assert.deepEqual(
    [having('fail', report), having('skip', report)],
    [[], skipped],
    formatConformReport(report),
  );
  assert.equal(report.encoding, encoding);
}

function cli(...args) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      ['--import=tsx', 'packages/cli/src/main.ts', 'conform', ...args],
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

describe('conform', { concurrency: 3 }, () => {
  test('the SDK passes over stdio in CBOR, and the command prints JSON and exits 0', async () => {
    const { code, stdout } = await cli('--json', '--', process.execPath, ...SDK_FIXTURE);
    assertPasses(JSON.parse(stdout), 'cbor', ['TR-1', ...SOCKET_RULES, ...HOLD_RULES]);
    assert.equal(code, 0);
  });

  test('the SDK passes over stdio in JSON', async () => {
    const report = await conformCommand({ command: process.execPath, args: [...SDK_FIXTURE, '--json'] });
    assertPasses(report, 'json', ['TR-2', ...SOCKET_RULES, ...HOLD_RULES]);
  });

  for (const encoding of ['cbor', 'json']) {
    test(`the SDK passes over a WebSocket in ${encoding}, resume and reattach included, and its token is not traced`, async () => {
      let connecting;
      const trace = [];
      const report = await conformListening({
        token: 'a-secret',
        onTrace: (line) => trace.push(line),
        onListening(address) {
          connecting = connectProvider({ ...address, encoding, name: 'fixture', tools: fixtureTools() });
        },
      });
      await (await connecting).close();
      assertPasses(report, encoding, ['TR-1', 'TR-2', 'TR-3', 'TR-4']);
      assert.ok(trace.length > 100 && !trace.join().includes('a-secret'));
    });
  }

  for (const encoding of ['cbor', 'json']) {
    test(`the SDK passes in ${encoding} with only the tools of the first release`, async () => {
      let connecting;
      const tools = firstTools();
      const report = await conformListening({
        onListening(address) {
          connecting = connectProvider({ ...address, encoding, name: 'fixture', tools });
        },
      });
      await (await connecting).close();
      assertPasses(report, encoding, ['TR-1', 'TR-2', 'TR-3', 'TR-4', 'HS-4', ...FEATURE_TOOL_RULES]);
    });
  }

  test('a child that ends its link over too large a call passes, and the report says why HS-4 was skipped', async () => {
    const code = `const { connectProvider } = await import('capbroker');
      const { fixtureTools } = await import('./examples/fixture-provider/tools.ts');
      await connectProvider({ name: 'fixture', tools: fixtureTools().slice(0, 8) });`;
    const args = ['--import=tsx', '--input-type=module', '-e', code];
    const report = await conformCommand({ command: process.execPath, args });
    assertPasses(report, 'cbor', [
      'TR-1',
      'HS-2',
      'HS-4',
      ...SOCKET_RULES.slice(1),
      ...FEATURE_TOOL_RULES,
      ...HOLD_RULES,
    ]);
    assert.match(formatConformReport(report), /skip +HS-4 .*\n.*too large a call/);
  });

  test('the Python provider passes', needsPython, async () => {
    assertPasses(await conformCommand({ command: 'python3', args: [PYTHON_FIXTURE] }), 'json', [
      'TR-2',
      ...SOCKET_RULES,
      ...HOLD_RULES,
    ]);
  });

  test('a provider that outlives its input fails TR-4 alone', needsPython, async () => {
    const code = "import runpy, time; runpy.run_path('fixture.py', run_name='__main__'); time.sleep(60)";
    const report = await conformCommand({
      command: 'python3',
      args: ['-c', code],
      cwd: 'examples/python-provider',
      timeoutMs: 1_500,
    });
    assert.deepEqual(having('fail', report), ['TR-4']);
  });

  test('the real host can use the Python provider, and the sample in its README', needsPython, async (t) => {
    const host = createHost({
      onInteraction: ({ fields }) => ({ action: 'accept', values: fields.length ? { word: 'hi' } : {} }),
    });
    t.after(() => host.close());
    const [, sample] = /```python\n(.*?)```/s.exec(
      readFileSync('examples/python-provider/README.md', 'utf8'),
    );
    await host.spawn({ name: 'fixture', command: 'python3', args: [PYTHON_FIXTURE] });
    await host.spawn({
      name: 'greeter',
      command: 'python3',
      args: ['-c', sample],
      cwd: 'examples/python-provider',
    });
    assert.deepEqual((await host.call('greet', { who: 'Ada' })).structuredContent, {
      greeting: 'Hello, Ada',
    });
    assert.deepEqual((await host.call('withdraw', {})).structuredContent.answers, [
      { action: 'accept', values: { word: 'hi' } },
    ]);
    for (const tool of ['bytes', 'stream']) {
      assert.equal((await host.call(tool, { length: 7_000_000 })).content[0].data.length, 7_000_000);
    }
  });

  test('a program that is no provider fails HS-1 with its last words, and the command exits 1', async () => {
    const { code, stdout, stderr } = await cli(
      '--',
      process.execPath,
      '-e',
      'console.error("no such module")',
    );
    assert.match(stdout, /FAIL +HS-1 .*protocol\/README\.md#handshake\n.*no such module/);
    assert.match(stderr, /breaks HS-1\./);
    assert.equal(code, 1);
  });

  test('the wait for a provider to connect is bounded', async () => {
    await assert.rejects(conformListening({ startupMs: 20, onListening() {} }), /No provider connected/);
  });
});

test('wrong use of the command exits 2, and a missing program 1', async (t) => {
  t.mock.method(process.stderr, 'write', () => true);
  const wrong = [
    [],
    ['--listen', '--', 'x'],
    ['--port', '1', '--', 'x'],
    ['--listen', '--port', 'x'],
    ['--timeout', '0', '--', 'x'],
  ];
  for (const args of wrong) assert.equal(await runCli(['conform', ...args]), 2, args.join(' '));
  assert.equal(await runCli(['conform', '--', './no-such-program']), 1);
});
