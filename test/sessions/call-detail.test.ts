import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ServerClient } from 'capbroker/client';
import { NO_SESSION } from '#contract';
import { accept, outcomeOf, raise, sessionRig } from './rig.js';

const PIN_FORM = { message: 'PIN?', fields: [{ kind: 'string', name: 'pin', label: 'PIN', secret: true }] };
const pin = { name: 'pin', run: async (_args, ctx) => void (await ctx.ask(PIN_FORM)) };
const GIVEN_PIN = { action: 'accept', values: { pin: 'hunter2-hunter2' } };

test('a call that has ended still tells why it asked, who allowed it, and its form and answer', async (t) => {
  const rules = [{ tool: 'ask', decision: 'ask' }];
  const { client, attach } = await sessionRig(t, { host: { rules } });
  const request = await raise(client);
  assert.deepEqual((await client.getCall(request.callId)).approval, { reason: request.reason });
  await (await attach({ approver: 'ops' })).respondToPermission(request.requestId, { decision: 'allow' });
  for await (const event of client.events())
    if (event.type === 'interaction_request') await client.answer(event.interactionId, accept('here'));
    else if (event.type === 'call_ended') break;
  const { approval, forms } = await outcomeOf(client, request);
  assert.deepEqual([approval.decision, approval.approver], ['allow', 'ops']);
  assert.match(approval.reason, /ask/);
  assert.deepEqual(
    forms.map(({ form, ending, answer }) => [form.message, ending, answer]),
    [['Where?', 'answered', accept('here')]],
  );
});

test('a secret answer is masked in a call, with a session or without', async (t) => {
  const { client, host, overview } = await sessionRig(t, { tools: [pin] });
  const form = await raise(client, 'pin');
  await client.answer(form.interactionId, GIVEN_PIN);
  await outcomeOf(client, form);
  await host.call('pin', {}, { onInteraction: () => GIVEN_PIN });
  const rows = await overview.calls();
  assert.equal(rows.length, 2);
  for (const { sessionId, callId } of rows) {
    const call = await overview.session(sessionId).getCall(callId);
    assert.equal(call.forms[0].answer.action, 'accept');
    assert.doesNotMatch(JSON.stringify(call), /hunter2/);
  }
});

test('calls of no session are listed in order among the rest, and open as they were made', async (t) => {
  const { client, host, overview } = await sessionRig(t);
  const args = { n: 1 };
  const first = await host.call('echo', args);
  args.n = first.structuredContent.n = 0;
  await client.run('echo', { n: 2 });
  await host.call('echo', { n: 3 }, { sessionId: 'elsewhere' });
  await host.call('echo', { n: 4 }, { sessionId: 's' });
  await client.run('echo', { n: 5 });
  const newest = await overview.calls({ limit: 3 });
  const rows = [...newest, ...(await overview.calls({ before: newest[2].position }))];
  const calls = await Promise.all(rows.map((row) => overview.session(row.sessionId).getCall(row.callId)));
  assert.deepEqual(
    calls.map((call) => [call.args.n, call.result.structuredContent.n, call.sessionId, call.appSessionId]),
    [
      [5, 5, 's', undefined],
      [4, 4, 's', undefined],
      [3, 3, NO_SESSION, 'elsewhere'],
      [2, 2, 's', undefined],
      [1, 1, NO_SESSION, undefined],
    ],
  );
});

test('a call of no session is for admins alone, to see and to cancel', async (t) => {
  const user = { id: 'user', roles: ['call', 'approve'] };
  const { host, overview, url, attach } = await sessionRig(t, {
    authenticate: ({ token }) => token === 'user' && user,
  });
  const hanging = assert.rejects(host.call('hang'), { reason: 'cancelled' });
  const [{ callId }] = await overview.calls();
  const other = new ServerClient({ url, token: 'user' });
  assert.deepEqual(await other.calls(), []);
  await assert.rejects(other.session(NO_SESSION).getCall(callId), { code: 'unknown_session' });
  await assert.rejects(other.session(NO_SESSION).cancelCall(callId), { code: 'unknown_session' });
  await assert.rejects(attach({ id: NO_SESSION, token: 'user' }), { code: 'invalid_request' });
  assert.equal((await overview.session(NO_SESSION).cancelCall(callId)).state, 'failed');
  await hanging;
});
