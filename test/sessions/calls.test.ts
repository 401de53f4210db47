import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CapabilityError, OutcomeUnknownError } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { httpProxy } from '../http-proxy.js';
import { deferred, failureOf, textOf } from '../rig.js';
import { accept, eventOf, eventsUntil, outcomeOf, raise, sessionRig, TARGET_FORM } from './rig.js';

const accountOf = async (run) => {
  const error = await failureOf(run);
  assert.ok(error instanceof CapabilityError, error.stack);
  return `${error.code}/${error.ran}`;
};
const behindProxy = async (t, { url, token }) => {
  const proxy = await httpProxy(t, url);
  return { proxy, client: SessionClient.of({ url: proxy.url, token, id: 's' }) };
};
const once = (pattern, fault) => {
  let isDone = false;
  return (line) => {
    if (isDone || !pattern.test(line)) return undefined;
    isDone = true;
    return fault;
  };
};

test('a turn that reuses one object runs and records each call as it was made', async (t) => {
  const { client } = await sessionRig(t, {
    async runTurn(turn) {
      const [args, meta] = [{}, {}];
      const calls = ['a', 'b', 'c'].map((to) =>
        turn.call('both', Object.assign(args, { to }), { meta: Object.assign(meta, { to }) }),
      );
      turn.emitText((await Promise.all(calls)).map(textOf).join(' '));
    },
    tools: [{ name: 'both', run: ({ to }, { meta }) => to + meta.to }],
  });
  const { turnId, text } = await client.getTurn((await client.prompt('go')).turnId, { wait: true });
  assert.equal(text, 'aa bb cc');
  assert.deepEqual(
    (await client.callsOfTurn(turnId)).map(({ args }) => args.to),
    ['a', 'b', 'c'],
  );
});

test('what the app does to a result does not reach the store', async (t) => {
  const { host, client } = await sessionRig(t, { tools: [{ name: 'bytes', run: () => Uint8Array.of(1) }] });
  (await host.call('bytes', {}, { sessionId: 's' })).content[0].data[0] = 2;
  host.on('call_ended', ({ result }) => result.content.pop());
  assert.deepEqual((await client.run('bytes')).content[0].data, Uint8Array.of(1));
  assert.deepEqual((await eventOf(client, 'call_ended')).result.content[0].data, Uint8Array.of(1));
});

test('a callId that is used with another tool or other arguments is 409, while it runs and after', async (t) => {
  const { client, runs } = await sessionRig(t);
  const call = (tool, args) => client.call(tool, args, { callId: 'one' });
  await call('ask', { a: 1, b: [2] });
  for (const state of ['running', 'ended']) {
    await call('p/ask', { b: [2], a: 1 });
    await assert.rejects(call('echo', { a: 1, b: [2] }), {
      status: 409,
      code: 'call_id_in_use',
      message: /another tool, p\/ask/,
    });
    await assert.rejects(call('ask', { a: 1, b: [3] }), { status: 409, message: /other arguments/ });
    if (state === 'running')
      await client.answer((await eventOf(client, 'interaction_request')).interactionId, accept('x'));
    await outcomeOf(client, { callId: 'one' });
  }
  assert.deepEqual(runs, ['ask']);
});

test('a client that resyncs after a gap learns of the calls that are running', async (t) => {
  const { client } = await sessionRig(t, { limits: { maxLogEvents: 4 } });
  const { callId } = await client.call('hang');
  for (const _ of 'abcd') await client.run('echo');
  const { calls } = (await eventOf(client, 'sequence_gap')).snapshot;
  assert.deepEqual(
    calls.map((call) => [call.callId, call.state, call.progress.message]),
    [[callId, 'running', 'hanging']],
  );
});

test('a reader of a deleted session is told of a gap by the next of that id, and a new reader is not', async (t) => {
  const { client, attach } = await sessionRig(t);
  await client.run('echo');
  await client.delete();
  const again = await attach();
  assert.equal((await eventOf(await attach(), () => true, 1)).type, 'sequence_gap');
  for (const _ of 'abc') await again.run('echo');
  for (const cursor of [1, 2, 3])
    assert.equal((await eventOf(await attach(), () => true, cursor)).type, 'sequence_gap');
  assert.equal((await eventsUntil(again, 'call_ended'))[0].type, 'call_started');
});

for (const [how, end] of Object.entries({
  deleted: ({ client }) => client.delete(),
  closed: ({ server }) => server.close(),
})) {
  for (const [prompt, ran] of [
    ['interaction', 'maybe'],
    ['permission', 'no'],
  ]) {
    test(`a call older than its session, whose ${prompt} waits there, ends when that is ${how}`, async (t) => {
      const gate = deferred();
      const late = { name: 'late', run: (_args, ctx) => gate.promise.then(() => ctx.ask(TARGET_FORM)) };
      const policy = () => (prompt === 'permission' ? gate.promise.then(() => 'ask') : 'allow');
      const { host, attach, server } = await sessionRig(t, { tools: [late], host: { policy } });
      const call = failureOf(host.call('late', { n: 1 }, { sessionId: 'new' }));
      const client = await attach({ id: 'new' });
      gate.resolve();
      const { callId } = await eventOf(client, `${prompt}_request`);
      assert.deepEqual((await client.getCall(callId)).args, { n: 1 });
      await end({ client, server });
      assert.equal((await call).ran, ran);
    });
  }
}

test('a call that is made while its session goes ends too', async (t) => {
  const { host, client } = await sessionRig(t, { host: { rules: [{ tool: 'echo', decision: 'ask' }] } });
  const late = deferred();
  await raise(client);
  const stop = host.on(
    'call_ended',
    () => stop() ?? late.resolve(failureOf(host.call('echo', {}, { sessionId: 's' }))),
  );
  await client.delete();
  assert.equal((await late.promise).ran, 'no');
});

test("a service call in a session's name is one of its calls", async (t) => {
  const { host, provider, client } = await sessionRig(t);
  await provider.setServices([{ serviceId: 'index', version: '1', methods: { find: (word) => [word] } }]);
  await host.callService({ serviceId: 'index', version: '1', method: 'find', input: 'a', sessionId: 's' });
  const [started, ended] = await eventsUntil(client, 'call_ended');
  assert.deepEqual(
    [started.tool, started.args, ended.result.structuredContent],
    ['p/index.find', 'a', ['a']],
  );
});

test('run resolves and rejects as host.call does', async (t) => {
  const fail = { name: 'fail', run: () => assert.fail('boom') };
  const { host, client } = await sessionRig(t, {
    tools: [fail],
    host: { rules: [{ tool: 'ask', decision: 'deny' }] },
  });
  const args = { data: Uint8Array.of(1, 2) };
  assert.deepEqual(await client.run('echo', args), await host.call('echo', args));
  for (const [tool, given] of [['fail'], ['nope'], ['ask'], ['echo', { f() {} }]]) {
    const [remote, local] = await Promise.all([
      failureOf(client.run(tool, given)),
      failureOf(host.call(tool, given)),
    ]);
    assert.ok(remote instanceof CapabilityError);
    assert.deepEqual([remote.code, remote.ran, remote.message], [local.code, local.ran, local.message]);
  }
});

test('run reports progress, its signal cancels the call, and it does not disturb events()', async (t) => {
  const { client, runs } = await sessionRig(t);
  const watching = eventOf(client, 'call_ended');
  const stop = new AbortController();
  const onProgress = async (progress) => {
    stop.abort(progress);
    throw new Error('this harms nothing');
  };
  const error = await failureOf(client.run('hang', {}, { signal: stop.signal, onProgress }));
  assert.ok(error instanceof OutcomeUnknownError);
  assert.deepEqual([error.reason, stop.signal.reason], ['cancelled', { message: 'hanging' }]);
  assert.equal((await watching).error.reason, 'cancelled');
  for (const callId of [undefined, 'unused'])
    assert.equal(await accountOf(client.run('echo', {}, { callId, signal: stop.signal })), 'cancelled/no');
  assert.deepEqual(runs, ['hang']);
});

test('a run whose onRequest fails ends as a call whose handler fails does', async (t) => {
  const { client, overview } = await sessionRig(t, { host: { rules: [{ tool: 'echo', decision: 'ask' }] } });
  const onRequest = () => Promise.reject(new Error('no window'));
  assert.equal(await accountOf(client.run('ask', {}, { onRequest })), 'interaction_failed/yes');
  assert.equal(await accountOf(client.run('echo', {}, { onRequest })), 'denied/no');
  assert.deepEqual(await overview.inbox(), { interactions: [], permissions: [] });
});

test('run finds the call with its id, running or ended, with the request that it had already made', async (t) => {
  const { client, attach, runs } = await sessionRig(t);
  const { callId } = await raise(client);
  const other = await attach();
  const onRequest = ({ interactionId }) => other.answer(interactionId, accept('found'));
  const found = await other.run('ask', {}, { callId, onRequest });
  assert.deepEqual(
    [found.structuredContent, await client.run('ask', {}, { callId }), runs],
    [accept('found'), found, ['ask']],
  );
});

test("run never takes, or cancels, another call's outcome under its id", async (t) => {
  const rig = await sessionRig(t);
  const { client, proxy } = await behindProxy(t, rig);
  const first = await raise(rig.client);
  const early = client.run('echo', {}, { callId: first.callId, signal: AbortSignal.abort() });
  assert.equal(await accountOf(early), 'invalid_arguments/no');
  const stop = new AbortController();
  proxy.fault = once(/^POST/, () => stop.abort());
  assert.equal(
    await accountOf(client.run('echo', {}, { callId: first.callId, signal: stop.signal })),
    'invalid_arguments/no',
  );
  const finishFirst = () =>
    rig.client.answer(first.interactionId, accept('x')).then(() => outcomeOf(rig.client, first));
  proxy.fault = once(/^POST/, finishFirst);
  assert.equal(await accountOf(client.run('echo', {}, { callId: first.callId })), 'invalid_arguments/no');
  assert.equal((await outcomeOf(rig.client, first)).state, 'completed');
});

test('runs share one stream, and outlast a lost reply, a dropped stream and a gap', async (t) => {
  const rig = await sessionRig(t, { limits: { maxLogEvents: 4 } });
  const { client, proxy } = await behindProxy(t, rig);
  proxy.fault = once(/^POST/, 'lose_reply');
  const numbers = Array.from({ length: 20 }, (_, n) => n);
  const results = await Promise.all(numbers.map((n) => client.run('echo', { n })));
  assert.deepEqual(
    [results.map(({ structuredContent }) => structuredContent.n), rig.runs.length],
    [numbers, 20],
  );

  const [asked, back] = [deferred(), deferred()];
  const run = client.run('ask', {}, { onRequest: asked.resolve });
  const request = await asked.promise;
  proxy.fault = (line) => (line.endsWith('/events') ? back.promise : undefined);
  proxy.dropStreams();
  await rig.client.answer(request.interactionId, accept('unseen'));
  for (const _ of 'abcd') await rig.client.run('echo');
  back.resolve();
  assert.deepEqual((await run).structuredContent, accept('unseen'));
  assert.ok(proxy.seen.filter((line) => line.endsWith('/events')).length < 10);
});

test('a repeated start does not run again in a later session of the same id', async (t) => {
  const rig = await sessionRig(t);
  const { client, proxy } = await behindProxy(t, rig);
  let posts = 0;
  proxy.fault = async (line) => {
    if (line.endsWith('/events')) return 'hang';
    if (!line.startsWith('POST')) return undefined;
    if (++posts === 1) return 'lose_reply';
    await eventOf(rig.client, 'call_ended');
    await rig.client.delete();
    return void (await rig.attach());
  };
  assert.equal(await accountOf(client.run('echo')), 'outcome_unknown/maybe');
  assert.deepEqual(rig.runs, ['echo']);
});

for (const [state, begin] of Object.entries({
  ended: (client) => client.run('echo', {}, { callId: 'same' }),
  running: (client) => client.call('hang', {}, { callId: 'same' }),
})) {
  test(`run does not follow a call with its id that is ${state} in a later session`, async (t) => {
    const rig = await sessionRig(t);
    const { client, proxy } = await behindProxy(t, rig);
    const [running, back] = [deferred(), deferred()];
    const run = accountOf(client.run('hang', {}, { callId: 'same', onProgress: running.resolve }));
    await running.promise;
    proxy.fault = () => back.promise;
    proxy.dropStreams();
    await rig.client.delete();
    await begin(await rig.attach());
    back.resolve();
    assert.equal(await run, 'outcome_unknown/maybe');
  });
}

test('run says "no" only where that is sure', async (t) => {
  const { client, url, token, server, overview } = await sessionRig(t, { limits: { maxBodyBytes: 1_000 } });
  const large = { text: 'x'.repeat(2_000) };
  assert.equal(await accountOf(client.run('echo', large)), 'limit_exceeded/no');
  assert.equal(await accountOf(client.run('echo', large, { callId: 'chosen' })), 'limit_exceeded/no');
  assert.equal(await accountOf(client.run('', {})), 'invalid_arguments/no');
  assert.equal(await accountOf(client.run('echo', {}, { callId: '..' })), 'invalid_arguments/no');
  assert.equal(await accountOf(overview.session('none').run('echo')), 'capability_lost/no');
  assert.equal(
    await accountOf(SessionClient.of({ url, token: `${token}x`, id: 's' }).run('echo')),
    'denied/no',
  );

  const cutShort = await failureOf(client.run('hang', {}, { onProgress: () => server.close() }));
  assert.equal(cutShort.reason, 'host_restarted');
  await server.close();
  assert.equal(await accountOf(client.run('echo')), 'capability_lost/no');
  assert.equal(await accountOf(client.run('echo', {}, { callId: 'earlier' })), 'outcome_unknown/maybe');
});
