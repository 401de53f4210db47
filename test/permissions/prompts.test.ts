import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHost } from 'capbroker';
import { aborted, deferred, failureOf, IDLE, nextEvent, rig } from '../rig.js';

const allow = () => ({ decision: 'allow' });
const never = () => new Promise(() => {});
const boom = () => assert.fail('boom');

/** `pay` records its runs. `settle` makes a round trip, so that any admission on its way has arrived. */
async function payments(t, { policy = () => 'ask', readOnly = false, ...options } = {}) {
  const runs = [];
  const pay = { name: 'pay', readOnly, run: (args, { meta }) => void runs.push({ ...args, ...meta }) };
  const parts = await rig(t, {
    tools: [pay, { name: 'ping', run() {} }],
    policy: (call) => (call.tool === 'ping' ? 'allow' : policy(call)),
    ...options,
  });
  return { ...parts, runs, settle: () => parts.host.call('ping') };
}

const denials = {
  'a policy that denies': [{ policy: () => 'deny' }, /policy denies/],
  'an async policy that denies': [{ policy: async () => 'deny' }, /policy denies/],
  'a policy that throws': [{ policy: boom }, /boom/],
  'a policy that rejects': [{ policy: async () => boom() }, /boom/],
  'a policy that returns nothing': [{ policy() {} }, /must return/],
  'a policy that returns null': [{ policy: () => null }, /must return/],
  'a policy that returns true': [{ policy: async () => true }, /must return/],
  'having nobody to ask': [{}, /nobody to ask/],
  'having nobody to ask about a readOnly tool': [{ readOnly: true }, /nobody to ask/],
  "a person's no": [{ onPermission: () => ({ decision: 'deny', approver: 'ada' }) }, /by ada/],
  'a prompt that throws': [{ onPermission: boom }, /boom/],
  'a prompt that rejects': [{ onPermission: async () => boom() }, /boom/],
  'a prompt that returns a bare string': [{ onPermission: () => 'allow' }, /must resolve/],
};
for (const [name, [options, message]] of Object.entries(denials)) {
  test(`${name} is a denial, and the tool never runs`, async (t) => {
    const { host, runs, settle } = await payments(t, options);
    await assert.rejects(host.call('pay'), { code: 'denied', ran: 'no', message });
    await settle();
    assert.deepEqual(runs, []);
  });
}

test('no timer runs while a person is at a prompt, and their yes runs the tool once', async (t) => {
  const answer = deferred();
  const { host, clock, runs } = await payments(t, { onPermission: () => answer.promise });
  const call = host.call('pay', { sum: 1 }, { timeoutMs: 1000 });
  await nextEvent(host, 'permission_request');
  assert.deepEqual(clock.pending(), []);
  clock.advance(600_000);
  assert.deepEqual(runs, []);
  const resolved = nextEvent(host, 'permission_resolved');
  answer.resolve({ decision: 'allow', approver: 'ada' });
  await call;
  assert.equal((await resolved).approver, 'ada');
  assert.deepEqual(runs, [{ sum: 1 }]);
});

test('nobody is asked about arguments that do not fit', async (t) => {
  const onPermission = t.mock.fn(allow);
  const { host } = await payments(t, { onPermission });
  await assert.rejects(host.call('pay', 'text'), { code: 'invalid_arguments' });
  assert.equal(onPermission.mock.callCount(), 0);
});

test("a prompt goes to the call's handler, else its session's sink, else the host's", async (t) => {
  const by = (approver) => () => ({ decision: 'deny', approver });
  const { host } = await payments(t, { onPermission: by('host') });
  host.attachSink('s', { onPermission: by('sink') });
  host.attachSink('forms-only', { onInteraction: never });
  await assert.rejects(host.call('pay', {}, { sessionId: 's', onPermission: by('call') }), /by call/);
  await assert.rejects(host.call('pay', {}, { sessionId: 's' }), /by sink/);
  await assert.rejects(host.call('pay', {}, { sessionId: 'forms-only' }), /by host/);
});

for (const [kind, policy] of Object.entries({ sync: () => 'ask', async: async () => 'ask' })) {
  test(`under a ${kind} policy, what is shown and what runs are the arguments as they were given`, async (t) => {
    const shown = [];
    const onPermission = ({ args, meta }) => {
      shown.push(structuredClone({ ...args, ...meta }));
      return allow();
    };
    const { host, runs } = await payments(t, { policy, onPermission });
    const args = { to: ['ada'] };
    const meta = { batch: 1 };
    const call = host.call('pay', args, { meta });
    args.to[0] = 'bob';
    meta.batch = 2;
    await call;
    assert.deepEqual(shown, [{ to: ['ada'], batch: 1 }]);
    assert.deepEqual(runs, shown);
  });
}

test('a policy that is a method of the options is not overlooked', async (t) => {
  const { connect } = await rig(t);
  const host = createHost(
    new (class {
      policy() {
        return 'deny';
      }
    })(),
  );
  t.after(() => host.close());
  const { url, token } = await host.listen();
  await connect({ url, token, tools: [{ name: 'pay', run() {} }] });
  await assert.rejects(host.call('pay'), { code: 'denied' });
});

const interruptions = {
  'a cancel': ['cancelled', ({ cancel }) => cancel.abort()],
  'closing the host': ['cancelled', ({ host }) => host.close()],
  'cutting a drain short': [
    'cancelled',
    ({ host }) => Promise.all([host.close({ drainMs: Infinity }), host.close()]),
  ],
  'losing the provider': ['capability_lost', ({ provider }) => provider.close()],
  permissionTimeoutMs: ['denied', ({ clock }) => clock.fire('permission')],
  deadlineMs: ['timed_out', ({ clock }) => clock.fire('deadline')],
};
for (const [name, [code, interrupt]] of Object.entries(interruptions)) {
  for (const stage of ['policy', 'prompt']) {
    test(`${name} during a ${stage} is ${code}, and a late allow changes nothing`, {
      timeout: 3000,
    }, async (t) => {
      const late = deferred();
      const onPermission = (_call, { signal }) => aborted(signal).then(allow);
      const parts = await payments(t, stage === 'policy' ? { policy: () => late.promise } : { onPermission });
      const { host, runs, settle } = parts;
      const cancel = new AbortController();
      const call = failureOf(
        host.call('pay', {}, { signal: cancel.signal, permissionTimeoutMs: 9, deadlineMs: 9 }),
      );
      if (stage === 'prompt') await nextEvent(host, 'permission_request');
      await interrupt({ ...parts, cancel });
      const error = await call;
      assert.deepEqual([error.code, error.ran], [code, 'no']);
      late.resolve('allow');
      await settle().catch(() => {});
      assert.deepEqual(runs, []);
    });
  }
}

test('a prompt that ignores its signal delays closing by withdrawalMs and no more', async (t) => {
  const { host, clock } = await payments(t, { onPermission: never });
  const call = failureOf(host.call('pay'));
  await nextEvent(host, 'permission_request');
  const withdrawn = nextEvent(host, 'permission_resolved');
  const closed = host.close();
  assert.equal((await withdrawn).ending, 'withdrawn');
  assert.equal(host.stats().invocations, 1);
  clock.advance(5000);
  await closed;
  assert.equal((await call).code, 'cancelled');
  assert.deepEqual(host.stats(), IDLE);
});

test("a policy's time counts against deadlineMs", async (t) => {
  const ruling = deferred();
  const onPermission = (_call, { signal }) => aborted(signal);
  const { host, clock } = await payments(t, { policy: () => ruling.promise, onPermission });
  const call = failureOf(host.call('pay', {}, { deadlineMs: 100 }));
  clock.advance(60);
  ruling.resolve('ask');
  await nextEvent(host, 'permission_request');
  assert.equal(clock.pending('deadline')[0].dueAt, 100);
  clock.advance(40);
  assert.equal((await call).code, 'timed_out');
});

test('a call waiting on its policy runs the tool that the policy saw', async (t) => {
  const ruling = deferred();
  const { host, provider, runs } = await payments(t, { policy: () => ruling.promise });
  const call = host.call('pay', { sum: 1 });
  await provider.setTools([{ name: 'pay', run: boom }]);
  ruling.resolve('allow');
  await call;
  assert.deepEqual(runs, [{ sum: 1 }]);
});
