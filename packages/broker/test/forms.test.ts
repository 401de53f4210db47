import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answer, form, result, rig, turn } from './rig.js';

const hold = ['interaction_result'];

test('no timer runs during a form; after the answer one does, fresh and in full', async () => {
  const { running, clock, timers } = rig();
  const call = running();
  clock.advance(900);
  call.ask();
  assert.deepEqual(timers(), []);
  clock.advance(600_000);
  call.forms[0].resolve(answer);
  await call.waits();
  assert.deepEqual(call.frames().at(-1), {
    kind: 'client.capability.interaction_result',
    invocationId: 'call-1',
    interactionId: 'i1',
    result: answer,
  });
  assert.deepEqual(timers(), ['execution 1000']);
  clock.advance(1000);
  await call.fails('outcome_unknown', 'maybe', 'timed_out');
  assert.deepEqual(call.sent().slice(-2), ['cancel', 'release']);
});

test('a result that arrives while the answer is being written is accepted', async () => {
  const { asking, writes, timers } = rig({ hold });
  const call = asking();
  call.forms[0].resolve(answer);
  await turn();
  call.say('result', { result });
  await call.resolves();
  writes[0].resolve();
  await turn();
  assert.deepEqual(timers(), []);
});

test('provider failure aborts the open form and holds back release until its handler ends', async () => {
  const call = rig().asking();
  call.say('failed', { message: 'disk full' });
  assert.ok(call.forms[0].signal.aborted);
  await call.waits();
  assert.deepEqual(call.sent(), ['call', 'admitted']);
  call.forms[0].reject(new Error('closed'));
  assert.equal((await call.fails('provider_failed', 'yes')).message, 'deploy: disk full');
  assert.deepEqual(call.sent(), ['call', 'admitted', 'release']);
});

test('releaseConnection resolves only after every open form is withdrawn', async () => {
  const { asking, broker, start } = rig();
  const calls = [asking(), asking()];
  let released = 0;
  for (const _ of calls) broker.releaseConnection('c1').then(() => released++);
  await start().fails('capability_lost', 'no');
  for (const call of calls) {
    assert.equal(released, 0);
    assert.ok(call.forms[0].signal.aborted);
    call.forms[0].resolve(answer);
    await call.fails('outcome_unknown', 'maybe', 'connection_lost');
    assert.deepEqual(call.sent(), ['call', 'admitted']);
  }
  assert.equal(released, 2);
});

test('cancel during a form is sent at once; the call settles and releases when the form closes', async () => {
  const call = rig().asking();
  call.cancel();
  assert.deepEqual(call.sent(), ['call', 'admitted', 'cancel']);
  call.say('failed', { message: 'a later cause' });
  await call.waits();
  call.forms[0].resolve(answer);
  await call.fails('outcome_unknown', 'maybe', 'cancelled');
  assert.deepEqual(call.sent(), ['call', 'admitted', 'cancel', 'release']);
});

test('a handler that ignores its signal delays an ending by withdrawalMs and no more', async () => {
  const endings = [
    (call) => call.cancel(),
    (call) => call.say('failed', { message: 'x' }),
    (_, broker) => broker.releaseConnection('c1'),
    (_, broker) => broker.close(),
  ];
  for (const end of endings) {
    const { asking, broker, clock, timers } = rig({ limits: { withdrawalMs: 70 } });
    const call = asking();
    const ending = end(call, broker);
    clock.advance(69);
    call.cancel();
    await call.waits();
    clock.advance(1);
    await ending;
    await turn();
    assert.ok(call.outcome.error);
    assert.deepEqual(timers(), []);
  }
});

test('the timer starts afresh when the answer is given, and again when it is written', async () => {
  const { asking, writes, clock, timers } = rig({ hold });
  asking().forms[0].resolve(answer);
  await turn();
  clock.advance(400);
  assert.deepEqual(timers(), ['execution 600']);
  writes[0].resolve();
  await turn();
  assert.deepEqual(timers(), ['execution 1000']);
});

test('an answer whose write fails or hangs is outcome_unknown', async () => {
  const { asking, writes, clock } = rig({ hold });
  const [failed, hung] = [asking(), asking()];
  for (const call of [failed, hung]) call.forms[0].resolve(answer);
  await turn();
  writes[0].reject(new Error('broken pipe'));
  await failed.fails('outcome_unknown', 'maybe', 'delivery_failed');
  clock.advance(1000);
  await hung.fails('outcome_unknown', 'maybe', 'timed_out');
});

test('a write that ends late never touches a later form, even one with the same id', async () => {
  for (const how of ['resolve', 'reject']) {
    const { asking, writes, timers } = rig({ hold });
    const call = asking();
    call.forms[0].resolve(answer);
    await turn();
    call.ask();
    writes[0][how]();
    await call.waits();
    assert.deepEqual(timers(), []);
    assert.equal(call.forms[1].signal.aborted, false);
  }
});

test('a withdrawn form is aborted, the call goes on at once, and its late answer is dropped', async () => {
  const { asking, timers } = rig();
  const call = asking();
  call.say('interaction_withdrawn', { interactionId: 'i1' });
  assert.ok(call.forms[0].signal.aborted);
  assert.deepEqual(timers(), ['execution 1000']);
  call.ask('i2');
  call.forms[0].resolve(answer);
  await call.waits();
  assert.deepEqual(call.sent(), ['call', 'admitted']);
});

test('a withdrawal that crosses its answer is ignored', async () => {
  const call = rig().asking();
  call.forms[0].resolve(answer);
  await turn();
  call.say('interaction_withdrawn', { interactionId: 'i1' });
  call.ask('i2');
  call.say('interaction_withdrawn', { interactionId: 'i1' });
  await call.waits();
  assert.equal(call.forms[1].signal.aborted, false);
});

test('a result or a second form during a form, or a form with no handler, is provider_failed', async () => {
  for (const misuse of [(call) => call.say('result', { result }), (call) => call.ask('i2')]) {
    const call = rig().asking();
    misuse(call);
    call.forms[0].resolve(answer);
    await call.fails('provider_failed', 'yes');
    assert.equal(call.forms.length, 1);
  }
  await rig().asking({ requestInteraction: undefined }).fails('provider_failed', 'yes');
});

test('a handler that throws is interaction_failed, with the cause', async () => {
  const cause = new Error('no display');
  const raise = () => {
    throw cause;
  };
  for (const requestInteraction of [
    raise,
    async () => raise(),
    () => ({
      get action() {
        return raise();
      },
    }),
  ]) {
    assert.equal(
      (await rig().asking({ requestInteraction }).fails('interaction_failed', 'yes')).cause,
      cause,
    );
  }
});

test('an invalid answer never reaches the provider', async () => {
  const call = rig().asking({ requestInteraction: () => ({ action: 'accept', values: { to: 7 } }) });
  assert.match((await call.fails('invalid_answer', 'yes')).message, /to: must be text/);
  assert.deepEqual(call.sent(), ['call', 'admitted', 'cancel', 'release']);
});

test('interactionTimeoutMs closes the form and tells the tool that it expired', async () => {
  const { asking, clock, timers } = rig();
  const call = asking({ interactionTimeoutMs: 50 });
  clock.advance(50);
  await call.waits();
  assert.ok(call.forms[0].signal.aborted);
  assert.deepEqual(call.frames().at(-1).result, { action: 'cancel', reason: 'timed_out' });
  assert.deepEqual(timers(), ['execution 1000']);
});

test("deadlineMs counts a person's time too", async () => {
  const { asking, clock } = rig();
  const call = asking({ deadlineMs: 50 });
  clock.advance(50);
  call.forms[0].resolve(answer);
  await call.fails('outcome_unknown', 'maybe', 'timed_out');
});

test('progress during a form is reported and starts no timer', () => {
  const { asking, timers } = rig();
  const seen = [];
  asking({ resetTimeoutOnProgress: true, onProgress: (progress) => seen.push(progress) }).say('progress', {
    current: 1,
  });
  assert.deepEqual([seen, timers()], [[{ current: 1 }], []]);
});

test('too many fields or forms fail the call, naming the limit', async () => {
  const { running, asking } = rig({ limits: { maxFormFields: 1, maxFormsPerCall: 1 } });
  const wide = running();
  wide.say('interaction_request', {
    interactionId: 'i1',
    request: { ...form, fields: [...form.fields, { kind: 'boolean', name: 'b', label: 'B' }] },
  });
  assert.match((await wide.fails('limit_exceeded', 'yes')).message, /maxFormFields/);
  const nagging = asking({ requestInteraction: () => answer });
  await turn();
  nagging.ask('i2');
  assert.match((await nagging.fails('limit_exceeded', 'yes')).message, /maxFormsPerCall/);
});
