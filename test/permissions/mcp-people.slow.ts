import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider } from 'capbroker';
import { serveMcp } from 'capbroker/mcp';
import { ManualClock } from 'capbroker/testkit';
import { serveMcpBeside } from '#mcp';
import { systemClock } from '#protocol';
import { Roster } from '../../packages/mcp/src/outbound/roster.js';
import { allText, clientOver, ERAS, hostFor, overHttp } from '../mcp/rig.js';
import { deferred, failureOf } from '../rig.js';
import { TARGET_FORM } from '../sessions/rig.js';
import { authenticate, RULES, TOOLS } from './fronts-rig.js';

const YES = () => ({ action: 'accept', content: { allow: true } });
const call = async (client, name) => allText(await client.callTool({ name, arguments: {} }));

/** `calls` has every call that started, and `idle` resolves when a client's silence is next timed. */
async function gateway(t, { host: hostOptions, keeper, ...options } = {}) {
  const [clock, calls] = [new ManualClock(), []];
  let timed = deferred();
  const scheduleTimeout = (callback, ms, info) => {
    if (info.purpose !== 'idle') return systemClock.scheduleTimeout(callback, ms, info);
    timed.resolve();
    timed = deferred();
    return clock.scheduleTimeout(callback, ms, info);
  };
  const { host } = hostFor(t, { rules: RULES, scheduleTimeout, ...hostOptions });
  t.after(() => assert.deepEqual(clock.pending(), []));
  host.on('call_started', ({ call }) => calls.push(call));
  const tools = [
    ...TOOLS,
    { name: 'echo', run: () => 'ran' },
    { name: 'free', run: () => 'ran' },
    { name: 'where', run: async (_args, { ask }) => (await ask(TARGET_FORM)).action },
  ];
  await connectProvider({ host, name: 'p', tools });
  const served = await (keeper
    ? serveMcpBeside(keeper, { host, ...options })
    : serveMcp({ host, ...options }));
  const join = (token = served.token, more = {}) => clientOver(t, overHttp({ url: served.url, token }), more);
  return { ...served, host, clock, calls, join, idle: () => timed.promise };
}

function forSession(asked) {
  return { onPermission: (one) => asked.push(one.sessionId) && { decision: 'allow', scope: 'session' } };
}

test("2025: a yes for the session is one client's, and ends a minute after that client has hung up", async (t) => {
  const asked = [];
  const { join, host, clock, idle } = await gateway(t, { host: forSession(asked) });
  const [one, two] = [await join(), await join()];
  for (const client of [one, one, two]) assert.equal(await call(client, 'echo'), 'ran');
  assert.deepEqual([asked.length, new Set(asked).size], [2, 2]);
  await one.close();
  while (clock.pending()[0]?.ms !== 60_000) await idle();
  clock.advance(60_000);
  assert.equal(await call(two, 'echo'), 'ran');
  assert.deepEqual([asked.length, host.grants().map(({ sessionId }) => sessionId)], [2, [asked[1]]]);
});

test('2026: clients that give one name share no yes for the session, even one that the app got there', async (t) => {
  const asked = [];
  const { join, host } = await gateway(t, { host: forSession(asked) });
  const [one, two] = [await join(undefined, { era: '2026' }), await join(undefined, { era: '2026' })];
  await call(one, 'echo');
  assert.deepEqual([host.grants(), host.audit()[0].scope], [[], 'once']);
  await host.call('echo', {}, { sessionId: asked[0] });
  await call(two, 'echo');
  assert.deepEqual([asked.length, host.grants().length], [3, 1]);
});

test("a keeper opens each person's session, and closes it after silence, and when the gateway closes", async (t) => {
  const open = new Map();
  const keeper = {
    open: (id, caller) => (caller?.id === 'operator' ? assert.fail('no room') : open.set(id, caller?.id)),
    close: (id) => open.delete(id),
  };
  const { join, clock, close, calls } = await gateway(t, { keeper, authenticate, abandonedMs: 5_000 });
  const silent = await join('requester', { era: '2026' });
  await call(silent, 'free');
  clock.advance(4_000);
  await call(await join('developer', { era: '2026' }), 'free');
  await (await join(undefined, { era: '2026' })).listTools();
  assert.deepEqual([...open.values()], ['requester', 'developer', undefined]);
  clock.advance(1_000);
  assert.match((await failureOf(call(await join('operator'), 'free'))).message, /no tool ran: no room/);
  assert.deepEqual([[...open.values()], calls.length], [['developer', undefined], 2]);
  assert.deepEqual([await call(silent, 'free'), open.size], ['ran', 3]);
  await close();
  assert.equal(open.size, 0);
});

test('a client that comes back does not join whoever has taken the id of its closed session', async (t) => {
  const keeper = { open() {}, close() {} };
  const { join, clock, calls } = await gateway(t, { keeper, abandonedMs: 5_000 });
  const client = await join(undefined, { era: '2026' });
  for (const silence of [4_000, 5_000, 0]) {
    await call(client, 'free');
    clock.advance(silence);
  }
  assert.deepEqual(
    calls.map(({ sessionId }) => sessionId === calls[0].sessionId),
    [true, true, false],
  );
});

test('a full roster dismisses an idle client of the person who has the most', () => {
  const [roster, gone] = [new Roster(4), []];
  const add = (person, name, isIdle = true) =>
    roster.add(name, { person, session: { isIdle }, dismiss: async () => gone.push(name) });
  add('operator', 'quiet');
  add('nightly-job', 'busy', false);
  add('nightly-job', 'used');
  add('nightly-job', 'stale');
  roster.find('nightly-job', 'used');
  add('nightly-job', 'new');
  assert.deepEqual([gone, roster.all().length, roster.find('operator', 'used')], [['stale'], 4, undefined]);
});

test("each request is authenticated, and one person's session or requestState is unknown to another", async (t) => {
  const { url, join } = await gateway(t, { authenticate });
  const status = async (token, method, headers) =>
    (await fetch(url, { method, headers: { authorization: `Bearer ${token}`, ...headers } })).status;
  assert.deepEqual([await status('stranger', 'GET'), await status('reviewer', 'GET')], [401, 403]);
  const old = await join('requester');
  for (const method of ['GET', 'POST', 'DELETE'])
    assert.equal(await status('developer', method, { 'mcp-session-id': old.transport.sessionId }), 404);
  assert.equal(await call(old, 'free'), 'ran');

  const modern = { era: '2026', onElicit: assert.fail };
  const [own, other] = [await join('requester', modern), await join('developer', modern)];
  const round = (client, more) => client.callTool({ name: 'where', ...more }, { allowInputRequired: true });
  const { requestState } = await round(own);
  const reply = { requestState, inputResponses: { form: { action: 'decline' } } };
  const refused = await failureOf(round(other, reply));
  assert.deepEqual([refused.status, allText(await round(own, reply))], [404, 'decline']);
  await assert.rejects(serveMcp({ host: hostFor(t).host, authenticate: 'yes' }), /must be a function/);
});

for (const era of Object.keys(ERAS)) {
  test(`${era}: a client consents only with the role approve, and never in place of an approver`, async (t) => {
    const { join, host, calls } = await gateway(t, { authenticate });
    const never = { era, onElicit: assert.fail };
    assert.match(
      await call(await join('requester', never), 'echo'),
      /did not run.*\n.*not have the role approve/,
    );
    const named = await call(await join('operator', never), 'release');
    assert.match(named, /did not run.*\n.*needs the approval of ops/);
    for (const token of ['developer', undefined])
      assert.equal(await call(await join(token, { era, onElicit: YES }), 'echo'), 'ran');
    const people = ['requester', 'operator', 'developer', 'server-token'];
    assert.deepEqual(
      calls.map(({ caller }) => caller.id),
      people,
    );
    assert.deepEqual(
      host.audit().map(({ approver }) => approver),
      ['server-token', 'developer', undefined, undefined],
    );
  });

  test(`${era}: the host's handlers take what a client may not be asked, such as a secret`, async (t) => {
    const host = {
      onPermission: () => ({ decision: 'allow', approver: 'operator', roles: ['ops'] }),
      onInteraction: () => ({ action: 'accept', values: { password: 'hunter2' } }),
    };
    const never = { era, onElicit: assert.fail };
    const client = await (await gateway(t, { authenticate, host })).join('requester', never);
    assert.deepEqual(
      [await call(client, 'echo'), await call(client, 'release'), await call(client, 'sign_in')],
      ['ran', 'released', 'signed in'],
    );
    const alone = await (await gateway(t)).join(undefined, never);
    assert.equal(await call(alone, 'sign_in'), 'not signed in: unattended');
  });
}
