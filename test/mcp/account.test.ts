import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectMcp } from 'capbroker/mcp';
import { deferred, failureOf } from '../rig.js';
import { hanging, memoOverHttp, recall } from './memo-rig.js';
import { hostFor } from './rig.js';

async function counted(t) {
  const { host } = hostFor(t);
  const runs = [];
  const web = await memoOverHttp(t, { onRun: ({ set }) => runs.push(set) });
  await connectMcp(host, { name: 'm', url: web.url, oauth: false });
  return { host, web, runs };
}
const toCalls = (answer) => (message, response) =>
  message.method === 'tools/call' && answer(response, message);
const accountOf = async (call) => {
  const { code, ran } = await failureOf(call);
  return `${code} ${ran}`;
};

test('a status that refuses the request is "no", any other is "maybe", and neither is sent again', async (t) => {
  const { host, web } = await counted(t);
  const expected = {
    401: 'provider_rejected no',
    403: 'provider_rejected no',
    404: 'provider_rejected no',
    413: 'provider_rejected no',
    429: 'provider_overloaded no',
    400: 'outcome_unknown maybe',
    500: 'outcome_unknown maybe',
    503: 'outcome_unknown maybe',
  };
  for (const [status, account] of Object.entries(expected)) {
    let posts = 0;
    web.intercept = toCalls((response) => ++posts && response.writeHead(Number(status)).end());
    assert.deepEqual([await accountOf(recall(host)), posts], [account, 1], status);
  }
  web.intercept = toCalls((response) => response.destroy());
  assert.equal(await accountOf(recall(host)), 'outcome_unknown maybe');
});

test('a refused connection is "no", for each of several calls at once', async (t) => {
  const { host, web } = await counted(t);
  await Promise.all([1, 2, 3, 4, 5, 6].map((set) => recall(host, undefined, set)));
  web.close();
  const errors = await Promise.all([1, 2, 3].map(() => failureOf(recall(host))));
  assert.deepEqual(
    errors.map(({ code, ran }) => `${code} ${ran}`),
    Array(3).fill('capability_lost no'),
  );
  assert.match(errors[0].message, /cannot be reached.*ECONNREFUSED/);
});

for (const status of [404, 400]) {
  test(`calls on a forgotten session (${status}) go through on a new one, once each`, async (t) => {
    const { host, web, runs } = await counted(t);
    web.intercept = (_message, response, id) =>
      id && !web.sessions.has(id) && response.writeHead(status).end('No valid session ID');
    await recall(host, undefined, 0);
    for (const sets of [[1, 2, 3], [4]]) {
      web.sessions.clear();
      const results = await Promise.all(sets.map((set) => recall(host, undefined, set)));
      assert.equal(results.filter(({ restarted }) => restarted).length, 1);
    }
    assert.deepEqual([runs.sort(), web.made], [[0, 1, 2, 3, 4], 3]);
  });
}

test('a server that forgets every session at its first call is tried twice', async (t) => {
  const { host, web } = await counted(t);
  let posts = 0;
  web.intercept = toCalls(() => ++posts && web.sessions.clear());
  assert.deepEqual([await accountOf(recall(host)), posts], ['capability_lost no', 2]);
});

test("a refusal of a form's answer does not make the call one that never ran", async (t) => {
  const { host, web } = await counted(t);
  const [stop, refused] = [new AbortController(), deferred()];
  web.intercept = ({ method }, response) => !method && response.writeHead(429).end(refused.resolve);
  const call = accountOf(
    host.call('ask', {}, { signal: stop.signal, onInteraction: () => ({ action: 'accept' }) }),
  );
  await refused.promise;
  stop.abort();
  assert.equal(await call, 'outcome_unknown maybe');
});

test('a cancelled call leaves no stream open, and its server is told', async (t) => {
  const { host, web } = await counted(t);
  const [closed, told] = [deferred(), deferred()];
  web.intercept = ({ method }, response) => {
    if (method === 'tools/call') response.on('close', closed.resolve);
    if (method === 'notifications/cancelled') told.resolve();
  };
  (await hanging(host)).stop.abort();
  await Promise.all([closed.promise, told.promise]);
});

test('a 2026 call whose second round is refused may have run', async (t) => {
  const { host } = hostFor(t, { onInteraction: () => ({ action: 'accept' }) });
  const web = await memoOverHttp(t);
  const results = {
    'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
    'tools/list': { tools: [{ name: 'pay', inputSchema: { type: 'object' } }] },
    'tools/call': { resultType: 'input_required', requestState: 'half done' },
  };
  web.intercept = ({ id, method, params }, response) => {
    if (params?.requestState) return response.writeHead(429).end();
    const result = { resultType: 'complete', ttlMs: 60_000, cacheScope: 'private', ...results[method] };
    return response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  };
  await connectMcp(host, { name: 'm', url: web.url });
  assert.equal(await accountOf(host.call('pay')), 'outcome_unknown maybe');
});
