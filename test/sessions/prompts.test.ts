import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failureOf, nextEvent } from '../rig.js';
import { accept, eventOf, eventsUntil, outcomeOf, raise, sessionRig, typesOf } from './rig.js';

const ASK_FIRST = { host: { rules: [{ tool: 'echo', decision: 'ask' }] } };

test('a background form waits with no timer, and the first valid answer wins', async (t) => {
  const { client, request, clock } = await sessionRig(t);
  const raised = await raise(client);
  const answer = (body) => request('POST', `/api/sessions/s/interactions/${raised.interactionId}`, body);
  assert.deepEqual(clock.pending('execution'), []);
  assert.deepEqual(raised.form.requester.provider, 'p');

  const invalid = await answer({ action: 'accept', values: { target: 7 } });
  assert.deepEqual(
    [invalid.status, invalid.body.error.issues],
    [422, [{ field: 'target', message: 'must be text' }]],
  );
  assert.equal((await client.snapshot()).interactions.length, 1);

  const statuses = (await Promise.all([answer(accept('a')), answer(accept('b'))])).map(
    ({ status }) => status,
  );
  assert.deepEqual(statuses.toSorted(), [200, 409]);
  const winner = accept(statuses[0] === 200 ? 'a' : 'b');
  assert.equal((await answer(winner)).status, 200);
  assert.deepEqual((await outcomeOf(client, raised)).result.structuredContent, winner);
  assert.deepEqual(typesOf(await eventsUntil(client, 'call_ended')), [
    'call_started',
    'interaction_request',
    'interaction_resolved',
    'call_ended',
  ]);
  assert.equal((await request('POST', '/api/sessions/s/interactions/nope', accept('a'))).status, 404);
});

test("one session cannot answer another's form or permission", async (t) => {
  const { client, attach } = await sessionRig(t, ASK_FIRST);
  const other = await attach({ id: 'other' });
  const [form, permission] = [await raise(client), await raise(client, 'echo')];
  assert.equal((await failureOf(other.answer(form.interactionId, accept('x')))).code, 'unknown_interaction');
  assert.equal(await other.respondToPermission(permission.requestId, 'allow'), false);
  assert.deepEqual((await other.snapshot()).interactions, []);
  assert.equal((await client.snapshot()).permissions.length, 1);
});

test('a call that ends withdraws its form, a late answer resolves nothing, and the next form works', async (t) => {
  const { client } = await sessionRig(t);
  const first = await raise(client);
  assert.equal((await client.cancelCall(first.callId)).error.code, 'outcome_unknown');
  assert.equal((await eventOf(client, 'interaction_resolved')).ending, 'withdrawn');
  const second = await raise(client);
  assert.equal((await failureOf(client.answer(first.interactionId, accept('late')))).status, 409);
  await client.answer(second.interactionId, accept('fresh'));
  assert.deepEqual((await outcomeOf(client, second)).result.structuredContent, accept('fresh'));
});

test('a form that expires says so', async (t) => {
  const { client, clock } = await sessionRig(t, { host: { interactionTimeoutMs: 1_000 } });
  const raised = await raise(client);
  clock.fire('interaction');
  assert.equal((await eventOf(client, 'interaction_resolved')).ending, 'timed_out');
  assert.deepEqual((await outcomeOf(client, raised)).result.structuredContent, {
    action: 'cancel',
    reason: 'timed_out',
  });
});

test("the app's own call in a session's name asks there, and one with no session is declined at once", async (t) => {
  const { host, client } = await sessionRig(t);
  assert.deepEqual((await host.call('ask')).structuredContent, { action: 'decline', reason: 'unattended' });
  const call = host.call('ask', {}, { sessionId: 's' });
  await client.answer((await eventOf(client, 'interaction_request')).interactionId, accept('here'));
  assert.deepEqual((await call).structuredContent, accept('here'));
});

test('a repeated callId starts nothing', async (t) => {
  const { client, runs } = await sessionRig(t);
  const call = () => client.call('echo', {}, { callId: 'once' });
  await Promise.all([call(), call()]);
  await outcomeOf(client, { callId: 'once' });
  await call();
  await outcomeOf(client, await client.call('nope'));
  assert.deepEqual(runs, ['echo']);
});

test('a tool runs only after its permission, and the trail names who gave it', async (t) => {
  const { client, attach, overview, runs } = await sessionRig(t, ASK_FIRST);
  const ada = await attach({ approver: 'ada', surface: 'script' });
  const [denied, allowed] = [await raise(client, 'echo'), await raise(client, 'echo', { n: 1 })];
  assert.deepEqual([runs, allowed.args], [[], { n: 1 }]);
  assert.equal(await ada.respondToPermission(denied.requestId, 'deny'), true);
  assert.equal(await ada.respondToPermission(denied.requestId, 'allow'), false);
  assert.equal(await ada.respondToPermission(allowed.requestId, 'allow'), true);
  assert.equal((await outcomeOf(client, denied)).error.ran, 'no');
  const { phases } = await outcomeOf(client, allowed);
  assert.deepEqual(
    phases.map(({ phase }) => phase),
    ['dispatched', 'admitting', 'awaiting_permission', 'accepted'],
  );
  assert.deepEqual(runs, ['echo']);
  const trail = (await overview.audit()).map(({ decision, by, approver, surface }) => [
    decision,
    by,
    approver,
    surface,
  ]);
  assert.deepEqual(trail, [
    ['allow', 'person', 'ada', 'script'],
    ['deny', 'person', 'ada', 'script'],
  ]);
});

test('a session grant covers its session alone, until it is revoked', async (t) => {
  const { client, attach, overview } = await sessionRig(t, ASK_FIRST);
  await client.respondToPermission((await raise(client, 'echo')).requestId, {
    decision: 'allow',
    scope: 'session',
  });
  assert.equal((await outcomeOf(client, await client.call('echo'))).state, 'completed');
  assert.equal((await overview.audit())[0].by, 'grant');
  assert.equal((await raise(await attach({ id: 'other' }), 'echo')).type, 'permission_request');
  await overview.revokeGrant((await overview.grants())[0].id);
  assert.equal((await raise(client, 'echo')).type, 'permission_request');
});

test('"always" is asked again once the definition of the tool changes', async (t) => {
  const { client, attach, provider } = await sessionRig(t, ASK_FIRST);
  await client.respondToPermission((await raise(client, 'echo')).requestId, {
    decision: 'allow',
    scope: 'always',
  });
  const other = await attach({ id: 'other' });
  assert.equal((await outcomeOf(other, await other.call('echo'))).state, 'completed');
  await provider.setTools([{ name: 'echo', description: 'Now it does more', run: () => 'ran' }]);
  assert.equal((await raise(other, 'echo')).type, 'permission_request');
});

test('the trail tells a rule, a mode, a timeout and nobody apart', async (t) => {
  const rules = [
    { tool: 'hang', decision: 'deny' },
    { provider: 'p', tool: 'e*', decision: 'ask' },
  ];
  const { host, client, overview, clock, runs } = await sessionRig(t, {
    host: { rules, permissionTimeoutMs: 1_000 },
  });
  await failureOf(host.call('echo'));
  const waiting = await raise(client, 'echo');
  const resolved = nextEvent(host, 'permission_resolved');
  clock.fire('permission');
  await Promise.all([resolved, outcomeOf(client, waiting)]);
  await client.setPermissionMode('allow');
  await outcomeOf(client, await client.call('hang'));
  await client.setPermissionMode('read_only');
  await outcomeOf(client, await client.call('ask'));
  assert.deepEqual(
    (await overview.audit()).map(({ by, decision }) => `${decision} ${by}`),
    ['deny mode', 'deny rule', 'deny timeout', 'deny nobody'],
  );
  assert.deepEqual(runs, []);
});
