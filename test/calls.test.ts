import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHost } from 'capbroker';
import { aborted, deferred, failureOf, IDLE, nextEvent, rig, textOf } from './rig.js';

const MINUTE = 60_000;
const MiB = 1024 * 1024;
const echo = { name: 'echo', run: (args) => args };
const target = { kind: 'string', name: 'target', label: 'Target', required: true };
const asker = { name: 'asker', run: (_args, ctx) => ctx.ask({ message: 'Where?', fields: [target] }) };
const accept = (value) => ({ action: 'accept', values: { target: value } });
const summary = ({ code, ran }) => `${code}, ran: ${ran}`;

/** A tool that runs until it is told to finish. */
function held() {
  const started = deferred();
  const finish = deferred();
  const run = (_args, ctx) => {
    started.resolve(ctx);
    return Promise.race([finish.promise, aborted(ctx.signal)]);
  };
  return { tool: { name: 'held', run }, started: started.promise, finish: finish.resolve };
}

test('no timer runs while a person is at a form', async (t) => {
  const answer = deferred();
  const { host, clock } = await rig(t, { tools: [asker], onInteraction: () => answer.promise });
  const call = host.call('asker', {}, { timeoutMs: 1000 });
  const { form } = await nextEvent(host, 'interaction_request');
  assert.deepEqual(form.requester, { name: 'p', provider: 'p', tool: 'asker' });
  assert.deepEqual(clock.pending(), []);
  assert.equal(host.stats().interactions, 1);
  clock.advance(10 * MINUTE);
  answer.resolve(accept('eu'));
  assert.deepEqual((await call).structuredContent, accept('eu'));
});

test('a form with nowhere to go is declined as unattended', async (t) => {
  const { host } = await rig(t, { tools: [asker] });
  assert.deepEqual((await host.call('asker')).structuredContent, { action: 'decline', reason: 'unattended' });
});

test('a form expires only when interactionTimeoutMs says so', async (t) => {
  const onInteraction = (_form, { signal }) => aborted(signal);
  const { host, clock } = await rig(t, { tools: [asker], onInteraction, interactionTimeoutMs: 50 });
  const call = host.call('asker');
  await nextEvent(host, 'interaction_request');
  clock.advance(50);
  assert.deepEqual((await call).structuredContent, { action: 'cancel', reason: 'timed_out' });
});

test("an ended call's form is withdrawn, and a late answer to it resolves nothing", async (t) => {
  const forms = [];
  const onInteraction = (_form, { signal }) => {
    forms.push({ signal, ...deferred() });
    return forms.at(-1).promise;
  };
  const { host, clock } = await rig(t, { tools: [asker], onInteraction });
  const cancel = new AbortController();
  const first = failureOf(host.call('asker', {}, { signal: cancel.signal }));
  await nextEvent(host, 'interaction_request');
  const resolved = nextEvent(host, 'interaction_resolved');
  cancel.abort();
  assert.equal((await resolved).answer, undefined);
  assert.equal(forms[0].signal.aborted, true);
  clock.fire('withdrawal');
  assert.equal((await first).reason, 'cancelled');

  const second = host.call('asker');
  await nextEvent(host, 'interaction_request');
  forms[0].resolve(accept('late'));
  forms[1].resolve(accept('second'));
  assert.deepEqual((await second).structuredContent, accept('second'));
});

test('an answer is checked against the form that was asked, whatever the handler does to its own', async (t) => {
  const onInteraction = (form) => {
    assert.throws(() => form.fields.shift(), TypeError);
    assert.throws(() => Object.assign(form.fields[0], { required: false }), TypeError);
    return { action: 'accept', values: {} };
  };
  const { host } = await rig(t, { tools: [asker], onInteraction });
  assert.equal(summary(await failureOf(host.call('asker'))), 'invalid_answer, ran: yes');
});

test('a form handler that throws fails the call with its cause', async (t) => {
  const cause = new Error('no screen');
  const { host } = await rig(t, { tools: [asker], onInteraction: () => Promise.reject(cause) });
  const error = await failureOf(host.call('asker'));
  assert.deepEqual([error.code, error.cause], ['interaction_failed', cause]);
});

test("a form goes to the call's handler, else its session's sink, else the host's", async (t) => {
  const { host } = await rig(t, { tools: [asker], onInteraction: () => accept('host') });
  const who = async (options) => (await host.call('asker', {}, options)).structuredContent.values.target;
  const detach = host.attachSink('s', { onInteraction: () => accept('sink') });
  assert.equal(await who({ sessionId: 's', onInteraction: () => accept('call') }), 'call');
  assert.equal(await who({ sessionId: 's' }), 'sink');
  assert.equal(await who({ sessionId: 'other' }), 'host');
  assert.throws(() => host.attachSink('s', {}), /already has a sink/);
  detach();
  assert.equal(await who({ sessionId: 's' }), 'host');
});

test('a cancel that crosses the result gives one outcome, and the link carries on', async (t) => {
  const cancel = new AbortController();
  const crossing = {
    name: 'crossing',
    run() {
      cancel.abort();
      return 'done';
    },
  };
  const { host } = await rig(t, { tools: [crossing, echo] });
  const endings = [];
  host.on('call_ended', ({ call }) => endings.push(call.tool));
  const error = await failureOf(host.call('crossing', {}, { signal: cancel.signal }));
  assert.equal(summary(error), 'outcome_unknown, ran: maybe');
  assert.deepEqual((await host.call('echo', { n: 1 })).structuredContent, { n: 1 });
  assert.deepEqual(endings, ['crossing', 'echo']);
});

test('progress of any shape keeps a call alive under resetTimeoutOnProgress', async (t) => {
  const { tool, started, finish } = held();
  const { host, clock } = await rig(t, { tools: [tool, echo], resetTimeoutOnProgress: true });
  const seen = [];
  const call = host.call('held', {}, { onProgress: ({ current }) => seen.push(current) });
  const ctx = await started;
  const reports = Array.from({ length: 30 }, (_, at) => [5, 5, 2][at % 3]);
  for (const current of reports) {
    clock.advance(2 * MINUTE);
    ctx.progress({ current });
    await nextEvent(host, 'call_progress');
  }
  finish('done');
  assert.equal(textOf(await call), 'done');
  ctx.progress({ current: 99 });
  await host.call('echo');
  assert.deepEqual(seen, reports);
});

test('a call that runs out of time has an unknown outcome, and its tool is told', async (t) => {
  const { tool, started } = held();
  const { host, clock } = await rig(t, { tools: [tool] });
  const call = failureOf(host.call('held'));
  const { signal } = await started;
  clock.advance(150_000);
  assert.equal((await call).reason, 'timed_out');
  await aborted(signal);
});

test('a 50 MiB result arrives whole, and one over the limit fails alone', async (t) => {
  const bytes = Buffer.alloc(50 * MiB, 'a pattern of odd length');
  const big = { name: 'big', run: ({ size }) => bytes.subarray(0, size) };
  const { host } = await rig(t, { tools: [big] });
  assert.ok(bytes.equals((await host.call('big', { size: bytes.length })).content[0].data));

  const { host: strict } = await rig(t, { tools: [big], limits: { maxResultBytes: MiB } });
  const [error, small] = await Promise.all([
    failureOf(strict.call('big', { size: 2 * MiB })),
    strict.call('big', { size: 3 }),
  ]);
  assert.equal(error.code, 'limit_exceeded');
  assert.match(error.message, /maxResultBytes/);
  assert.equal(small.content[0].data.length, 3);
});

for (const policy of [undefined, async () => 'allow']) {
  test(`bad arguments fail their own call and say where, ${policy ? 'with' : 'without'} a policy`, async (t) => {
    const input = { type: 'object', properties: { n: { type: 'number' } } };
    const { host } = await rig(t, { tools: [{ ...echo, input }], policy });
    const cycle = {};
    cycle.self = cycle;
    for (const [args, where] of [
      [{ n: 'one' }, /\bn\b/],
      [{ hook() {} }, /hook/],
      [cycle, /self/],
    ]) {
      const error = await failureOf(host.call('echo', args));
      assert.equal(summary(error), 'invalid_arguments, ran: no');
      assert.match(error.message, where);
    }
    assert.deepEqual((await host.call('echo', { n: 1 })).structuredContent, { n: 1 });
  });
}

test('a bad option is refused by name before anything is sent', async (t) => {
  const { host } = await rig(t, { tools: [echo] });
  const bad = {
    timeoutMs: Number.NaN,
    deadlineMs: -1,
    permissionTimeoutMs: '5',
    sessionId: 1,
    cwd: {},
    meta: [],
    signal: new AbortController(),
    onInteraction: 'accept',
    onPermission: true,
    onProgress: {},
    onChunk: [],
  };
  for (const [name, value] of Object.entries(bad)) {
    const error = await failureOf(host.call('echo', {}, { [name]: value }));
    assert.equal(summary(error), 'invalid_arguments, ran: no');
    assert.match(error.message, new RegExp(name));
  }
  await assert.rejects(host.call(7), { code: 'invalid_arguments' });
  await assert.rejects(host.callService(), { code: 'invalid_arguments' });
  await assert.rejects(host.close({ drainMs: -1 }), /drainMs/);
});

test('a host with a bad setting or listener fails where the mistake is made', () => {
  assert.throws(() => createHost({ timeoutMs: -1 }), /timeoutMs/);
  assert.throws(() => createHost({ limits: { maxDeep: 1 } }), /maxDeep/);
  for (const name of ['policy', 'onInteraction', 'onPermission', 'scheduleTimeout', 'now'])
    assert.throws(() => createHost({ [name]: false }), new RegExp(`${name} must be a function`));
  assert.throws(() => createHost().on('call_done', () => {}), /call_ended/);
  assert.throws(() => createHost().on('call_ended'), /listener must be a function/);
});

test('events tell the story of a call in order', async (t) => {
  const { host } = await rig(t, {
    tools: [asker],
    policy: () => 'ask',
    onPermission: () => ({ decision: 'allow' }),
  });
  const story = [
    'call_started',
    'permission_request',
    'permission_resolved',
    'interaction_request',
    'interaction_resolved',
    'call_ended',
  ];
  const seen = [];
  for (const name of story) host.on(name, () => seen.push(name));
  const phases = [];
  host.on('call_phase', ({ phase, timer }) => phases.push(`${phase} ${timer}`));
  await host.call('asker');
  assert.deepEqual(seen, story);
  assert.deepEqual(phases.slice(0, 5), [
    'dispatched running',
    'admitting off',
    'accepted running',
    'awaiting_interaction off',
    'delivering_interaction_result running',
  ]);
});

test('a listener that throws is logged, and without a logger the host says nothing', async (t) => {
  const spies = ['log', 'info', 'warn', 'error', 'debug'].map((name) => t.mock.method(console, name));
  const handlers = () => process.eventNames().map((name) => [name, process.listenerCount(name)]);
  const before = handlers();
  const errors = [];
  for (const logger of [undefined, { error: (line) => errors.push(line) }]) {
    const { host } = await rig(t, { tools: [echo, { ...echo, name: '' }], logger });
    host.on('call_started', () => assert.fail('sync'));
    host.on('call_started', async () => assert.fail('async'));
    await host.call('echo');
  }
  assert.deepEqual(errors, ['a call_started listener threw: sync', 'a call_started listener threw: async']);
  assert.deepEqual(
    spies.flatMap((spy) => spy.mock.calls),
    [],
  );
  assert.deepEqual(handlers(), before);
});

for (const name of [
  'call_started',
  'call_phase',
  'permission_request',
  'permission_resolved',
  'interaction_request',
]) {
  test(`a ${name} listener may close the host`, async (t) => {
    const { host } = await rig(t, {
      tools: [asker],
      policy: async () => 'ask',
      onPermission: () => ({ decision: 'allow' }),
      onInteraction: (_form, { signal }) => aborted(signal),
    });
    const closed = deferred();
    host.on(name, () => closed.resolve(host.close()));
    const error = await failureOf(host.call('asker'));
    assert.equal(error.code, name === 'interaction_request' ? 'outcome_unknown' : 'cancelled');
    await closed.promise;
    assert.deepEqual(host.stats(), IDLE);
  });
}

test('a call_ended listener may start the next call', async (t) => {
  const { host } = await rig(t, { tools: [echo] });
  const next = deferred();
  const stop = host.on('call_ended', () => {
    stop();
    next.resolve(host.call('echo', { n: 2 }));
  });
  await host.call('echo');
  assert.deepEqual((await next.promise).structuredContent, { n: 2 });
});

test('a draining host finishes running calls and refuses new ones', async (t) => {
  const { tool, started, finish } = held();
  const { host } = await rig(t, { tools: [tool] });
  const call = host.call('held');
  await started;
  const closed = host.close({ drainMs: 1000 });
  assert.equal(summary(await failureOf(host.call('held'))), 'capability_lost, ran: no');
  await assert.rejects(host.listen(), /closed/);
  finish('done');
  assert.equal(textOf(await call), 'done');
  await closed;
  assert.deepEqual(host.stats(), IDLE);
});

for (const drains of [[100], [Infinity, 100], [100, Infinity]]) {
  test(`closing with drainMs ${drains.join(' then ')} cancels what is left after the shortest`, async (t) => {
    const { tool, started } = held();
    const { host, clock } = await rig(t, { tools: [tool] });
    const call = failureOf(host.call('held'));
    await started;
    const closed = Promise.all(drains.map((drainMs) => host.close({ drainMs })));
    assert.deepEqual(
      clock.pending('drain').map(({ ms }) => ms),
      [100],
    );
    clock.advance(100);
    assert.equal((await call).reason, 'cancelled');
    await closed;
    assert.deepEqual(host.stats(), IDLE);
  });
}
