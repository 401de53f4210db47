import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { openSessions } from 'capbroker/session';
import { systemClock } from '#protocol';
import { aborted, deferred, failureOf, IDLE, nextEvent, textOf } from '../rig.js';
import { accept, scratchFolder, TARGET_FORM } from './rig.js';

/** When the test ends, closing the host alone must leave no timer of the sessions or their clients. */
async function opened(t, hostOptions = {}, options = {}) {
  const timers = new Set();
  const scheduleTimeout = (callback, ms, info) => {
    const cancel = systemClock.scheduleTimeout(() => timers.delete(info) && callback(), ms, info);
    timers.add(info);
    return () => timers.delete(info) && cancel();
  };
  const host = createHost({ rules: [{ tool: 'guarded', decision: 'ask' }], ...hostOptions });
  const tools = Object.entries({
    guarded: () => 'ran',
    ask: (_args, ctx) => ctx.ask(TARGET_FORM),
    big: ({ bytes }) => new Uint8Array(bytes).fill(7),
    hang: (_args, ctx) => ctx.progress({}) ?? aborted(ctx.signal),
  }).map(([name, run]) => ({ name, run }));
  await connectProvider({ host, name: 'p', tools });
  const sessions = await openSessions({ host, scheduleTimeout, ...options });
  t.after(async () => {
    await host.close();
    assert.deepEqual([host.stats(), [...timers]], [IDLE, []]);
  });
  return { host, sessions, client: await sessions.session('main') };
}

async function firstOf(client, type) {
  for await (const event of client.events()) if (event.type === type) return event;
  return assert.fail(`no ${type}`);
}

test('sessions, grants and the audit trail outlast the app, and no socket is used', async (t) => {
  const connect = t.mock.method(Socket.prototype, 'connect');
  const store = join(scratchFolder(), 'app.db');
  const first = await opened(t, {}, { store });
  const run = first.client.run('guarded', {}, { callId: 'one' });
  const { requestId } = await firstOf(first.client, 'permission_request');
  await first.client.respondToPermission(requestId, { decision: 'allow', scope: 'always' });
  assert.equal(textOf(await run), 'ran');
  await first.host.close();

  const { host, sessions, client } = await opened(t, {}, { store });
  assert.deepEqual([client.attached, (await sessions.list()).map(({ id }) => id)], [true, ['main']]);
  assert.equal(textOf((await client.getCall('one')).result), 'ran');
  await host.call('guarded');
  assert.deepEqual(
    host.audit().map(({ by, surface }) => [by, surface]),
    [
      ['grant', 'app'],
      ['person', 'app'],
    ],
  );
  assert.equal(connect.mock.callCount(), 0);
});

test('a large result arrives whole, a refusal is typed, and a wait can be given up', async (t) => {
  const { client } = await opened(t);
  const { content } = await client.run('big', { bytes: 3_000_000 }, { callId: 'big' });
  assert.deepEqual(content[0].data, new Uint8Array(3_000_000).fill(7));
  assert.deepEqual((await client.getCall('big')).result.content, content);
  await assert.rejects(client.getCall('none'), { status: 404, code: 'unknown_call' });

  const [{ callId }, abort] = [await client.call('hang'), new AbortController()];
  const waiting = client.getCall(callId, { wait: true, signal: abort.signal });
  await client.snapshot();
  abort.abort(new Error('enough'));
  await assert.rejects(waiting, /enough/);
});

test("the host's handlers are shown a session's requests, and their answers are on record", async (t) => {
  const { host, client } = await opened(t, {
    onInteraction: () => accept('here'),
    onPermission: () => ({ decision: 'deny', approver: 'me', scope: null, reason: 'not today' }),
  });
  assert.deepEqual((await host.call('ask', {}, { sessionId: 'main' })).structuredContent, accept('here'));
  assert.match((await failureOf(client.run('guarded'))).message, /denied by me \(not today\)/);
  const { ending, answer } = await firstOf(client, 'interaction_resolved');
  assert.deepEqual([ending, answer], ['answered', accept('here')]);
});

test("a client's answer closes the host's prompt, and an ending call waits for that prompt", async (t) => {
  let shown = deferred();
  const onInteraction = (_form, context) => new Promise((reply) => shown.resolve({ ...context, reply }));
  const { host, client } = await opened(t, { onInteraction });
  const run = client.run('ask');
  const first = await shown.promise;
  await client.answer(first.interactionId, accept('client'));
  assert.deepEqual([(await run).structuredContent, first.signal.aborted], [accept('client'), true]);

  shown = deferred();
  const failure = failureOf(host.call('ask', {}, { sessionId: 'main' }));
  const second = await shown.promise;
  await Promise.all([once(second.signal, 'abort'), host.cancel(second.invocationId)]);
  await client.snapshot();
  assert.equal(host.stats().invocations, 1);
  second.reply(accept('late'));
  assert.equal((await failure).reason, 'cancelled');
});

test("a host's handler that throws, or answers wrongly, ends the call as it would outside a session", async (t) => {
  const replies = [() => assert.fail('no screen'), () => accept(5)];
  const { client } = await opened(t, {
    onInteraction: () => replies.shift()(),
    onPermission: () => ({ decision: 'yes' }),
  });
  for (const [tool, code] of [
    ['ask', 'interaction_failed'],
    ['ask', 'invalid_answer'],
    ['guarded', 'denied'],
  ])
    assert.equal((await failureOf(client.run(tool))).code, code);
  const { interactions, permissions } = await client.snapshot();
  assert.deepEqual([interactions, permissions], [[], []]);
});

test('closing gives each run its true ending, and ends every client at once', async (t) => {
  const { host, client, sessions } = await opened(t);
  const waiting = failureOf(client.run('guarded'));
  await nextEvent(host, 'permission_request');
  const started = deferred();
  const running = failureOf(client.run('hang', {}, { onProgress: started.resolve }));
  const reading = failureOf(firstOf(client, 'never'));
  await started.promise;
  await host.close();
  assert.deepEqual([(await waiting).ran, (await running).ran], ['no', 'maybe']);
  assert.equal((await reading).code, 'closed');
  await assert.rejects(sessions.session('other'), { code: 'closed' });
  assert.equal((await failureOf(client.run('big'))).ran, 'no');
  await assert.rejects(openSessions({ host }), /host is closed/);
  await assert.rejects(openSessions({}), /openSessions needs a host/);
});

test('runs that finish within drainMs get their results, however large', async (t) => {
  const { host, client } = await opened(t);
  let started = 0;
  const all = nextEvent(host, 'call_started', () => ++started === 3);
  const runs = [1, 2, 3].map(() => client.run('big', { bytes: 1_000_000 }));
  await all;
  await host.close({ drainMs: 60_000 });
  for (const { content } of await Promise.all(runs)) assert.equal(content[0].data.length, 1_000_000);
});
