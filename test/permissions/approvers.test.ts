import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openSessions } from 'capbroker/session';
import { failureOf, rig } from '../rig.js';
import { eventOf, outcomeOf, raise, sessionRig } from '../sessions/rig.js';

const caller = { id: 'requester', roles: ['call', 'approve', 'ops'] };
const rules = [{ tool: 'deploy', decision: 'ask', approvers: ['ops', 'auditor'] }];

async function deploying(t, options) {
  const runs = [];
  const tools = [{ name: 'deploy', run: (args) => void runs.push(args) }];
  return { ...(await rig(t, { tools, rules, ...options })), runs };
}

for (const [who, answer, objection] of [
  ['one who is named', { approver: 'auditor' }],
  ['one whose role is named', { approver: 'operator', roles: ['ops'] }],
  ['an admin', { approver: 'root', roles: ['admin'] }],
  ['nobody in particular', { roles: ['ops'] }, /names no approver/],
  ['a stranger', { approver: 'guest', roles: ['approve'] }, /ops or auditor, which guest is not/],
  ['the caller, whatever their roles', { approver: 'requester', roles: ['ops', 'admin'] }, /their own call/],
  ['an MCP client', { approver: 'auditor', by: 'connector' }, /names no approver/],
  ['one whose roles are not a list', { approver: 'guest', roles: 'ops' }, /guest is not/],
]) {
  test(`where a rule names approvers, a yes from ${who} ${objection ? 'is a no' : 'counts'}`, async (t) => {
    const { host, runs } = await deploying(t, { onPermission: () => ({ decision: 'allow', ...answer }) });
    const call = host.call('deploy', {}, { caller });
    if (objection) await assert.rejects(call, { code: 'denied', ran: 'no', message: objection });
    else await call;
    assert.equal(runs.length, objection ? 0 : 1);
  });
}

test('no mode and no grant stands in for approvers, and their yes makes no grant', async (t) => {
  const asked = [];
  const onPermission = (call, { approvers }) => {
    asked.push([call.caller?.id, approvers]);
    return { decision: 'allow', scope: 'always', approver: 'auditor' };
  };
  const plain = await deploying(t, { rules: [{ decision: 'ask' }], onPermission });
  await plain.host.call('deploy');
  const { host } = await deploying(t, { onPermission });
  host.attachLedger({ grants: () => plain.host.grants(), saveGrant() {}, record() {} });
  host.attachSink('loose', { permissionMode: 'allow' });
  for (const sessionId of ['loose', undefined]) await host.call('deploy', {}, { caller, sessionId });
  assert.deepEqual(asked.slice(1), Array(2).fill(['requester', ['ops', 'auditor']]));
  assert.deepEqual(host.grants(), plain.host.grants());
});

test('a caller that is not { id, roles } is refused, and a good one is copied', async (t) => {
  const seen = [];
  const { host } = await deploying(t, { rules: [], policy: (call) => seen.push(call.caller) && 'allow' });
  for (const bad of ['job', {}, { id: '' }, { id: 'job', roles: 'admin' }, null])
    await assert.rejects(host.call('deploy', {}, { caller: bad }), {
      code: 'invalid_arguments',
      message: /caller/,
    });
  await host.call('deploy', {}, { caller: { id: 'job', token: 'secret' } });
  assert.deepEqual(seen, [{ id: 'job', roles: [] }]);
});

test("a handler's approval that edits the arguments is refused, and one that repeats them is not", async (t) => {
  const { host, runs } = await deploying(t, { rules: [{ decision: 'ask' }] });
  const answering = (onPermission) => host.call('deploy', { env: 'prod' }, { onPermission });
  const edits = [
    () => ({ decision: 'allow', args: { env: 'test' } }),
    ({ args }) => ({ decision: 'allow', args: Object.assign(args, { env: 'test' }) }),
  ];
  for (const edit of edits)
    assert.match((await failureOf(answering(edit))).message, /cannot edit the arguments/);
  await answering((call) => ({ ...call, decision: 'allow' }));
  assert.deepEqual(runs, [{ env: 'prod' }]);
});

test("over HTTP such an approval is 400 and the request waits on; a denial's reason reaches the caller", async (t) => {
  const { client, request, runs } = await sessionRig(t, { host: { rules: [{ decision: 'ask' }] } });
  const asked = await raise(client, 'echo', { env: 'prod' });
  const decide = (body) => request('POST', `/api/permissions/${asked.requestId}`, body);
  const edited = await decide({ decision: 'allow', args: { env: 'test' } });
  assert.deepEqual([edited.status, /cannot edit the arguments/.test(edited.body.error.message)], [400, true]);
  await client.respondToPermission(asked.requestId, { decision: 'deny', reason: 'not on a Friday' });
  assert.match((await outcomeOf(client, asked)).error.message, /not on a Friday/);
  assert.deepEqual([(await eventOf(client, 'permission_resolved')).reason, runs], ['not on a Friday', []]);
});

test('an approval with a near miss of sameArgs or args is 400, and any other unknown key is ignored', async (t) => {
  const { client, request, runs } = await sessionRig(t, { host: { rules: [{ decision: 'ask' }] } });
  const asked = await raise(client, 'echo', { env: 'prod' });
  const allow = (keys) =>
    request('POST', `/api/permissions/${asked.requestId}`, { decision: 'allow', ...keys });
  for (const [keys, named] of [
    ...['sameargs', 'same_args', 'sameArg'].map((key) => [{ scope: 'always', [key]: true }, /"sameArgs"/]),
    ...['arguments', 'updatedInput'].map((key) => [{ [key]: { env: 'test' } }, /"args"/]),
  ]) {
    const { status, body } = await allow(keys);
    assert.equal(status, 400);
    assert.match(body.error.message, named);
  }
  assert.deepEqual([runs, (await allow({ ticket: 7 })).status], [[], 200]);
});

test("a handler's yes that does not count is told and recorded alike in an open session and outside one", async (t) => {
  const { host, runs } = await deploying(t, {
    onPermission: () => ({ decision: 'allow', approver: 'guest' }),
  });
  const client = await (await openSessions({ host })).session('s');
  const messages = [];
  for (const sessionId of [undefined, 's'])
    messages.push((await failureOf(host.call('deploy', {}, { sessionId }))).message);
  await client.setPermissionMode('default');
  const why = 'this call needs the approval of ops or auditor, which guest is not';
  assert.deepEqual(
    [runs, messages, host.audit().map(({ approver, reason }) => [approver, reason])],
    [[], Array(2).fill(`deploy: ${why}`), Array(2).fill(['guest', why])],
  );
});
