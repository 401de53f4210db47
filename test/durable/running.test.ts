// Calls that were admitted when their host stopped.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHost } from 'capbroker';
import { openSessions } from 'capbroker/session';
import { aborted, nextEvent, textOf } from '../rig.js';
import { accept, eventOf, eventsUntil, outcomeOf, raise, TARGET_FORM, typesOf } from '../sessions/rig.js';
import { durableRig, until } from './rig.js';

const running = async (rig, tool = 'work', args = {}) => {
  const call = await rig.client.call(tool, args);
  await rig.began;
  return call;
};
const answersOf = async (rig, call) => (await outcomeOf(rig.client, call)).result.structuredContent.answers;

for (const how of ['crash', 'stop']) {
  test(`after a ${how}, an open form keeps its id, and its tool goes on from where it was`, async (t) => {
    const rig = await durableRig(t);
    const form = await raise(rig.client, 'ask', { times: 2 });
    await rig[how]();
    await rig.start();
    await rig.host.waitForTool('ask');
    assert.deepEqual(
      (await rig.client.snapshot()).interactions.map((one) => one.interactionId),
      [form.interactionId],
    );
    await rig.client.answer(form.interactionId, accept('first'));
    const second = await eventOf(rig.client, 'interaction_request', form.id);
    await rig.client.answer(second.interactionId, accept('second'));
    assert.deepEqual([await answersOf(rig, form), rig.runs], [[accept('first'), accept('second')], ['ask']]);
    const asked = ['interaction_request', 'interaction_resolved'];
    assert.deepEqual(typesOf(await eventsUntil(rig.client, 'call_ended')), [
      'call_started',
      ...asked,
      ...asked,
      'call_ended',
    ]);
    assert.deepEqual(
      rig.host.audit().map(({ outcome }) => outcome.ran),
      ['yes'],
    );
  });

  test(`a result that was made after a ${how} arrives, however large`, async (t) => {
    const rig = await durableRig(t);
    const call = await running(rig);
    await rig[how]();
    const bytes = new Uint8Array(300_000).fill(7);
    rig.finish.resolve(bytes);
    await new Promise(setImmediate);
    bytes.fill(0);
    await rig.start();
    const { result } = await outcomeOf(rig.client, call);
    assert.deepEqual(
      [new Uint8Array(result.content[0].data), rig.runs],
      [new Uint8Array(300_000).fill(7), ['work']],
    );
  });
}

test('an answer that was acknowledged reaches the tool once, though it was lost on its way or the provider was away', async (t) => {
  const rig = await durableRig(t);
  const form = await raise(rig.client, 'ask', { times: 2 });
  rig.relay.isDeaf = true;
  await rig.client.answer(form.interactionId, accept('lost'));
  await rig.crash();
  await rig.start();
  const second = await eventOf(rig.client, 'interaction_request', form.id);
  await rig.crash();
  await rig.start({ away: true });
  await rig.client.answer(second.interactionId, accept('kept'));
  await rig.crash();
  await rig.start();
  assert.deepEqual(await answersOf(rig, form), [accept('lost'), accept('kept')]);
});

test('a secret answer is not stored, so one that was lost is asked for again', async (t) => {
  const rig = await durableRig(t);
  const fields = [{ ...TARGET_FORM.fields[0], secret: true }];
  const form = await raise(rig.client, 'ask', { form: { message: 'PIN?', fields } });
  rig.relay.isDeaf = true;
  await rig.client.answer(form.interactionId, accept('123'));
  await rig.crash();
  await rig.start();
  await rig.client.answer(
    (await eventOf(rig.client, 'interaction_request', form.id)).interactionId,
    accept('456'),
  );
  assert.deepEqual(await answersOf(rig, form), [accept('456')]);
});

test('an admission that was stored and never arrived runs the tool once', async (t) => {
  const rig = await durableRig(t, { rules: [{ decision: 'ask' }] });
  const request = await raise(rig.client, 'echo', { a: 1 });
  rig.relay.isDeaf = true;
  const sent = nextEvent(rig.host, 'call_phase', ({ phase }) => phase === 'accepted');
  await rig.client.respondToPermission(request.requestId, 'allow');
  await sent;
  await rig.crash();
  assert.deepEqual(rig.runs, []);
  await rig.start();
  assert.deepEqual(
    [(await outcomeOf(rig.client, request)).result.structuredContent, rig.runs],
    [{ a: 1 }, ['echo']],
  );
});

test('a form that its tool withdrew meanwhile is closed', async (t) => {
  const stop = new AbortController();
  const run = (_args, ctx) => ctx.ask(TARGET_FORM, { signal: stop.signal }).catch(() => 'gave up');
  const rig = await durableRig(t, { tools: [{ name: 'hasty', run }] });
  const form = await raise(rig.client, 'hasty');
  await rig.crash();
  stop.abort();
  await rig.start();
  assert.equal(textOf((await outcomeOf(rig.client, form)).result), 'gave up');
  assert.equal((await eventOf(rig.client, 'interaction_resolved')).ending, 'withdrawn');
});

test('a provider that is back before the store is open keeps its calls', async (t) => {
  const rig = await durableRig(t);
  const call = await running(rig);
  await rig.crash();
  await rig.start({ sessions: false });
  await rig.host.waitForTool('work');
  await rig.open();
  rig.finish.resolve('done');
  assert.equal(textOf((await outcomeOf(rig.client, call)).result), 'done');
});

test('sessions that close and open again on one host go on with their calls', async (t) => {
  const rig = await durableRig(t, { rules: [{ tool: 'echo', decision: 'ask' }] });
  const [form, request] = [await raise(rig.client), await raise(rig.client, 'echo')];
  const parked = nextEvent(rig.host, 'call_parked');
  await rig.sessions.close();
  assert.equal((await parked).call.tool, 'ask');
  await rig.open();
  await rig.client.answer(form.interactionId, accept('here'));
  await rig.client.respondToPermission(request.requestId, 'allow');
  assert.deepEqual(await answersOf(rig, form), [accept('here')]);
  assert.deepEqual([(await outcomeOf(rig.client, request)).state, rig.runs], ['completed', ['ask', 'echo']]);
});

test('only the same credential and instance can reattach', async (t) => {
  const rig = await durableRig(t, { provider: { instance: 'one' } });
  const call = await running(rig);
  await rig.crash();
  await rig.start({ away: true });
  for (const [token, instance] of [
    ['other', 'one'],
    ['own', 'two'],
  ]) {
    const stranger = await rig.connect({ url: rig.listening.url, token, instance });
    await stranger.close();
    await until(() => rig.host.stats().connections === 0);
  }
  assert.equal((await rig.client.getCall(call.callId)).state, 'running');
  rig.letIn();
  rig.finish.resolve('done');
  assert.deepEqual([textOf((await outcomeOf(rig.client, call)).result), rig.runs], ['done', ['work']]);
});

for (const [who, comeBack, ms] of [
  ['nobody comes', () => {}, 600_000],
  ['another process of it comes', (rig) => rig.connect(), 15_000],
  ['its instance comes without the call', (rig) => rig.connect({ instance: 'one' }), 0],
]) {
  test(`if the provider died too and ${who}, the outcome is unknown and nothing is sent again`, async (t) => {
    const rig = await durableRig(t, { provider: { instance: 'one' } });
    const form = await raise(rig.client);
    await rig.crash();
    await rig.provider.close();
    await rig.start();
    await comeBack(rig);
    assert.deepEqual(
      rig.clock.pending().map((timer) => timer.ms),
      ms ? [ms] : [],
    );
    rig.clock.advance(ms);
    const { code, ran, reason } = (await outcomeOf(rig.client, form)).error;
    assert.deepEqual([code, ran, reason, rig.runs], ['outcome_unknown', 'maybe', 'host_restarted', ['ask']]);
    assert.deepEqual((await rig.client.snapshot()).interactions, []);
  });
}

test('a call on a provider that cannot hold it ends as it does with no durability', async (t) => {
  const rig = await durableRig(t, { provider: { reconnect: false } });
  const call = await running(rig, 'work', { obeys: true });
  await rig.stop();
  await rig.start();
  assert.equal((await rig.client.getCall(call.callId)).error.code, 'outcome_unknown');
});

test('a provider gives up on a host after reattachMs, and holds no more than maxHeldBytes', async (t) => {
  const rig = await durableRig(t, { limits: { maxHeldBytes: 1_500 } });
  const calls = [await running(rig), await rig.client.call('work')];
  const form = await raise(rig.client);
  await rig.stop();
  await until(() => rig.providerClock.pending('reattach').length > 0);
  rig.finish.resolve('x'.repeat(1_000));
  await rig.start();
  const [kept, dropped] = await Promise.all(calls.map((call) => outcomeOf(rig.client, call)));
  assert.deepEqual([kept.state, dropped.error.ran], ['completed', 'yes']);
  assert.match(dropped.error.message, /maxHeldBytes/);

  await rig.stop();
  await until(() => rig.providerClock.pending('reattach').length > 0);
  rig.providerClock.advance(600_000);
  await rig.start();
  assert.equal((await outcomeOf(rig.client, form)).error.ran, 'maybe');
});

test('the arguments of a call that waits for admission count toward maxHeldBytes', async (t) => {
  const rig = await durableRig(t, { rules: [{ decision: 'ask' }], limits: { maxHeldBytes: 1_500 } });
  const args = { text: 'x'.repeat(1_000) };
  const requests = [await raise(rig.client, 'echo', args), await raise(rig.client, 'echo', args)];
  rig.relay.isDeaf = true;
  for (const { requestId } of requests) {
    const sent = nextEvent(rig.host, 'call_phase', ({ phase }) => phase === 'accepted');
    await rig.client.respondToPermission(requestId, 'allow');
    await sent;
  }
  await rig.crash();
  await rig.start();
  const [kept, dropped] = await Promise.all(requests.map((call) => outcomeOf(rig.client, call)));
  assert.deepEqual([kept.state, dropped.error?.ran, rig.runs], ['completed', 'no', ['echo']]);
});

test('a deadline and a form count the downtime, and the execution timer does not', async (t) => {
  const rig = await durableRig(t, { deadlineMs: 100_000, interactionTimeoutMs: 50_000, timeoutMs: 5_000 });
  await running(rig);
  await raise(rig.client);
  await rig.crash();
  rig.clock.advance(30_000);
  await rig.start({ away: true });
  const timers = () => rig.clock.pending().map(({ purpose, ms }) => `${purpose} ${ms}`);
  const waits = ['interaction 20000', 'deadline 70000', 'deadline 70000'];
  assert.deepEqual(timers(), [...waits, 'reattach 600000', 'reattach 600000']);
  rig.letIn();
  await rig.host.waitForTool('work');
  assert.deepEqual(timers(), ['execution 5000', ...waits]);
});

test('a stream that had begun is a failure that ran, and one that had not is sent whole', async (t) => {
  const closed = [];
  async function* parts(wait) {
    try {
      yield 'first ';
      await wait;
      yield 'last';
    } finally {
      closed.push(wait !== undefined);
    }
  }
  const tools = [
    { name: 'early', run: (_args, { signal }) => parts(aborted(signal)) },
    { name: 'late', run: (_args, ctx) => ctx.progress({}) ?? rig.finish.promise.then(() => parts()) },
  ];
  const rig = await durableRig(t, { tools });
  const begun = [
    nextEvent(rig.host, 'call_phase', ({ phase }) => phase === 'chunked'),
    nextEvent(rig.host, 'call_progress'),
  ];
  const calls = [await rig.client.call('early'), await rig.client.call('late')];
  await Promise.all(begun);
  await rig.stop();
  await until(() => closed.length === 1);
  rig.finish.resolve();
  await rig.start();
  const [early, late] = await Promise.all(calls.map((call) => outcomeOf(rig.client, call)));
  assert.deepEqual([early.error.code, early.error.ran], ['provider_failed', 'yes']);
  assert.equal(new TextDecoder().decode(late.result.content[0].data), 'first last');
});

test('durable needs a store that is a file', async (t) => {
  const host = createHost();
  t.after(() => host.close());
  for (const store of [undefined, ':memory:'])
    await assert.rejects(openSessions({ host, store, durable: true }), /durable needs a store/);
});

test('a log whose last write may be lost does not end a call that was admitted', async (t) => {
  const rig = await durableRig(t);
  const form = await raise(rig.client, 'ask');
  await rig.crash({ torn: true });
  await rig.start();
  await rig.client.answer(form.interactionId, accept('first'));
  assert.deepEqual([await answersOf(rig, form), rig.runs], [[accept('first')], ['ask']]);
});
