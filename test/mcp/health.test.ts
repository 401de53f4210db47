import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { connectProvider, modelSafeName } from 'capbroker';
import { connectMcp, serveMcp } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { coreOf } from '#host';
import { systemClock } from '#protocol';
import { deferred, failureOf, nextEvent, textOf } from '../rig.js';
import { scratchFolder } from '../sessions/rig.js';
import { hostFor, quirky } from './rig.js';

const stateIs = (host, state) =>
  nextEvent(host, 'health_changed', ({ provider }) => provider.state === state);

/** `fire` waits for a timer of that purpose to be set, and then fires it. */
function manualHost(t) {
  const clock = new ManualClock();
  let set = deferred();
  const scheduleTimeout = (callback, ms, info) => {
    if (!['restart', 'probe', 'resume_grace'].includes(info.purpose))
      return systemClock.scheduleTimeout(callback, ms, info);
    set.resolve();
    set = deferred();
    return clock.scheduleTimeout(callback, ms, info);
  };
  const fire = async (purpose) => {
    while (!clock.pending(purpose)[0]) await set.promise;
    clock.fire(purpose);
  };
  return { ...hostFor(t, { scheduleTimeout }), fire };
}

test('a server that crashes is restarting, with its last words, and a call waits for it before admission', async (t) => {
  const { host, fire } = manualHost(t);
  const starting = connectMcp(host, { name: 'q', ...quirky() });
  assert.deepEqual(host.health(), [{ name: 'q', state: 'starting' }]);
  await starting;
  await failureOf(host.call('crash', { ledger: join(scratchFolder(), 'ledger') }));
  const [{ state, reason }] = host.health();
  assert.deepEqual([state, host.providers()[0].link, host.tools()], ['restarting', 'down', []]);
  assert.match(reason, /code 3.*out of cheese/s);
  const modelName = modelSafeName({ provider: 'q', name: 'pid' });
  assert.equal(coreOf(host, 'test').findByModelName(modelName), 'q/pid');

  const [lost] = await Promise.all([failureOf(host.call('pid')), fire('resume_grace')]);
  assert.deepEqual([lost.code, lost.ran], ['capability_lost', 'no']);
  assert.match(lost.message, /out of cheese/);
  const [result] = await Promise.all([host.call('pid'), fire('restart')]);
  assert.match(textOf(result), /^\d+$/);
  assert.deepEqual([host.health(), host.providers()[0].link], [[{ name: 'q', state: 'up' }], 'up']);
});

test('a server that never started has failed, and is no provider', async (t) => {
  const { host } = hostFor(t);
  await failureOf(connectMcp(host, { name: 'q', command: 'no-such-mcp-server' }));
  assert.deepEqual([host.health()[0].state, host.providers()], ['failed', []]);
  assert.match(host.health()[0].reason, /ENOENT/);
});

test('a 2026 server over HTTP that goes is noticed, and is up again when it returns', async (t) => {
  const [far, { host, fire }] = [hostFor(t).host, manualHost(t)];
  await connectProvider({ host: far, name: 'p', tools: [{ name: 'hi', run: () => 'hello' }] });
  const first = await serveMcp({ host: far });
  const { url, token } = first;
  await connectMcp(host, { name: 'far', url, headers: { authorization: `Bearer ${token}` } });
  await Promise.all([stateIs(host, 'restarting'), first.close()]);
  assert.match(host.health()[0].reason, /ECONNREFUSED|ECONNRESET|closed/);
  await serveMcp({ host: far, token, port: Number(new URL(url).port) });
  const [result] = await Promise.all([host.call('far/p__hi'), fire('restart')]);
  assert.equal(textOf(result), 'hello');
});

/** A 2025 server with no stream of its own, so that nothing tells of its end. */
async function silentServer(t) {
  const results = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 's', version: '1' },
    },
    'tools/list': { tools: [{ name: 'slow', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [] },
  };
  const state = { status: 200, pings: 0, called: deferred(), release: deferred() };
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = await json(request);
    if (method === 'ping') state.pings++;
    if (method === 'tools/call') await (state.called.resolve() ?? state.release.promise);
    if (state.status !== 200 || id === undefined)
      return response.writeHead(id === undefined ? 202 : state.status).end();
    const reply =
      method in results ? { result: results[method] } : { error: { code: -32601, message: 'no' } };
    response.statusCode = method === 'ping' ? 404 : 200;
    return response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
  });
  const close = () => server.close().closeAllConnections();
  t.after(close);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, state, close };
}

test('an idle HTTP server is asked now and then: gone at one refused connection, or two errors in a row', async (t) => {
  const { host, fire } = manualHost(t);
  const { url, state, close } = await silentServer(t);
  await connectMcp(host, { name: 's', url });
  state.status = 502;
  const down = stateIs(host, 'restarting');
  await fire('probe');
  await fire('probe');
  assert.match((await down).provider.reason, /502/);

  state.status = 200;
  await Promise.all([stateIs(host, 'up'), fire('restart')]);
  close();
  const [{ provider }] = await Promise.all([stateIs(host, 'restarting'), fire('probe')]);
  assert.match(provider.reason, /ECONNREFUSED|ECONNRESET|closed/);
});

test('it is not asked while a call runs, and "method not found" is an answer', async (t) => {
  const { host, fire } = manualHost(t);
  const { url, state } = await silentServer(t);
  await connectMcp(host, { name: 's', url });
  const call = host.call('slow');
  await state.called.promise;
  await fire('probe');
  await fire('probe');
  assert.equal(state.pings, 0);
  state.release.resolve();
  await call;
  for (let beat = 0; beat < 3; beat++) await fire('probe');
  assert.deepEqual([state.pings > 1, host.health()], [true, [{ name: 's', state: 'up' }]]);
});

test('a host that is never closed is not kept alive by its questions', async (t) => {
  const { url } = await silentServer(t);
  const script = `import { createHost } from 'capbroker'; import { connectMcp } from 'capbroker/mcp';
    await connectMcp(createHost(), { name: 's', url: '${url}' });`;
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { timeout: 20_000 });
});

test("a snapshot's call does not run on a later life whose tool has changed", async (t) => {
  const { host, fire } = manualHost(t);
  const ledger = join(scratchFolder(), 'ledger');
  await connectMcp(host, { name: 'q', ...quirky(), env: { CHANGED_IF: ledger } });
  using snapshot = host.snapshot();
  await failureOf(host.call('crash', { ledger }));
  await Promise.all([stateIs(host, 'up'), fire('restart')]);
  assert.match((await failureOf(snapshot.call('pid'))).message, /has changed/);
});

test('closing a server tells it of the calls that are cancelled', async (t) => {
  const { host, lines } = hostFor(t);
  const joined = await connectMcp(host, { name: 'q', ...quirky() });
  const closed = deferred();
  await failureOf(host.call('hang', {}, { onProgress: () => closed.resolve(joined.close()) }));
  await closed.promise;
  assert.match(lines.join('\n'), /stderr: cancelled/);
});

test('by the time a call hears that an HTTP server is gone, the next one waits for it', async (t) => {
  const { host, fire } = manualHost(t);
  const { url, close } = await silentServer(t);
  await connectMcp(host, { name: 's', url });
  close();
  await failureOf(host.call('slow'));
  assert.equal(host.health()[0].state, 'restarting');
  const [next] = await Promise.all([failureOf(host.call('slow')), fire('resume_grace')]);
  assert.deepEqual([next.code, next.ran], ['capability_lost', 'no']);
});
