import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { SessionClient } from 'capbroker/client';
import { scratchFolder } from '../sessions/rig.js';
import { daemonFor, eventually, requestIn } from './daemon-rig.js';
import { allText, ERAS } from './rig.js';

const scratch = scratchFolder();
const call = (client, name) => client.callTool({ name: `p__${name}`, arguments: {} });
const leave = (client) => client.transport.terminateSession();
const noSessions = (api) => eventually(async () => (await api.sessions()).length === 0);

for (const era of Object.keys(ERAS))
  test(`a ${era} client of the daemon has one session, its person's, and shares the inbox and the trail`, async (t) => {
    const { connect, api, runs } = await daemonFor(t);
    const [ann, bob] = [await connect('ann', { era }), await connect('bob', { era })];
    await Promise.all([call(ann, 'echo'), call(ann, 'echo')]);
    const paying = call(bob, 'pay');
    const request = await requestIn(api('cy'));
    assert.equal(request.caller, 'bob');
    await api('cy').respondToPermission(request.requestId, 'allow');
    assert.equal(allText(await paying), 'paid');

    const sessions = await api().sessions();
    assert.deepEqual(
      runs.map((id) => sessions.find((session) => session.id === id).owner),
      ['ann', 'ann', 'bob'],
    );
    assert.equal(sessions.length, 2);
    const [entry] = await api().audit({ limit: 1 });
    assert.deepEqual([entry.tool, entry.caller, entry.approver], ['pay', 'bob', 'cy']);
  });

test('/mcp lets in only those who may call, from where the API would', async (t) => {
  const { url } = await daemonFor(t);
  const statusOf = async (headers) => (await fetch(url, { method: 'POST', headers, body: '{}' })).status;
  assert.equal(await statusOf({}), 401);
  assert.equal(await statusOf({ authorization: 'Bearer cy' }), 403);
  assert.equal(await statusOf({ authorization: 'Bearer ann', origin: 'http://elsewhere.example' }), 403);
});

test("the server's token is asked for consent in its own client, but cannot pass for a named approver", async (t) => {
  const rules = [
    { tool: 'pay', decision: 'ask' },
    { tool: 'echo', decision: 'ask', approvers: ['admin'] },
  ];
  const { connect, api } = await daemonFor(t, { host: { rules } });
  const client = await connect(undefined, {
    onElicit: () => ({ action: 'accept', content: { allow: true } }),
  });
  assert.equal(allText(await call(client, 'pay')), 'paid');
  call(client, 'echo').catch(() => {});
  const { requestId } = await requestIn(api());
  await assert.rejects(api().respondToPermission(requestId, 'allow'), { code: 'forbidden' });
});

test('a client that leaves takes its session and grants, and leaves its calls for its person to read', async (t) => {
  const { connect, api, host, server } = await daemonFor(t);
  const [ann, lister] = [await connect('ann'), await connect('bob')];
  const paying = call(ann, 'pay');
  const { requestId, sessionId, callId } = await requestIn(api());
  await api().respondToPermission(requestId, { decision: 'allow', scope: 'session' });
  await Promise.all([paying, lister.listTools()]);
  const [listing] = await api('bob').sessions();
  assert.equal(host.grants().length, 1);
  await Promise.all([leave(ann), leave(lister)]);
  await noSessions(api());

  assert.deepEqual(host.grants(), []);
  await assert.rejects(api().session(listing.id).snapshot(), { code: 'unknown_session' });
  const session = api('ann').session(sessionId);
  assert.equal(allText((await session.getCall(callId)).result), 'paid');
  await assert.rejects(api('bob').session(sessionId).getCall(callId), { code: 'unknown_session' });
  const attach = (token) => SessionClient.createOrAttach({ url: server.url, token, id: sessionId });
  await assert.rejects(attach('bob'), { code: 'unknown_session' });
  await assert.rejects(attach('ann'), /ended with its client/);
  await session.delete();
  assert.deepEqual(await api().calls(), []);
});

test('a stop answers the calls in flight, and the next life has their record but not their sessions', async (t) => {
  const store = join(scratch, 'daemon.db');
  const first = await daemonFor(t, { store });
  const hanging = call(await first.connect('ann'), 'hang');
  await (await first.connect('bob')).listTools();
  await eventually(() => first.runs.length === 1);
  await first.stop();
  assert.equal((await hanging)._meta['capbroker/error'].ran, 'maybe');

  const { api } = await daemonFor(t, { store });
  await noSessions(api());
  const [{ tool, error }] = await api('ann').calls();
  assert.deepEqual([tool, error.reason], ['hang', 'host_restarted']);
  assert.equal((await api().audit()).length, 1);
});
