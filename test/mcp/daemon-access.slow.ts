import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serveMcp } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { authenticate, daemonFor, eventually, hostWithTools, tasksOf } from './daemon-rig.js';

const clientInfo = { name: 'tester', version: '1' };

function send(url, token, message, headers) {
  return fetch(url, {
    method: message ? 'POST' : 'GET',
    body: message && JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
    headers: {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...headers,
    },
  });
}

const STREAMS = {
  async 2025(url, token) {
    const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
    const greeted = await send(url, token, { method: 'initialize', params });
    await greeted.text();
    return send(url, token, undefined, { 'mcp-session-id': greeted.headers.get('mcp-session-id') });
  },
  2026(url, token) {
    const method = 'subscriptions/listen';
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientInfo': clientInfo,
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const params = { _meta, notifications: { toolsListChanged: true } };
    return send(
      url,
      token,
      { method, params },
      { 'mcp-protocol-version': '2026-07-28', 'mcp-method': method },
    );
  },
};

const PORTS = {
  daemon: daemonFor,
  async serveMcp(t, { host: options, authenticate }) {
    const { host } = await hostWithTools(options);
    t.after(() => host.close());
    return serveMcp({ host, authenticate });
  },
};

for (const [port, serve] of Object.entries(PORTS))
  for (const [era, open] of Object.entries(STREAMS))
    test(`${port} ends the ${era} stream of a user who is removed, and no other`, async (t) => {
      const [clock, removed, ended] = [new ManualClock(), new Set(), []];
      const { url } = await serve(t, {
        host: { scheduleTimeout: clock.scheduleTimeout, now: clock.now },
        authenticate: (request) => !removed.has(request.token) && authenticate(request),
      });
      for (const token of ['ann', 'bob']) {
        const stream = await open(url, token);
        assert.equal(stream.status, 200);
        const end = () => ended.push(token);
        stream.text().then(end, end);
      }
      await clock.advance(10_000);
      await new Promise(setImmediate);
      removed.add('bob');
      await clock.advance(10_000);
      await eventually(() => ended.length > 0);
      assert.deepEqual(ended, ['bob']);
    });

test('a call of no tool leaves no task, whose message would name the tools that are hidden', async (t) => {
  const sight = { sees: ({ name }) => name !== 'pay', onChange: () => () => {} };
  const { connect, api } = await daemonFor(t, { mcp: { sight } });
  const tasks = tasksOf(await connect('ann'));
  const real = await tasks.start('echo');
  await assert.rejects(tasks.start('nothing'), ({ message }) => !message.includes('pay'));
  await eventually(async () => (await api().calls()).filter(({ endedAt }) => endedAt).length === 2);
  assert.deepEqual(
    (await tasks.list()).tasks.map(({ taskId }) => taskId),
    [real],
  );
});

test('a 2025 client that sends no session id keeps one session, which is not that of another person', async (t) => {
  const { url, runs } = await daemonFor(t);
  for (const token of ['ann', 'ann', 'bob']) {
    const reply = await send(url, token, { method: 'tools/call', params: { name: 'p__echo' } });
    assert.match(await reply.text(), /echoed/);
  }
  assert.deepEqual(
    runs.map((id) => runs.indexOf(id)),
    [0, 0, 2],
  );
});

test("a page of an allowed origin may send and read MCP's headers, and no other page may", async (t) => {
  const origin = 'http://app.example';
  const { url } = await daemonFor(t, { allowedOrigins: [origin] });
  const ask = (origin) => fetch(url, { method: 'OPTIONS', headers: { origin } });
  const { headers } = await ask(origin);
  assert.match(headers.get('access-control-allow-headers'), /^authorization,.* \*$/);
  assert.match(headers.get('access-control-expose-headers'), / \*$/);
  assert.equal(headers.get('access-control-allow-credentials'), null);
  assert.equal((await ask('http://elsewhere.example')).headers.get('access-control-allow-origin'), null);
});
