import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';
import { provenanceOfProgram } from '#host';
import { withoutTokens } from '../../packages/cli/src/config/launch.js';
import { memoOverHttp } from '../mcp/memo-rig.js';

const tools = [{ name: 'write', run: () => 'written' }];

/** A ledger that outlives its hosts, and keeps only the fields that `keep` gives. */
function ledgerOf(keep = (grant) => grant) {
  const [grants, entries] = [new Map(), []];
  return {
    grants: () => [...grants.values()],
    saveGrant: (grant) => grants.set(grant.id, keep(grant)),
    deleteGrant: (id) => grants.delete(id),
    record: (entry) => entries.unshift({ id: entries.length + 1, ...entry }),
    audit: ({ sessionId }) => entries.filter((entry) => entry.sessionId === sessionId),
  };
}
const asReleased = ({ id, at, provider, tool, digest, scope, sessionId }) => ({
  id,
  at,
  provider,
  tool,
  digest,
  scope,
  sessionId,
});

/** `asks` makes a call, and says whether a person was asked. */
function asking(t, answer = {}, ledger = ledgerOf()) {
  const onPermission = t.mock.fn(() => ({ decision: 'allow', scope: 'always', ...answer }));
  const host = createHost({ rules: [{ decision: 'ask' }], onPermission });
  host.attachLedger(ledger);
  t.after(() => host.close());
  const asks = async (options = {}, args = {}, tool = 'write') => {
    onPermission.mock.resetCalls();
    await host.call(tool, args, options);
    return onPermission.mock.callCount() === 1;
  };
  const join = (admission) =>
    connectProvider({ host: { accept: (channel) => host.accept(channel, admission) }, name: 'files', tools });
  return { host, asks, join };
}

test("a grant is not lent to another session's provider of the same name and definition", async (t) => {
  const { asks, join } = asking(t);
  for (const sessionId of ['a', 'b']) await join({ sessionId });
  const turns = [];
  for (const sessionId of ['a', 'a', 'b', 'b']) turns.push(await asks({ sessionId }));
  assert.deepEqual(turns, [true, false, true, false]);
});

test('nor to one that takes the name with another token or credential', async (t) => {
  const { host, asks } = asking(t);
  const { url } = await host.listen({
    authenticate: ({ token }) => (token.startsWith('known') ? { credential: 'known' } : true),
  });
  const turns = [];
  for (const token of ['one', 'two', 'one', 'known 1', 'known 2']) {
    const provider = await connectProvider({ url, token, name: 'files', tools });
    turns.push(await asks());
    await provider.close();
    while (host.stats().connections > 0) await new Promise(setImmediate);
  }
  assert.deepEqual(turns, [true, true, false, true, false]);
});

test('a stored grant holds for the same provider in the next host, however it came in', async (t) => {
  const [web, other] = [await memoOverHttp(t), await memoOverHttp(t)];
  const ways = [
    ['write', (host) => connectProvider({ host, name: 'files', tools })],
    ['write', async (host) => connectProvider({ ...(await host.listen()), name: 'files', tools })],
    [
      'write',
      async (host) => connectProvider({ ...(await host.listen({ token: 't' })), name: 'files', tools }),
    ],
    ['memo', (host) => connectMcp(host, { name: 'files', url: web.url })],
    ['memo', (host) => connectMcp(host, { name: 'files', url: other.url })],
  ];
  const ledger = ledgerOf();
  for (const [tool, connect] of ways)
    for (const isFirst of [true, false]) {
      const { host, asks } = asking(t, {}, ledger);
      const provider = await connect(host);
      assert.equal(await asks({}, {}, tool), isFirst, String(connect));
      await provider.close();
    }
});

test("a session's own program stays the same when the config gains a user, but not with another env", () => {
  const of = (env, users) => provenanceOfProgram(withoutTokens({ command: 'notes', env }, { users }), 'a');
  assert.equal(of({ A: '1' }, [{ variables: ['JOB_TOKEN'] }]), of({ A: '1' }, []));
  assert.notEqual(of({ A: '2' }, []), of({ A: '1' }, []));
});

test('a grant that names no provider goes to the first that could be its own, and then to no other', async (t) => {
  const stored = async (admission) => {
    const ledger = ledgerOf(asReleased);
    const first = asking(t, {}, ledger);
    await first.join(admission);
    await first.asks({ sessionId: 'a' });
    return asking(t, { scope: 'once' }, ledger);
  };
  const inSession = await stored({ sessionId: 'a' });
  for (const sessionId of ['a', 'b']) await inSession.join({ sessionId });
  assert.deepEqual(
    [await inSession.asks({ sessionId: 'b' }), await inSession.asks({ sessionId: 'a' })],
    [true, false],
  );

  const { host, asks, join } = await stored({});
  const own = await join({});
  assert.equal(await asks(), false);
  await own.close();
  while (host.stats().connections > 0) await new Promise(setImmediate);
  await join({ credential: 'another' });
  assert.deepEqual([await asks(), host.grants().length], [true, 1]);
});

test('sameArgs binds a grant to its arguments, in any order, even in a ledger that drops the field', async (t) => {
  const ledger = ledgerOf(asReleased);
  const { host, asks, join } = asking(t, { sameArgs: true }, ledger);
  await join();
  const turns = [];
  for (const args of [{ a: 1, b: 2 }, { b: 2, a: 1 }, { a: 1, b: '2' }, { a: 1 }])
    turns.push(await asks({}, args));
  assert.deepEqual(turns, [true, false, true, true]);
  assert.ok(host.grants().every(({ sameArgs }) => sameArgs));

  const next = asking(t, {}, ledger);
  await next.join();
  assert.equal(await next.asks({}, { c: 3 }), true);
});

test("a grant for one caller's call covers that caller, and one for the app's own covers all", async (t) => {
  const { asks, join } = asking(t);
  await join();
  const turns = [];
  for (const id of ['job', 'job', 'intern', undefined, 'guest'])
    turns.push(await asks({ caller: id && { id } }));
  assert.deepEqual(turns, [true, false, true, true, false]);
});
