// An outcome that was unknown, and is cleared up later.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider, createHost, NotBegunError } from 'capbroker';
import { connectMcp } from 'capbroker/mcp';
import { hanging, memoOverHttp } from '../mcp/memo-rig.js';
import { deferred, failureOf, nextEvent, textOf } from '../rig.js';
import { eventOf, outcomeOf } from '../sessions/rig.js';
import { durableRig, until } from './rig.js';

/** Cancels a call of `work` on a host with no store, and gives all that is reconciled once `end` has ended the tool. */
async function afterCancel(t, end) {
  const host = createHost({ rules: [] });
  t.after(() => host.close());
  const [began, finish, stop, heard] = [deferred(), deferred(), new AbortController(), []];
  const tools = [
    { name: 'work', run: (_args, { signal }) => began.resolve(signal) ?? finish.promise },
    { name: 'ping', run() {} },
  ];
  await connectProvider({ host, name: 'p', tools });
  host.on('call_reconciled', (event) => heard.push(event));
  const failed = failureOf(host.call('work', {}, { signal: stop.signal }));
  const signal = await began.promise;
  stop.abort();
  assert.equal((await failed).ran, 'maybe');
  await host.call('ping');
  end(finish, signal);
  await host.call('ping');
  return { heard, entry: host.audit({ tool: 'work' })[0] };
}

test('a tool that finishes in spite of a cancel is told of once, beside the first outcome', async (t) => {
  const { heard, entry } = await afterCancel(t, ({ resolve }) => resolve('paid'));
  assert.deepEqual(
    heard.map(({ call, ran, result }) => [call.tool, ran, textOf(result)]),
    [['work', 'yes', 'paid']],
  );
  assert.deepEqual(
    [entry.outcome.ran, entry.reconciled.ran, entry.reconciled.state],
    ['maybe', 'yes', 'completed'],
  );
});

for (const [what, thrown, expected] of [
  ['fails', () => new Error('declined'), [['yes', 'work: declined']]],
  ['had not begun', () => new NotBegunError('busy'), [['no', 'work: busy']]],
  ['only obeys its signal', (signal) => signal.reason, []],
]) {
  test(`a cancelled tool that ${what} is reconciled as ${expected[0]?.[0] ?? 'nothing'}`, async (t) => {
    const { heard } = await afterCancel(t, ({ reject }, signal) => reject(thrown(signal)));
    assert.deepEqual(
      heard.map(({ ran, error }) => [ran, error.message]),
      expected,
    );
  });
}

test('a result too large for one message is left out', async (t) => {
  const { heard } = await afterCancel(t, ({ resolve }) => resolve(new Uint8Array(9_000_000)));
  assert.deepEqual(
    heard.map(({ ran, result, error }) => [ran, result, error]),
    [['yes', undefined, undefined]],
  );
});

test('an MCP server that was cancelled is never said to have run', async (t) => {
  const host = createHost();
  t.after(() => host.close());
  await connectMcp(host, { name: 'm', url: (await memoOverHttp(t)).url });
  const reconciled = t.mock.fn();
  host.on('call_reconciled', reconciled);
  const { stop, ended } = await hanging(host, 'a');
  stop.abort();
  await ended;
  await host.call('memo', {}, { sessionId: 'a' });
  assert.equal(reconciled.mock.callCount(), 0);
});

test('a call whose admission was lost with its link is known not to have run once the provider is back', async (t) => {
  const rig = await durableRig(t, { limits: { resumeGraceMs: 0 } });
  rig.host.on('call_phase', ({ phase }) => phase === 'accepted' && rig.relay.cut());
  const reconciled = nextEvent(rig.host, 'call_reconciled');
  assert.equal((await failureOf(rig.host.call('echo'))).reason, 'connection_lost');
  const { ran, error } = await reconciled;
  assert.deepEqual([ran, error, rig.runs], ['no', undefined, []]);
});

test("a session's call that timed out keeps that outcome, and gains the result in its record and events", async (t) => {
  const rig = await durableRig(t);
  const call = await rig.client.call('work');
  await rig.began;
  rig.clock.fire('execution');
  const first = await outcomeOf(rig.client, call);
  const text = 'é'.repeat(5_000);
  rig.finish.resolve(text);
  const event = await eventOf(rig.client, 'call_reconciled');
  assert.deepEqual([event.callId, event.ran, textOf(event.result)], [call.callId, 'yes', text]);
  await rig.crash();
  await rig.start();
  const { reconciled, ...same } = await rig.client.getCall(call.callId);
  assert.deepEqual([same, reconciled.ran, textOf(reconciled.result)], [first, 'yes', text]);
  assert.equal(rig.host.audit()[0].reconciled.ran, 'yes');
});

test('with a store and no durability, a call that a crash cut off is cleared up after the restart', async (t) => {
  const rig = await durableRig(t);
  await rig.sessions.close();
  await rig.open({ durable: false });
  const call = await rig.client.call('work');
  await rig.began;
  await rig.crash();
  rig.finish.resolve('paid');
  await rig.start({ away: true, sessions: { durable: false } });
  assert.equal((await rig.client.getCall(call.callId)).error.reason, 'host_restarted');
  const reconciled = nextEvent(rig.host, 'call_reconciled');
  rig.letIn();
  assert.equal(textOf((await eventOf(rig.client, 'call_reconciled')).result), 'paid');
  assert.equal((await reconciled).call.toolCallId, call.callId);
  await until(() => rig.providerClock.pending().length === 0);
});

test('a call that is cancelled while its provider is away is stopped when that is back', async (t) => {
  const rig = await durableRig(t);
  const call = await rig.client.call('work');
  const { signal } = await rig.began;
  await rig.crash();
  await rig.start({ away: true });
  assert.equal((await rig.client.cancelCall(call.callId)).error.reason, 'cancelled');
  rig.letIn();
  await until(() => signal.aborted);
  rig.finish.resolve('too late');
  assert.equal((await eventOf(rig.client, 'call_reconciled')).ran, 'yes');
});
