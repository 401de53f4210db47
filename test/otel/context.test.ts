// Where a span's parent comes from, and where its context goes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { context, propagation } from '@opentelemetry/api';
import { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } from '@opentelemetry/core';
import { connectMcp } from 'capbroker/mcp';
import { traceCalls } from 'capbroker/otel';
import { durableRig } from '../durable/rig.js';
import { behind, rawClient } from '../mcp/fidelity-rig.js';
import { habitsChild } from '../mcp/habits.mjs';
import { shelf } from '../mcp/library-rig.js';
import { hostFor } from '../mcp/rig.js';
import { rig } from '../rig.js';
import { outcomeOf, raise, sessionRig } from '../sessions/rig.js';
import { endOf, inSpan, REMOTE, sdk, traceparentOf } from './rig.js';

const tools = [{ name: 'meta', run: (_args, { meta }) => ({ meta }) }];
const metaSeen = async (host, meta = undefined) =>
  (await host.call('meta', {}, { meta })).structuredContent.meta;
const sentBy = (span) => traceparentOf(span.spanContext());
const w3c = () =>
  new CompositePropagator({ propagators: [new W3CTraceContextPropagator(), new W3CBaggagePropagator()] });

for (const [how, propagator] of [
  ['with no propagator', undefined],
  ["with the SDK's propagator", w3c()],
]) {
  test(`${how}, the active span is the parent, and the provider is told of the call's`, async (t) => {
    const { spans } = sdk(t, { propagator });
    const { host } = await rig(t, { tools });
    traceCalls(host);
    const given = Object.freeze({ own: 1 });
    const { value, outer } = await inSpan(() => metaSeen(host, given));
    const [span] = spans();
    assert.deepEqual(
      [span.parentSpanContext, span.links, value],
      [outer, [], { own: 1, traceparent: sentBy(span) }],
    );
  });

  test(`${how}, a traceparent in meta comes before the active span, unless it is malformed`, async (t) => {
    const { spans } = sdk(t, { propagator });
    const { host } = await rig(t, { tools });
    traceCalls(host);
    const good = traceparentOf(REMOTE);
    const { value, outer } = await inSpan(() => metaSeen(host, { traceparent: good, tracestate: 'a=b' }));
    const [span] = spans();
    assert.deepEqual(
      [span.spanContext().traceId, span.parentSpanContext.spanId, span.links[0].context, value],
      [REMOTE.traceId, REMOTE.spanId, outer, { traceparent: sentBy(span), tracestate: 'a=b' }],
    );
    const zeros = traceparentOf({ ...REMOTE, spanId: '0'.repeat(16) });
    for (const traceparent of ['x', 5, zeros, `${good}-more`, good.replace('00', 'ff')]) {
      const { outer } = await inSpan(() => metaSeen(host, { traceparent }));
      assert.deepEqual(spans().at(-2).parentSpanContext, outer);
    }
    const unsampled = await metaSeen(host, { traceparent: good.replace(/01$/, '00') });
    assert.match(unsampled.traceparent, new RegExp(`^00-${REMOTE.traceId}-\\w{16}-00$`));
  });
}

test("the app's propagator says what is sent, and nothing is with propagate: false", async (t) => {
  sdk(t, { propagator: w3c() });
  const { host } = await rig(t, { tools });
  const baggage = propagation.setBaggage(context.active(), propagation.createBaggage({ a: { value: 'b' } }));
  traceCalls(host);
  assert.equal((await context.with(baggage, () => metaSeen(host))).baggage, 'a=b');
  traceCalls(host, { propagate: false });
  assert.equal(await context.with(baggage, () => metaSeen(host)), undefined);
});

test('with no SDK, a call is sent as it was', async (t) => {
  const { host } = await rig(t, { tools });
  traceCalls(host);
  assert.equal(await metaSeen(host), undefined);
});

test("a trace goes from the gateway's client, through the call's span, to an MCP server", async (t) => {
  const { spans } = sdk(t);
  const { host, calls } = await behind(t, [{ name: 'work', inputSchema: { type: 'object' } }]);
  traceCalls(host);
  const request = await rawClient(host);
  await request('tools/call', {
    name: 's__work',
    _meta: { traceparent: traceparentOf(REMOTE), tracestate: 'a=b' },
  });
  await host.call('work');
  await request('tools/call', { name: 's__nothing' });
  const [relayed, own, unknown] = spans();
  assert.deepEqual(endOf(unknown), ['unknown_tool', 'no']);
  assert.deepEqual(
    [relayed.name, relayed.parentSpanContext.spanId, relayed.attributes['mcp.method.name']],
    ['execute_tool work', REMOTE.spanId, 'tools/call'],
  );
  assert.deepEqual(
    calls.map(({ _meta }) => [_meta.traceparent, _meta.tracestate]),
    [
      [sentBy(relayed), 'a=b'],
      [sentBy(own), undefined],
    ],
  );
});

test('a plain call that goes round the MCP SDK, from pipes to pipes, is traced too', async (t) => {
  const { spans } = sdk(t);
  const { host } = hostFor(t);
  await connectMcp(host, { name: 's', ...habitsChild() });
  traceCalls(host);
  const request = await rawClient(host);
  const texts = ['{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"structuredContent":$META}}'];
  const { result } = await request('tools/call', { name: 's__say', arguments: { texts } });
  assert.equal(result.structuredContent.traceparent, sentBy(spans()[0]));
});

test("the read of a resource is traced to a server of the MCP SDK's", async (t) => {
  const { spans } = sdk(t);
  const { host, client } = await shelf(t, { lib: {} });
  const { mcp } = await client({ over: 'stdio' });
  traceCalls(host);
  const read = await mcp.readResource({
    uri: 'file:///a.txt',
    _meta: { traceparent: traceparentOf(REMOTE) },
  });
  const span = spans().find(({ name }) => name === 'call_service mcp.resource');
  assert.deepEqual([span.parentSpanContext.spanId, read._meta.traceparent], [REMOTE.spanId, sentBy(span)]);
});

test('in a session, a repeat has no second span, a grant holds, and the policy sees no trace', async (t) => {
  const { spans } = sdk(t);
  const seen = [];
  const policy = ({ meta }) => seen.push(meta) && 'ask';
  const { host, client } = await sessionRig(t, { tools, host: { policy } });
  traceCalls(host);
  const request = await raise(client, 'meta');
  await client.respondToPermission(request.requestId, {
    decision: 'allow',
    scope: 'session',
    sameArgs: true,
  });
  await outcomeOf(client, request);
  await client.call('meta', {}, { callId: request.callId });
  const { result } = await outcomeOf(client, await client.call('meta', {}));
  const [first, second, ...more] = spans();
  assert.deepEqual(
    [first.attributes['gen_ai.tool.call.id'], result.structuredContent.meta, more, seen],
    [request.callId, { traceparent: sentBy(second) }, [], [undefined, undefined]],
  );
});

for (const [state, wait] of [
  ['running', (life) => life.began],
  ['waiting for permission', undefined],
])
  test(`a durable call that is ${state} has a span in each life of its host`, async (t) => {
    const { spans } = sdk(t);
    const life = await durableRig(t, { rules: [{ decision: wait ? 'allow' : 'ask' }] });
    traceCalls(life.host);
    const call = await (wait ? life.client.call('work', {}) : raise(life.client, 'work'));
    await wait?.(life);
    await life.stop();
    await life.start({ sessions: false, away: true });
    traceCalls(life.host);
    await inSpan(() => life.open());
    life.letIn();
    if (!wait) await life.client.respondToPermission(call.requestId, { decision: 'allow' });
    life.finish.resolve('done');
    assert.deepEqual([(await outcomeOf(life.client, call)).state, life.runs], ['completed', ['work']]);
    const [before, , after] = spans();
    assert.deepEqual(
      [endOf(before), endOf(after), after.parentSpanContext, after.attributes['capbroker.call.id']],
      [['parked', 'maybe'], ['completed', 'yes'], undefined, before.attributes['capbroker.call.id']],
    );
  });
