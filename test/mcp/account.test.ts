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
    'provider_rejected no': [301, 307, 308, 401, 403, 404, 405, 406, 410, 411, 413, 414, 415, 426, 431],
    'provider_overloaded no': [429],
    'outcome_unknown maybe': [302, 303, 400, 402, 408, 409, 422, 500, 503],
  };
  const posts = [];
  web.intercept = toCalls((response, { params }) => {
    posts.push(params.arguments.set);
    return response.writeHead(params.arguments.set).end('for a\nreason');
  });
  const check = async (account, status) => {
    const { code, ran, message } = await failureOf(recall(host, undefined, status));
    assert.equal(`${code} ${ran}`, account, message);
    assert.match(message, new RegExp(`HTTP ${status}: for a reason`));
    assert.doesNotMatch(message, /lost/);
  };
  await Promise.all(
    Object.entries(expected).flatMap(([account, statuses]) =>
      statuses.map((status) => check(account, status)),
    ),
  );
  assert.deepEqual(posts.sort(), Object.values(expected).flat().sort());
  assert.match((await failureOf(recall(host, undefined, 407))).message, /no result: fetch failed/);
  web.intercept = toCalls((response) => response.destroy());
  assert.equal(await accountOf(recall(host)), 'outcome_unknown maybe');
});

test("a refusal's text is shown without the keys that it echoes", async (t) => {
  const { host } = hostFor(t);
  const web = await memoOverHttp(t);
  web.intercept = (_message, response) =>
    response.writeHead(401).end('header-key and query-key have expired');
  const target = { url: `${web.url}?key=query-key`, headers: { Authorization: 'Bearer header-key' } };
  const { message } = await failureOf(connectMcp(host, { name: 'm', ...target }));
  assert.match(message, /HTTP 401: \*+ and \*+ have expired/);
});

test('a call that is never posted, for want of a fresh token, is "no"', async (t) => {
  let time = 0;
  const { host } = hostFor(t, { now: () => time });
  const [web, issuer] = [await memoOverHttp(t), await memoOverHttp(t)];
  const grant = {
    url: web.url,
    issuer: new URL(issuer.url).origin,
    client: { client_id: 'c' },
    scopes: [],
    accessToken: 'access-token',
    refreshToken: 'refresh-token',
    expiresAt: 1_000,
  };
  const store = { get: () => JSON.stringify(grant), set() {}, delete() {} };
  await connectMcp(host, { name: 'm', url: web.url, oauth: { store } });
  let posts = 0;
  web.intercept = toCalls(() => void posts++);
  issuer.close();
  time = 1_000;
  const failures = [await failureOf(recall(host))];
  store.get = () => Promise.reject(new Error('the keychain is locked'));
  failures.push(await failureOf(recall(host)));
  assert.deepEqual([failures.map(({ ran }) => ran), posts], [['no', 'no'], 0]);
  assert.match(failures[0].message, /not sent.*could not be refreshed/);
  assert.match(failures[1].message, /not sent.*keychain is locked/);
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

test('a call goes through on a new session when the spare has been forgotten too', async (t) => {
  const { host, web, runs } = await counted(t);
  let lists = 0;
  web.intercept = ({ method }) => void (method === 'tools/list' && lists++);
  await recall(host, 'A', 0);
  await web.until(() => lists === 1);
  web.sessions.clear();
  assert.equal((await recall(host, 'A', 1)).restarted, true);
  assert.deepEqual(runs, [0, 1]);
});

test('the answer to a ping from before a session was forgotten does not vouch for it', async (t) => {
  const { host, web, runs } = await counted(t);
  const pinged = deferred();
  web.intercept = ({ id, method }, response) => {
    if (method === 'tools/call') return response.writeHead(500).end();
    pinged.resolve(() => response.end(JSON.stringify({ jsonrpc: '2.0', id, result: {} })));
    return true;
  };
  await failureOf(recall(host));
  const answer = await pinged.promise;
  web.sessions.clear();
  web.intercept = toCalls((response) => {
    web.intercept = undefined;
    // The rest of the refusal is never read, so the stream's end shows that the refusal has been.
    return (
      response
        .writeHead(404)
        .on('close', answer)
        .write(Buffer.alloc(1024 * 1024)) || true
    );
  });
  await recall(host, undefined, 1);
  assert.deepEqual(runs, [1]);
});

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
