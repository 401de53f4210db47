import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CapabilityError, UnsendableError } from '#protocol';
import { binding, registration, result, rig, turn } from './rig.js';

const readOnly = { binding: binding({ readOnly: true }) };
const raise = () => {
  throw new Error('oops');
};

test('a tool is admitted only after it accepts, and released after its result', async () => {
  const call = rig().start();
  assert.deepEqual(call.sent(), ['call']);
  call.say('accepted');
  call.say('result', { result });
  await call.resolves();
  assert.deepEqual(call.sent(), ['call', 'admitted', 'release']);
});

test('admission alone decides whether an interrupted call may have run', async () => {
  const interruptions = [
    ['cancelled', 'cancelled', (_, call) => call.cancel()],
    ['timed_out', 'timed_out', ({ clock }) => clock.advance(1000)],
    ['capability_lost', 'connection_lost', ({ broker }) => broker.releaseConnection('c1')],
  ];
  for (const [code, reason, interrupt] of interruptions) {
    const world = rig({ hold: ['admitted'] });
    const [waiting, ...committed] = [world.start(), world.running(), world.start(readOnly)];
    for (const call of [waiting, ...committed]) interrupt(world, call);
    await waiting.fails(code, 'no');
    for (const call of committed) await call.fails('outcome_unknown', 'maybe', reason);
  }
});

test('a readOnly tool is admitted in the call frame, unless there is an admit hook', async () => {
  const { start } = rig();
  const call = start(readOnly);
  call.say('result', { result });
  await call.resolves();
  assert.deepEqual([call.frames()[0].admitted, call.sent()], [true, ['call', 'release']]);
  assert.equal(start({ ...readOnly, prompted: true }).frames()[0].admitted, undefined);
});

test('rejected proves that the tool did not run, whatever code it gives', async () => {
  for (const [code, expected] of [
    ['invalid_arguments', 'invalid_arguments'],
    ['provider_failed', 'provider_rejected'],
  ]) {
    const call = rig().start(readOnly);
    call.say('rejected', { code, message: 'no' });
    await call.fails(expected, 'no');
  }
});

test('not_begun counts only between admission and the start of a result', async () => {
  const { start, running } = rig();
  for (const [call, code, ending, sent] of [
    [running(), 'unknown_tool', 'unknown_tool', ['call', 'admitted', 'release']],
    [start(readOnly), 'provider_failed', 'provider_rejected', ['call', 'release']],
    [start(), undefined, 'protocol_violation', ['call', 'cancel', 'release']],
  ]) {
    call.say('not_begun', { code, message: 'no' });
    await call.fails(ending, 'no');
    assert.deepEqual(call.sent(), sent);
  }
  const streaming = running();
  streaming.say('result_start', { format: 'stream' });
  streaming.say('not_begun', { message: 'no' });
  await streaming.fails('protocol_violation', 'maybe');
});

test('the admit hook runs off the clock, and admission starts a full timer', async () => {
  const { running, timers } = rig();
  const call = running({ prompted: true });
  assert.deepEqual([timers(), call.sent()], [[], ['call']]);
  call.prompts[0].resolve();
  await turn();
  assert.deepEqual([timers(), call.sent()], [['execution 1000'], ['call', 'admitted']]);
});

test('an admit hook that throws keeps the tool from running', async () => {
  const { running } = rig();
  const denied = running({ admit: raise });
  await denied.fails('denied', 'no');
  assert.deepEqual(denied.sent(), ['call', 'release']);
  await running({
    admit: () => Promise.reject(new CapabilityError('store_failed', 'full', { ran: 'no' })),
  }).fails('store_failed', 'no');
});

test('permission given after a cancel admits nothing', async () => {
  const call = rig().running({ prompted: true });
  call.cancel();
  assert.ok(call.prompts[0].signal.aborted);
  await call.waits();
  call.prompts[0].resolve();
  await call.fails('cancelled', 'no');
  assert.deepEqual(call.sent(), ['call', 'cancel', 'release']);
});

test('an out-of-order or malformed frame fails that call alone', async () => {
  const { start, running } = rig();
  const [early, twice, malformed, bystander] = [start(), running(), running(), running()];
  early.say('result', { result });
  twice.say('accepted');
  malformed.say('result', { result: 7 });
  await early.fails('protocol_violation', 'no');
  await twice.fails('protocol_violation', 'maybe');
  await malformed.fails('protocol_violation', 'maybe');
  await bystander.waits();
});

test('foreign, unknown and late frames change nothing', async () => {
  const call = rig().running();
  call.say('failed', { message: 'not mine' }, 'c2');
  call.say('from_a_newer_peer');
  call.say('result', { result });
  call.ask();
  call.say('accepted');
  call.cancel();
  await call.resolves();
  assert.deepEqual([call.sent(), call.forms], [['call', 'admitted', 'release'], []]);
});

test('a call that cannot be encoded did not run, and is owed no release', async () => {
  for (const [fault, code] of [
    ['unencodable', 'invalid_arguments'],
    ['limit_exceeded', 'limit_exceeded'],
  ]) {
    const { start, writes } = rig({ hold: ['call'] });
    const call = start(readOnly);
    writes[0].reject(new UnsendableError(fault, 'args.f is a function'));
    assert.match((await call.fails(code, 'no')).message, /args\.f/);
    assert.deepEqual(call.sent(), ['call']);
  }
});

test('cwd is sent only to an offer that asks for it', () => {
  const cwdFor = (access) =>
    rig()
      .start({ binding: binding({}, access), context: { cwd: '/repo' } })
      .frames()[0].cwd;
  assert.deepEqual([cwdFor('none'), cwdFor('cwd')], [undefined, '/repo']);
});

test('a service call is admitted in two steps, from a provider that may answer within send', async () => {
  const sent = [];
  const replies = {
    service_call: { kind: 'client.capability.accepted' },
    admitted: { kind: 'client.capability.result', result },
  };
  const send = async ({ kind, invocationId }) => {
    const name = kind.split('.').at(-1);
    if (replies[name]) broker.accept('c1', { ...replies[name], invocationId });
    sent.push(name);
  };
  const { broker, timers } = rig({ senderFor: () => ({ send }) });
  assert.deepEqual(
    await broker.invokeService({ registration, serviceId: 'kv', version: '1', method: 'get' }),
    result,
  );
  assert.deepEqual([sent, timers()], [['service_call', 'admitted', 'release'], []]);
});

test('a registration is idle once, when its last call has let go', () => {
  const { start, broker, idle } = rig();
  const [one, two] = [start(), start(), start({ registration: { ...registration, registrationId: 'r2' } })];
  one.cancel();
  assert.deepEqual([broker.holdsRegistration(registration), idle], [true, []]);
  two.cancel();
  assert.deepEqual([broker.holdsRegistration(registration), idle], [false, [registration]]);
});

test('a call that cannot start is refused with nothing sent and nothing kept', async () => {
  const { start, sent, broker } = rig({ limits: { maxCallsPerConnection: 1 } });
  await start({ signal: AbortSignal.abort() }).fails('cancelled', 'no');
  await start({ timeoutMs: Number.NaN }).fails('invalid_arguments', 'no');
  await start({ signal: new AbortController() }).fails('invalid_arguments', 'no');
  assert.deepEqual([sent, broker.size], [[], 0]);
  start();
  assert.match((await start().fails('provider_overloaded', 'no')).message, /maxCallsPerConnection/);
  for (const senderFor of [() => undefined, raise])
    await rig({ senderFor }).start().fails('capability_lost', 'no');
});

test('observers that throw or reject are logged and never touch a call', async () => {
  for (const broken of [raise, async () => raise()]) {
    const { running, start, logged, broker } = rig({ onRegistrationIdle: broken });
    const call = running({ onProgress: broken, onEnd: broken });
    call.say('progress');
    call.say('result', { result });
    await call.resolves();
    await start({ signal: AbortSignal.abort(), onEnd: broken }).fails('cancelled', 'no');
    assert.deepEqual([logged.length, broker.size], [4, 0]);
  }
});

test('a callback may cancel its own call', async () => {
  const call = rig().running({ onProgress: () => call.cancel() });
  call.say('progress');
  await call.fails('outcome_unknown', 'maybe', 'cancelled');
  assert.deepEqual(call.sent(), ['call', 'admitted', 'cancel', 'release']);
});

test("nothing is sent to a lost connection, even when one call's end cancels another", async () => {
  const { running, broker } = rig();
  running({ onEnd: () => second.cancel() });
  const second = running();
  await broker.releaseConnection('c1');
  assert.deepEqual(second.sent(), ['call', 'admitted']);
});

test('a timer that fires after it was cancelled is ignored', async () => {
  const callbacks = [];
  const cancel = () => {};
  const call = rig({ scheduleTimeout: (callback) => callbacks.push(callback) && cancel }).running();
  callbacks[0]();
  await call.waits();
  callbacks[1]();
  await call.fails('outcome_unknown', 'maybe', 'timed_out');
});

test('timeoutMs is 150 s by default, and Infinity sets no timer', () => {
  const { start, timers } = rig();
  start({ timeoutMs: undefined });
  start({ timeoutMs: Infinity, deadlineMs: Infinity });
  assert.deepEqual(timers(), ['execution 150000']);
});

test('progress, however odd, fails nothing, and extends a call only on request', async () => {
  const { running, clock } = rig();
  const [extended, plain] = [running({ resetTimeoutOnProgress: true }), running()];
  for (const progress of [
    { current: 5 },
    { current: 5 },
    { current: -0.5, total: null },
    { current: 'x', message: 3 },
  ]) {
    clock.advance(900);
    for (const call of [extended, plain]) call.say('progress', progress);
  }
  await extended.waits();
  await plain.fails('outcome_unknown', 'maybe', 'timed_out');
});

test('close cancels every call and refuses new ones', async () => {
  const { start, running, broker, timers } = rig();
  const [waiting, admitted] = [start({ deadlineMs: 9 }), running()];
  await broker.close();
  await waiting.fails('cancelled', 'no');
  await admitted.fails('outcome_unknown', 'maybe', 'cancelled');
  await start().fails('capability_lost', 'no');
  assert.deepEqual(timers(), []);
});
