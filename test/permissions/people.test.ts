import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createHost } from 'capbroker';
import { openSessions, serveSessions } from 'capbroker/session';
import { accept, eventOf, eventsUntil, outcomeOf, raise, scratchFolder } from '../sessions/rig.js';
import { peopleRig } from './people-rig.js';

const FORBIDDEN = { status: 403, code: 'forbidden' };
const UNKNOWN = { status: 404, code: 'unknown_session' };
const idsOf = (sessions) => sessions.map(({ id }) => id);

test('a call and a turn have the caller whose token started them, whoever owns the session', async (t) => {
  const runTurn = async (turn) => {
    turn.emitText(JSON.stringify(turn.caller));
    await turn.call('echo', {}, { caller: { id: 'forged' } });
  };
  const { as } = await peopleRig(t, { runTurn });
  for (const person of ['owner', 'admin', 'server']) {
    const me = await as(person).overview.me();
    assert.equal(me.id, person === 'server' ? 'server-token' : person);
    const client = await as(person).attach('shared');
    const call = await outcomeOf(client, await client.call('echo'));
    const { turnId, text } = await client.getTurn((await client.prompt('go')).turnId, { wait: true });
    const [ofTurn] = await client.callsOfTurn(turnId);
    assert.deepEqual([call.caller, ofTurn.caller, JSON.parse(text)], [me.id, me.id, me]);
  }
});

test("the in-process client is the server's token, and authenticate must be a function", async (t) => {
  const host = createHost();
  t.after(() => host.close());
  await assert.rejects(serveSessions({ host, authenticate: {} }), /authenticate must be a function/);
  const client = await (await openSessions({ host })).session('s');
  assert.equal((await outcomeOf(client, await client.call('missing'))).caller, 'server-token');
  assert.equal((await client.snapshot()).owner, undefined);
});

test('the approver and the answerer are who the token says, and nobody decides their own call', async (t) => {
  const { as, host } = await peopleRig(t);
  for (const person of ['both', 'admin', 'server']) {
    const client = await as(person).attach(person, { approver: 'approver' });
    const request = await raise(client, 'deploy');
    for (const decision of ['allow', 'deny'])
      await assert.rejects(client.respondToPermission(request.requestId, decision), {
        ...FORBIDDEN,
        message: /needs the approval of ops, and .* may not approve their own call/,
      });
    const { overview } = as('approver');
    assert.equal(
      await overview.respondToPermission(request.requestId, 'allow', { approver: 'forged' }),
      true,
    );
    assert.equal(await overview.respondToPermission(request.requestId, 'allow'), false);
    assert.equal((await outcomeOf(client, request)).state, 'completed');
    assert.equal(host.audit().find(({ by }) => by === 'person').approver, 'approver');
    // That it has been handled is no business of one who could not see it.
    const late = await as('outsider').request('POST', `permissions/${request.requestId}`, {
      decision: 'allow',
    });
    assert.equal(late.status, 404);
  }
  const mine = await as('owner').attach('mine', { approver: 'forged' });
  const form = await raise(mine);
  assert.deepEqual(await as('approver').overview.inbox(), { interactions: [], permissions: [] });
  await mine.answer(form.interactionId, accept('there'));
  assert.equal((await eventOf(mine, 'interaction_resolved')).approver, 'owner');
});

test("with no users, a name is kept as sent, but does not make the token another's", async (t) => {
  const { client, host } = await peopleRig(t, { authenticate: undefined });
  const own = await raise(client, 'deploy');
  await assert.rejects(client.respondToPermission(own.requestId, 'allow', { approver: 'ops' }), FORBIDDEN);
  await client.respondToPermission((await raise(client, 'tidy')).requestId, 'allow', {
    approver: 'operator',
  });
  assert.equal((await eventOf(client, 'permission_resolved')).approver, 'operator');

  const ofApp = host.call('deploy', { n: 1 }, { sessionId: 's', caller: { id: 'nightly-job' } });
  const { requestId } = await eventOf(client, (event) => event.caller === 'nightly-job');
  await client.respondToPermission(requestId, 'allow');
  assert.deepEqual((await ofApp).structuredContent, { n: 1 });
});

test('an owner lasts across a restart and a change of config, and pages of calls are theirs alone', async (t) => {
  const { as, server, serve } = await peopleRig(t, { store: join(scratchFolder(), 'sessions.db') });
  const clients = [await as('owner').attach('mine'), await as('stranger').attach('theirs')];
  for (const callId of ['a', 'b', 'c'])
    for (const client of clients) await client.run('echo', {}, { callId });
  await clients[0].setPermissionMode('ask');
  await server.close();

  const { overview, attach } = as('owner', await serve());
  assert.deepEqual(
    (await overview.sessions()).map(({ id, owner }) => [id, owner]),
    [['mine', 'owner']],
  );
  for (const id of ['theirs', 's']) await assert.rejects(attach(id), UNKNOWN);
  const first = await overview.calls({ limit: 2 });
  const pages = [first, await overview.calls({ limit: 2, before: first[1].position })];
  assert.deepEqual(
    pages.map((page) => page.map(({ sessionId, callId }) => `${sessionId}/${callId}`)),
    [['mine/c', 'mine/b'], ['mine/a']],
  );
});

test('of two who make one id at once, one gets it', async (t) => {
  const { as } = await peopleRig(t);
  const replies = await Promise.all(
    ['owner', 'stranger'].map((person) => as(person).request('POST', 'sessions', { id: 'x' })),
  );
  assert.deepEqual(replies.map(({ status }) => status).sort(), [200, 404]);
});

test("nothing carries over when an id is deleted and becomes another's", async (t) => {
  let [checking, pass] = [];
  const isChecking = new Promise((resolve) => {
    checking = resolve;
  });
  const checkModel = () =>
    new Promise((resolve) => {
      pass = resolve;
      checking();
    });
  const { as } = await peopleRig(t, { checkModel });
  const old = await as('owner').attach('x');
  await old.run('echo', { note: 'PRIVATE' }, { callId: 'call' });
  const stream = old.events({ lastEventId: 0 });
  await stream.next();
  const switching = assert.rejects(old.setModel('PRIVATE'), UNKNOWN);
  await isChecking;
  await old.delete();

  const next = await as('stranger').attach('x');
  pass();
  await switching;
  await next.run('echo', { note: 'theirs' }, { callId: 'call' });
  const rest = [];
  for await (const event of stream) rest.push(event);
  assert.equal(rest.at(-1).type, 'session_exited');
  await assert.rejects(old.getCall('call'), UNKNOWN);
  await assert.rejects(old.events({ lastEventId: 1 }).next(), UNKNOWN);
  assert.deepEqual(await as('owner').overview.calls(), []);
  const seen = [
    await eventsUntil(next, 'call_ended'),
    await next.snapshot(),
    await next.events({ lastEventId: 1 }).next(),
  ];
  assert.doesNotMatch(JSON.stringify(seen), /PRIVATE/);
  await next.delete();
});

test('only an admin may make a session of an id that the host already uses', async (t) => {
  const { as, host, provide } = await peopleRig(t);
  await provide('provided', []);
  const detach = host.attachSink('seated', {});
  await host.call(
    'tidy',
    {},
    { sessionId: 'granted', onPermission: () => ({ decision: 'allow', scope: 'session' }) },
  );
  for (const id of ['provided', 'seated', 'granted']) await assert.rejects(as('owner').attach(id), UNKNOWN);
  await assert.rejects(as('owner').overview.tools({ sessionId: 'unused' }), UNKNOWN);
  await as('admin').attach('provided');
  assert.deepEqual(idsOf(await as('owner').overview.sessions()), []);
  detach();
});

test('only an admin may loosen a mode', async (t) => {
  const { as } = await peopleRig(t);
  const [mine, admins] = [await as('owner').attach('x'), await as('admin').attach('x')];
  const modes = ['allow', 'default', 'ask', 'read_only'];
  const allowed = {
    allow: modes,
    default: ['default', 'ask', 'read_only'],
    ask: ['ask'],
    read_only: ['read_only'],
  };
  for (const from of modes)
    for (const to of modes) {
      await admins.setPermissionMode(from);
      if (allowed[from].includes(to)) await mine.setPermissionMode(to);
      else await assert.rejects(mine.setPermissionMode(to), { ...FORBIDDEN, message: /Only an admin/ });
      assert.equal((await mine.snapshot()).config.permissionMode, allowed[from].includes(to) ? to : from);
    }
});

test('only an admin may start programs, or read why one failed', async (t) => {
  const started = [];
  const { as, host } = await peopleRig(t, {
    startMcpServer: async ({ name }) => started.push(name) && { close() {} },
  });
  const mcpServers = { own: { command: 'own' } };
  await assert.rejects(as('both').attach('x', { mcpServers }), FORBIDDEN);
  assert.deepEqual([started, await as('both').overview.sessions()], [[], []]);
  await as('admin').attach('x', { mcpServers });
  assert.deepEqual(started, ['own']);

  await assert.rejects(
    host.supervise({ name: 'broken', start: () => Promise.reject(new Error('its stderr')) }),
  );
  assert.deepEqual(await as('owner').overview.health(), [{ name: 'broken', state: 'failed' }]);
  assert.match((await as('admin').overview.health())[0].reason, /its stderr/);
});

test('a grant and its audit entries are for its giver and its caller, and its revoker is recorded', async (t) => {
  const { as, host } = await peopleRig(t);
  const mine = await as('owner').attach('mine');
  const request = await raise(mine, 'tidy');
  await as('outsider').overview.respondToPermission(request.requestId, {
    decision: 'allow',
    scope: 'always',
  });
  await outcomeOf(mine, request);
  for (const [person, hasIt] of Object.entries({ owner: true, outsider: true, both: false })) {
    const { overview } = as(person);
    assert.deepEqual(
      [(await overview.grants()).length > 0, (await overview.audit()).length > 0],
      [hasIt, hasIt],
    );
  }
  await as('outsider').overview.revokeGrant(host.grants()[0].id);
  assert.equal(host.audit().find(({ revoked }) => revoked).approver, 'outsider');
});

test('a stream ends at the keep-alive after its token has lost a role, or been withdrawn', async (t) => {
  const { as, url, clock, roles } = await peopleRig(t);
  const mine = await as('both').attach('mine');
  const open = (path, token) =>
    fetch(`${url}/api/${path}`, { headers: { authorization: `Bearer ${token}` } });
  const streams = [await open('sessions/mine/events', 'both'), await open('changes', 'stranger')];
  clock.advance(10_000);
  await mine.run('echo');
  roles.set('both', ['approve']);
  roles.delete('stranger');
  clock.advance(10_000);
  const [events] = await Promise.all(streams.map((stream) => stream.text()));
  assert.match(events, /call_ended/);
  await assert.rejects(mine.snapshot(), FORBIDDEN);
});
