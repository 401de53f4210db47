import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { serveMcp, serveMcpStdio } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { coreOf } from '#host';
import { serveFront } from '#mcp';
import { systemClock } from '#protocol';
import { offeringsOf } from '../../packages/mcp/src/offerings/offerings.js';
import { shelf } from './library-rig.js';
import { allText, hostFor } from './rig.js';

const A = 'file:///docs/a';
const SOON = { timeout: 9_000 };
const rpc = (fields) => ({ jsonrpc: '2.0', ...fields });
const greeting = (protocolVersion) =>
  rpc({
    id: 0,
    method: 'initialize',
    params: { protocolVersion, capabilities: {}, clientInfo: { name: 'tester', version: '1' } },
  });

/** Gives the function that writes a line, and reads the next. */
function pipes(t, serve) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const lines = createInterface(output)[Symbol.asyncIterator]();
  const served = serve({ input, output });
  t.after(() => input.end() && served);
  return async (message) => {
    input.write(`${JSON.stringify(message)}\n`);
    return JSON.parse((await lines.next()).value);
  };
}

for (const era of ['2025', '2026'])
  test(`a ${era} client's subscription outlasts the replacement of its server`, SOON, async (t) => {
    const { libraries, join, client } = await shelf(t, { lib: {} });
    const { mcp, watch, told, call } = await client({ era });
    if (era === '2025') await mcp.setLoggingLevel('error');
    const unwatch = await watch(A);
    await libraries.lib.joined.close();
    await join('lib');
    await told('resources/updated');
    await call('touch', { uri: A });
    await told('resources/updated', 2);
    await unwatch();
    await libraries.lib.heard.until(({ method }) => method === 'resources/unsubscribe');
  });

test('a level of logging outlasts the replacement of a server', SOON, async (t) => {
  const { libraries, join, client } = await shelf(t, { lib: {} });
  const { mcp, call, told } = await client();
  await mcp.setLoggingLevel('error');
  await call('log', { data: 'before' });
  await libraries.lib.joined.close();
  await join('lib');
  await call('log', { data: 'after' });
  assert.deepEqual(
    (await told('message', 2)).map(({ params }) => `${params.level} ${params.data}`),
    ['error before', 'error after'],
  );
});

test('changes that come together are told once for each list', SOON, async (t) => {
  const { host, client } = await shelf(t, {});
  const { told, notices } = await client({ over: 'stdio' });
  const offerings = offeringsOf(coreOf(host, 'A test'));
  for (let count = 0; count < 5; count++) offerings.changed({ list: 'resources' });
  offerings.changed({ list: 'prompts' });
  await told('prompts/list_changed');
  assert.equal(notices.length, 2);
});

test('a batch is refused request by request, on stdio and at the front', SOON, async (t) => {
  const { host } = hostFor(t);
  const { url, token } = await serveMcp({ host });
  const { signal } = new AbortController();
  for (const serve of [
    (streams) => serveMcpStdio({ host, ...streams }),
    (streams) => serveFront({ url, token, signal, clock: systemClock, log() {}, ...streams }),
  ]) {
    const ask = pipes(t, serve);
    await ask(greeting('2025-03-26'));
    const [reply, ...others] = await ask([rpc({ id: 9, method: 'ping' }), rpc({ method: 'a' })]);
    assert.deepEqual([reply.id, reply.error.code, others], [9, -32600, []]);
    assert.match(reply.error.message, /batch.*line of its own/);
    assert.equal((await ask([])).id, null);
    assert.deepEqual((await ask(rpc({ id: 1, method: 'ping' }))).result, {});
  }
});

test('a client is offered only the capabilities that its revision has', SOON, async (t) => {
  const { host } = hostFor(t);
  const offered = async (revision) => {
    const { result } = await pipes(t, (streams) => serveMcpStdio({ host, ...streams }))(greeting(revision));
    return ['logging', 'completions', 'tasks'].filter((name) => name in result.capabilities);
  };
  assert.deepEqual(await offered('2024-11-05'), ['logging']);
  assert.deepEqual(await offered('2025-06-18'), ['logging', 'completions']);
  assert.deepEqual(await offered('2025-11-25'), ['logging', 'completions', 'tasks']);
});

test('a bare name goes to the listed tool, and no error names one that is always denied', async (t) => {
  const rules = ['a/make', 'a/touch', 'b/touch', '*/log'].map((tool) => ({ tool, decision: 'deny' }));
  const { client } = await shelf(t, { a: {}, b: {}, c: {} }, { rules });
  const { call } = await client();
  assert.equal(allText(await call('touch', { uri: A })), 'touched');
  await assert.rejects(call('make', {}), /call one of b__make, c__make$/);
  assert.match(allText(await call('log', {})), /\(denied\)/);
});

test('with nobody to ask, a client is told of the inbox', async (t) => {
  const rules = [
    { tool: 'lib/log', decision: 'ask' },
    { resource: A, decision: 'ask' },
  ];
  const { call, read } = await (await shelf(t, { lib: {} }, { rules })).client();
  for (const text of [allText(await call('log', {})), await read(A).catch(({ message }) => message)]) {
    assert.match(text, /capbroker serve.*--inspect/);
    assert.doesNotMatch(text, /onPermission/);
  }
});

test('a server whose list has timed out holds up no later read', SOON, async (t) => {
  const manual = new ManualClock();
  let hasTimedOut = false;
  const clock = {
    now: systemClock.now,
    scheduleTimeout: (callback, ms, info) =>
      ms > 9_000 && ms <= 10_000 && info.purpose === 'execution'
        ? (hasTimedOut ? manual : systemClock).scheduleTimeout(callback, 1_000, info)
        : systemClock.scheduleTimeout(callback, ms, info),
  };
  const rewrite = (text) => (text.includes('"resources":[') ? new Promise(() => {}) : text);
  const { read } = await (await shelf(t, { a: {}, b: { scheme: 'b', rewrite } }, clock)).client();
  assert.equal(await read(A), `a: ${A}`);
  hasTimedOut = true;
  assert.equal(await read(A), `a: ${A}`);
});

test('logs do not pile up for an HTTP client that has stopped reading, and its result still comes', {
  timeout: 10_000,
}, async (t) => {
  const { host, libraries } = await shelf(t, { lib: {} });
  const { url, token } = await serveMcp({ host, sessionId: 's' });
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const body = JSON.stringify(rpc({ id: 1, method: 'resources/read', params: { uri: 'file:///hang' } }));
  const reply = await fetch(url, { method: 'POST', headers, body });
  await libraries.lib.heard.until(({ method }) => method === 'resources/read');
  const { logs } = offeringsOf(coreOf(host, 'A test'));
  const data = 'x'.repeat(2 ** 18);
  for (let count = 0; count < 256; count++) {
    logs.tell('s', { level: 'error', data });
    await new Promise(setImmediate);
  }
  let received = '';
  const ending = libraries.lib.joined.close();
  for await (const chunk of reply.body ?? []) received += Buffer.from(chunk);
  await ending;
  assert.ok(received.length > 2 ** 22 && received.length < 2 ** 25, `${received.length} bytes`);
  assert.match(received.slice(-500), /"id":1/);
});
