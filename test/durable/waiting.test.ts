// Calls that had not been admitted when their host stopped.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';
import { coreOf } from '#host';
import { memoOverHttp } from '../mcp/memo-rig.js';
import { deferred } from '../rig.js';
import { eventsUntil, outcomeOf, raise, typesOf } from '../sessions/rig.js';
import { durableRig, until } from './rig.js';

const rules = [{ decision: 'ask' }];
const idsIn = async ({ client }) => (await client.snapshot()).permissions.map(({ requestId }) => requestId);

for (const how of ['crash', 'stop']) {
  test(`after a ${how} a request waits under its id, and a yes is kept until the provider is back`, async (t) => {
    const rig = await durableRig(t, { rules });
    const request = await raise(rig.client, 'echo', { text: 'x'.repeat(5_000) });
    await rig[how]();
    await rig.start({ away: true });
    assert.deepEqual(await idsIn(rig), [request.requestId]);
    await rig.client.respondToPermission(
      request.requestId,
      { decision: 'allow', scope: 'always' },
      { approver: 'operator' },
    );
    rig.host.revokeGrant(rig.host.grants()[0].id);
    await rig.client.call('nothing');
    await rig[how]();
    await rig.start();
    assert.equal((await outcomeOf(rig.client, request)).result.structuredContent.text.length, 5_000);
    const events = (await eventsUntil(rig.client, ({ result }) => result)).filter(
      ({ callId }) => callId === request.callId,
    );
    assert.deepEqual(typesOf(events), [
      'call_started',
      'permission_request',
      'permission_resolved',
      'call_ended',
    ]);
    const entries = rig.host.audit({ callId: request.callId });
    assert.deepEqual(
      [
        entries.map(({ by, approver, scope, outcome }) => [by, approver, scope, outcome.ran]),
        rig.host.grants(),
        rig.runs,
      ],
      [[['person', 'operator', 'always', 'yes']], [], ['echo']],
    );
  });
}

test('that holds for a provider in the process and for an MCP server', async (t) => {
  const rig = await durableRig(t, { rules });
  const web = await memoOverHttp(t);
  const join = () =>
    Promise.all([
      connectProvider({ host: rig.host, name: 'local', tools: rig.tools }),
      connectMcp(rig.host, { name: 'm', url: web.url }),
    ]);
  await join();
  const requests = [await raise(rig.client, 'local/echo'), await raise(rig.client, 'memo')];
  await rig.stop();
  await rig.start();
  await join();
  for (const request of requests) {
    await rig.client.respondToPermission(request.requestId, 'allow');
    assert.equal((await outcomeOf(rig.client, request)).state, 'completed');
  }
});

for (const [what, options, message] of [
  [
    'its tool has changed',
    { tools: [{ name: 'echo', description: 'new', run: assert.fail }] },
    /tool has changed/,
  ],
  ['another program has its name', { token: 'other' }, /another program/],
]) {
  test(`if ${what}, it does not run, and its request is withdrawn`, async (t) => {
    const rig = await durableRig(t, { rules });
    const request = await raise(rig.client, 'echo');
    await rig.crash();
    await rig.provider.close();
    await rig.start();
    await rig.connect(options);
    const { error } = await outcomeOf(rig.client, request);
    assert.match(error.message, message);
    assert.deepEqual([error.ran, rig.runs, await idsIn(rig)], ['no', [], []]);
  });
}

for (const [now, answer, state] of [
  [{ decision: 'deny' }, 'allow', 'failed'],
  [{ decision: 'ask', approvers: ['ops'] }, 'allow', 'failed'],
  [{ decision: 'ask', approvers: ['ops'] }, undefined, 'failed'],
  [{ decision: 'allow' }, undefined, 'completed'],
]) {
  test(`with ${answer ?? 'no answer'} and a new rule ${JSON.stringify(now)}, it is judged again`, async (t) => {
    const rig = await durableRig(t, { rules });
    const request = await raise(rig.client, 'echo');
    await rig.crash();
    await rig.start({ away: true });
    if (answer) await rig.client.respondToPermission(request.requestId, answer);
    await rig.crash();
    await rig.start({ rules: [now] });
    assert.equal((await outcomeOf(rig.client, request)).state, state);
    const ran = state === 'completed';
    assert.deepEqual(
      [
        rig.runs.length,
        await idsIn(rig),
        rig.host.audit().map(({ decision, outcome }) => [decision, outcome.ran]),
      ],
      [Number(ran), [], [ran ? ['allow', 'yes'] : [answer && now.approvers ? 'allow' : 'deny', 'no']]],
    );
  });
}

test('a person may take any time, but the provider has reattachMs from their yes', async (t) => {
  const rig = await durableRig(t, { rules });
  const request = await raise(rig.client, 'echo');
  await rig.crash();
  await rig.start({ away: true });
  assert.deepEqual(rig.clock.pending(), []);
  await rig.client.respondToPermission(request.requestId, 'allow');
  rig.clock.fire('reattach');
  const { code, ran } = (await outcomeOf(rig.client, request)).error;
  assert.deepEqual([code, ran], ['capability_lost', 'no']);
});

test('a deadline that passed while the host was stopped ends the call, and a permission timeout goes on', async (t) => {
  const rig = await durableRig(t, { rules, deadlineMs: 100_000, permissionTimeoutMs: 90_000 });
  const first = await raise(rig.client, 'echo');
  rig.clock.advance(60_000);
  const second = await raise(rig.client, 'echo');
  await rig.crash();
  rig.clock.advance(50_000);
  await rig.start();
  assert.equal((await outcomeOf(rig.client, first)).error.code, 'timed_out');
  assert.equal(rig.clock.pending('permission')[0].ms, 40_000);
  await rig.client.cancelCall(second.callId);
  assert.deepEqual([await idsIn(rig), rig.runs], [[], []]);
});

test('a call whose secret was not stored does not run, and without durable nothing goes on', async (t) => {
  const rig = await durableRig(t, { rules, secrets: [{ args: ['pin'] }] });
  const [secret, plain] = [await raise(rig.client, 'echo', { pin: '1234' }), await raise(rig.client, 'echo')];
  await rig.crash();
  await rig.start();
  assert.deepEqual(
    [(await outcomeOf(rig.client, secret)).error.ran, await idsIn(rig)],
    ['no', [plain.requestId]],
  );
  await rig.stop();
  const warnings = [];
  await rig.start({ sessions: { durable: false, logger: { warn: (line) => warnings.push(line) } } });
  assert.match(warnings.join(), /Parked calls were ended \(1\).*without durable/);
  assert.deepEqual(
    [(await outcomeOf(rig.client, plain)).error.ran, await idsIn(rig), rig.runs],
    ['no', [], []],
  );
});

test("a host that stops waiting for people parks a durable request, and the next shows it on the app's handler", async (t) => {
  const rig = await durableRig(t, { rules });
  const request = await raise(rig.client, 'echo');
  rig.relay.port = undefined;
  await rig.host.close({ drainMs: 60_000, waitForPeople: false });
  await rig.start({ onPermission: () => ({ decision: 'allow' }) });
  assert.equal((await outcomeOf(rig.client, request)).state, 'completed');
});

/** A policy that decides when the test lets it. */
function slowPolicy() {
  const [asked, answer] = [deferred(), deferred()];
  const policy = () => {
    asked.resolve();
    return answer.promise;
  };
  return { policy, asked: asked.promise, answer: answer.resolve };
}

async function assertDenied(rig, request) {
  const { code, message } = (await outcomeOf(rig.client, request)).error;
  const entries = rig.host.audit().map(({ by, approver, outcome }) => [by, approver, outcome.code]);
  assert.deepEqual(
    [code, message, entries, rig.runs],
    ['denied', 'echo: permission was denied by operator', [['person', 'operator', 'denied']], []],
  );
}

test('a no that was stored just before a crash is a denial, whatever the rules then say', async (t) => {
  const rig = await durableRig(t, { rules });
  const request = await raise(rig.client, 'echo');
  const crashed = new Promise((resolve) => rig.host.on('permission_resolved', () => resolve(rig.crash())));
  await rig.client.respondToPermission(request.requestId, 'deny', { approver: 'operator' }).catch(() => {});
  await crashed;
  await rig.start({ rules: [{ decision: 'allow' }] });
  await assertDenied(rig, request);
});

test('so is a no that comes while the call is being judged again', async (t) => {
  const rig = await durableRig(t, { rules });
  const request = await raise(rig.client, 'echo');
  await rig.crash();
  await rig.start({ policy: slowPolicy().policy });
  await rig.client.respondToPermission(request.requestId, 'deny', { approver: 'operator' });
  await assertDenied(rig, request);
});

test("the time since a yes is not taken from the policy's", async (t) => {
  const rig = await durableRig(t, { rules, permissionTimeoutMs: 1_000 });
  const request = await raise(rig.client, 'echo');
  await rig.crash();
  await rig.start({ away: true });
  await rig.client.respondToPermission(request.requestId, 'allow');
  await rig.crash();
  rig.clock.advance(5_000);
  const { policy, asked, answer } = slowPolicy();
  await rig.start({ policy });
  await asked;
  rig.clock.advance(500);
  answer('ask');
  assert.equal((await outcomeOf(rig.client, request)).state, 'completed');
});

test('a call that is restored before admission keeps its meta', async (t) => {
  const tools = [{ name: 'trace', run: (_args, { meta }) => ({ meta }) }];
  const rig = await durableRig(t, { rules, tools });
  const meta = { traceparent: '00-1-2-01', baggage: { none: null } };
  const origin = { callId: 'c', background: true, isDurable: true };
  coreOf(rig.host, 'A test')
    .start('trace', {}, { sessionId: 's', meta }, origin)
    .outcome.catch(() => {});
  await until(async () => (await idsIn(rig)).length > 0);
  await rig.crash();
  await rig.start();
  await rig.client.respondToPermission((await idsIn(rig))[0], { decision: 'allow' });
  assert.deepEqual((await outcomeOf(rig.client, origin)).result.structuredContent, { meta });
});
