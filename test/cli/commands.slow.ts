import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { ServerClient, SessionClient } from 'capbroker/client';
import { CLI, capbroker, NATIVE, scratchFile, serving } from '../command.js';
import { failureOf } from '../rig.js';
import { modelServer } from '../sessions/model-server.js';
import { eventOf, outcomeOf, raise, sessionRig } from '../sessions/rig.js';

const CONFIG = { providers: { native: NATIVE }, rules: [{ tool: 'guarded', decision: 'ask' }] };
const config = scratchFile(CONFIG);
const newStore = () => scratchFile(undefined, 'sessions.db');

for (const target of ['a config', 'a running server']) {
  test(`tools and call work against ${target}`, async (t) => {
    const server =
      target === 'a config'
        ? undefined
        : await serving(t, ['serve', '--config', config, '--store', ':memory:']);
    const run = (...args) =>
      capbroker([...args, ...(server ? ['--url', server.url] : ['--config', config])], {
        env: { CAPBROKER_TOKEN: server?.token ?? 'secret' },
        input: '{"a":1}',
      });
    const [tools, echo, unattended, denied, allowed, failed, token] = await Promise.all([
      run('tools'),
      run('call', 'echo', '-'),
      run('call', 'deploy', '--json'),
      run('call', 'guarded', '--json'),
      run('call', 'guarded', '--yes'),
      run('call', 'fail'),
      run('call', 'token'),
    ]);
    assert.match(tools.stdout, /^native\/echo$/m);
    assert.match(tools.stderr, /Refused: native\/bad\\nname/);
    assert.deepEqual(
      [echo.code, echo.stdout, allowed.stdout, token.stdout],
      [0, '{"a":1}\n', 'done\n', 'none\n'],
    );
    assert.equal(JSON.parse(unattended.stdout).structuredContent.reason, 'unattended');
    assert.deepEqual([denied.code, JSON.parse(denied.stdout).error.ran], [1, 'no']);
    assert.deepEqual([failed.code, failed.stdout], [1, '']);
    assert.match(failed.stderr, /broke \\u001b\[2J \(provider_failed: it ran\)/);
    if (server) assert.deepEqual(await new ServerClient(server).sessions(), []);
  });
}

test('a call that a server refuses did not run', async (t) => {
  const { url, token, runs } = await sessionRig(t, { limits: { maxBodyBytes: 1_000 } });
  const input = Buffer.from(`\ufeff${JSON.stringify({ text: 'x'.repeat(2_000) })}`, 'utf16le');
  const { code, stdout } = await capbroker(
    ['call', 'echo', '-', '--json', '--url', url, `--token=${token}`],
    { input },
  );
  const { error } = JSON.parse(stdout);
  assert.deepEqual([code, error.code, error.ran, runs], [1, 'limit_exceeded', 'no', []]);
});

test('wrong use exits with 2 and says what to do', async () => {
  const cases = [
    [['tools'], /--config FILE, or --url/],
    [['call', 'echo', '{oops', '--config', config], /one JSON object/],
    [['acp', '--url', 'http://127.0.0.1:1'], /CAPBROKER_TOKEN/],
    [['serve', '--port', 'x'], /whole number/],
    [['mcp', '--config', scratchFile()], /no such file/],
  ];
  const outcomes = await Promise.all(cases.map(([args]) => capbroker(args)));
  for (const [at, { code, stdout, stderr }] of outcomes.entries()) {
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, cases[at][1]);
  }
});

test('after SIGKILL, a call that was admitted may have run, and one that was not did not', async (t) => {
  const args = ['serve', '--config', config, '--store', newStore()];
  const ledger = scratchFile('');
  const first = await serving(t, args);
  const client = await SessionClient.createOrAttach({ ...first, id: 's' });
  const [admitted, waiting] = [await client.call('hang', { ledger }), await raise(client, 'guarded')];
  await eventOf(client, 'call_progress');
  assert.match((await capbroker(args)).stderr, /another server is using it/);
  await first.stop('SIGKILL');

  const again = await SessionClient.createOrAttach({ ...(await serving(t, args)), id: 's' });
  await again.call('hang', { ledger }, admitted);
  assert.deepEqual(
    [(await outcomeOf(again, admitted)).error.reason, (await outcomeOf(again, waiting)).error.code],
    ['host_restarted', 'capability_lost'],
  );
  assert.deepEqual([(await again.snapshot()).permissions, readFileSync(ledger, 'utf8')], [[], 'ran\n']);
});

test('a store that cannot grow refuses work clearly, and keeps all that it acknowledged', async (t) => {
  const args = ['serve', '--config', config, '--store', newStore()];
  const full = await serving(t, args, [
    'sh',
    '-c',
    'trap "" XFSZ; ulimit -f 2048; exec "$@" 2>/dev/null',
    'sh',
  ]);
  const client = await SessionClient.createOrAttach({ ...full, id: 's' });
  const kept = await client.call('echo', { n: 1 });
  await outcomeOf(client, kept);
  const refusal = await failureOf(client.call('echo', { big: 'x'.repeat(3 << 20) }));
  assert.deepEqual([refusal.status, refusal.code], [503, 'store_failed']);
  assert.match(refusal.message, /disk is full/);
  await full.stop('SIGKILL');
  const again = await SessionClient.createOrAttach({ ...(await serving(t, args)), id: 's' });
  assert.deepEqual((await again.getCall(kept.callId)).result.structuredContent, { n: 1 });
});

test('serve takes its model from the config', async (t) => {
  const { baseURL, requests } = await modelServer(t, 'native__echo');
  const server = await serving(t, [
    'serve',
    '--store',
    ':memory:',
    '--config',
    scratchFile({ ...CONFIG, model: { baseURL, apiKey: 'key', models: ['small', 'large'] } }),
  ]);
  const client = await SessionClient.createOrAttach({ ...server, model: 'large' });
  assert.equal(
    (await client.getTurn((await client.prompt('go')).turnId, { wait: true })).text,
    'Looking. It said {}',
  );
  assert.deepEqual([requests[0].model, requests[0].authorization], ['large', 'Bearer key']);
});

test("the docs' curl walk-through raises a form, replays it, answers it and reads the result", async (t) => {
  const blocks = readFileSync('docs/sessions.md', 'utf8').matchAll(/```sh\n(api[\s\S]*?)```/g);
  const { url, token } = await serving(t, [
    'serve',
    '--store',
    ':memory:',
    '--config',
    'examples/deployer/capbroker.json',
  ]);
  const env = { ...process.env, CAPBROKER_URL: url, CAPBROKER_TOKEN: token };
  const { stdout } = await promisify(execFile)(
    'sh',
    ['-ec', [...blocks].map(([, script]) => script).join('\n')],
    { env },
  );
  assert.match(stdout, /"interaction_request".*Deploy api where/);
  assert.deepEqual(JSON.parse(stdout.trim().split('\n').at(-1)).result.structuredContent, {
    service: 'api',
    target: 'staging',
  });
});

test('a Ctrl-C that arrives twice, as it does through npx, still ends the call with its true account', async () => {
  const child = spawn(process.execPath, [
    CLI,
    'call',
    'hang',
    JSON.stringify({ ledger: scratchFile('') }),
    '--json',
    '--config',
    config,
  ]);
  child.stderr.on('data', (chunk) => {
    if (!chunk.includes('hanging')) return;
    child.kill('SIGINT');
    setTimeout(() => child.kill('SIGINT'), 10);
  });
  const [stdout, exit] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  assert.deepEqual([exit, JSON.parse(stdout).error.reason], [[1, null], 'cancelled']);
});

test('a reader that leaves early is no error', async () => {
  const child = spawn(process.execPath, [CLI, 'tools', '--config', config]);
  child.stdout.destroy();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});
