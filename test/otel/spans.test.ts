import assert from 'node:assert/strict';
import { test } from 'node:test';
import { metrics, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { connectProvider, createHost, toolResult } from 'capbroker';
import { traceCalls } from 'capbroker/otel';
import { MASK } from '#protocol';
import { deferred, failureOf, textOf } from '../rig.js';
import { accept, TARGET_FORM } from '../sessions/rig.js';
import { endOf, sdk } from './rig.js';

const DURATION = 'gen_ai.execute_tool.duration';
const echo = { name: 'echo', description: 'Repeats', run: (args) => args };

async function traced(t, tools, { options = undefined, services = undefined, ...hostOptions } = {}) {
  const warnings = [];
  const host = createHost({ logger: { warn: (line) => warnings.push(line) }, ...hostOptions });
  t.after(() => host.close());
  await connectProvider({ host, name: 'p', tools, services });
  return { host, warnings, stop: traceCalls(host, options) };
}

/** A tool that runs until the test resolves `finish`. */
function held() {
  const [began, finish] = [deferred(), deferred()];
  return {
    began: began.promise,
    finish,
    tool: { name: 'work', run: () => began.resolve() ?? finish.promise },
  };
}

test('a call is one span and one measurement, in the terms of the convention, with no content', async (t) => {
  const { spans, metric } = sdk(t);
  const { host } = await traced(t, [echo]);
  const ids = [];
  host.on('call_started', ({ call }) => ids.push(call.invocationId));
  await host.call('p/echo', { a: 1 }, { sessionId: 's', toolCallId: 'c' });
  const [{ name, kind, status, attributes, parentSpanContext }] = spans();
  const { 'capbroker.call.provider_duration': seconds, ...rest } = attributes;
  const series = {
    'gen_ai.tool.name': 'echo',
    'gen_ai.tool.type': 'function',
    'capbroker.provider.name': 'p',
    'capbroker.call.outcome': 'completed',
    'capbroker.call.ran': 'yes',
  };
  assert.deepEqual(
    [name, kind, status.code, parentSpanContext, seconds > 0],
    ['execute_tool echo', SpanKind.INTERNAL, SpanStatusCode.UNSET, undefined, true],
  );
  assert.deepEqual(rest, {
    ...series,
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.description': 'Repeats',
    'gen_ai.tool.call.id': 'c',
    'gen_ai.conversation.id': 's',
    'capbroker.call.id': ids[0],
    'capbroker.call.person_duration': 0,
  });
  const { descriptor, dataPoints } = await metric(DURATION);
  assert.deepEqual(
    [
      descriptor.unit,
      dataPoints.map(({ attributes, value }) => [attributes, value.count, value.buckets.boundaries]),
    ],
    ['s', [[series, 1, Array.from({ length: 14 }, (_, at) => 0.01 * 2 ** at)]]],
  );
  assert.equal(await metric('capbroker.call.person_duration'), undefined);
});

test('each way to fail is an error with its own type and `ran`', async (t) => {
  const { spans } = sdk(t);
  const tools = [
    echo,
    { name: 'soft', run: () => toolResult({ content: [{ type: 'text', text: 'no' }], isError: true }) },
    { name: 'hard', run: () => Promise.reject(new Error('broken')) },
    { name: 'barred', run() {} },
  ];
  const rules = [{ tool: 'barred', decision: 'deny' }];
  const { host, warnings } = await traced(t, tools, { rules, options: { arguments: true } });
  await host.call('soft');
  for (const call of [
    ['hard'],
    ['barred'],
    ['echo', {}, { signal: AbortSignal.abort() }],
    ['echo', { n: () => {} }],
    ['echo', {}, { meta: 'text', sessionId: {} }],
    ['nothing'],
  ])
    await failureOf(host.call(...call));
  assert.deepEqual(
    spans().map((span) => [span.name, ...endOf(span)]),
    [
      ['execute_tool soft', 'tool_error', 'yes'],
      ['execute_tool hard', 'provider_failed', 'yes'],
      ['execute_tool barred', 'denied', 'no'],
      ['execute_tool echo', 'cancelled', 'no'],
      ['execute_tool echo', 'invalid_arguments', 'no'],
      ['execute_tool', 'invalid_arguments', 'no'],
      ['execute_tool', 'unknown_tool', 'no'],
    ],
  );
  for (const span of spans())
    assert.deepEqual(
      [span.status.code, span.attributes['error.type']],
      [SpanStatusCode.ERROR, endOf(span)[0]],
    );
  assert.deepEqual(
    [spans()[0].status.message, spans()[1].status.message, warnings],
    [undefined, 'hard: broken', []],
  );
});

test('names that no tool has are one series, even for a meter provider that comes late', async (t) => {
  const { spans, metric } = sdk(t);
  const meters = metrics.getMeterProvider();
  metrics.disable();
  const { host } = await traced(t, []);
  await failureOf(host.call('a'));
  metrics.setGlobalMeterProvider(meters);
  for (const name of ['b', 'c']) await failureOf(host.call(name));
  assert.deepEqual(
    (await metric(DURATION)).dataPoints.map(({ attributes, value }) => [
      attributes['gen_ai.tool.name'],
      value.count,
    ]),
    [['_OTHER', 2]],
  );
  assert.deepEqual(
    spans().map(({ attributes }) => attributes['gen_ai.tool.name']),
    ['a', 'b', 'c'],
  );
});

test("a person's time, the provider's and the host's are told apart", async (t) => {
  const { spans, metric } = sdk(t);
  let now = Math.ceil(performance.now());
  t.mock.method(performance, 'now', () => now);
  const after = (seconds, value = undefined) => {
    now += seconds * 1000;
    return value;
  };
  const run = async (_args, { ask }) => after(2, await ask(after(1, TARGET_FORM)));
  const { host } = await traced(t, [{ name: 'work', run }], {
    policy: async () => after(100, 'ask'),
    onPermission: () => after(10, { decision: 'allow' }),
    onInteraction: () => after(20, accept('x')),
  });
  await host.call('work');
  const [{ attributes, duration, events }] = spans();
  const parts = ['capbroker.call.person_duration', 'capbroker.call.provider_duration'];
  assert.deepEqual([duration, ...parts.map((name) => attributes[name])], [[133, 0], 30, 3]);
  for (const [name, sum] of [
    [DURATION, 133],
    [parts[0], 30],
    [parts[1], 3],
  ])
    assert.equal((await metric(name)).dataPoints[0].value.sum, sum);
  assert.deepEqual(
    events.map(({ name, attributes }) => [name, ...Object.values(attributes)]),
    [
      ['capbroker.permission.asked'],
      ['capbroker.permission.closed', 'allow', 'answered'],
      ['capbroker.form.opened'],
      ['capbroker.form.closed', 'accept'],
    ],
  );
});

test('what reconciles a cancelled call is a span beneath it, and is not counted as a call', async (t) => {
  const { spans, metric } = sdk(t);
  const { began, finish, tool } = held();
  const { host } = await traced(t, [tool], { options: { results: true } });
  const [stop, reconciled] = [new AbortController(), deferred()];
  host.on('call_reconciled', reconciled.resolve);
  const failed = failureOf(host.call('work', {}, { signal: stop.signal }));
  await began;
  stop.abort();
  await failed;
  finish.resolve('paid');
  await reconciled.promise;
  const [first, second] = spans();
  assert.deepEqual(
    [endOf(first), first.attributes['capbroker.call.unknown_reason'], second.name, endOf(second)],
    [['outcome_unknown', 'maybe'], 'cancelled', 'reconcile work', ['completed', 'yes']],
  );
  assert.equal(second.parentSpanContext.spanId, first.spanContext().spanId);
  assert.match(second.attributes['gen_ai.tool.call.result'], /paid/);
  assert.equal((await metric(DURATION)).dataPoints.length, 1);
});

test("a service's call has a span, but is not a tool's", async (t) => {
  const { spans, metric } = sdk(t);
  const services = [{ serviceId: 'clock', version: '1', methods: { now: () => 5 } }];
  const { host } = await traced(t, [], { services, options: { arguments: true, results: true } });
  assert.equal(await host.callService({ serviceId: 'clock', version: '1', method: 'now', input: 1 }), 5);
  const [span] = spans();
  assert.deepEqual(
    [span.name, endOf(span), Object.keys(span.attributes).filter((key) => key.startsWith('gen_ai'))],
    ['call_service clock.now', ['completed', 'yes'], []],
  );
  assert.equal(await metric(DURATION), undefined);
});

test('stopping ends the open spans, and their calls go on', async (t) => {
  const { spans, metric } = sdk(t);
  const { began, finish, tool } = held();
  const { host, stop } = await traced(t, [tool]);
  const call = host.call('work');
  await began;
  stop();
  stop();
  finish.resolve('done');
  assert.deepEqual([textOf(await call), textOf(await host.call('work'))], ['done', 'done']);
  assert.deepEqual([spans().map(endOf), await metric(DURATION)], [[['untraced', 'maybe']], undefined]);
});

test('a second traceCalls takes over, and the stop of the first leaves it alone', async (t) => {
  const { spans } = sdk(t);
  const { began, finish, tool } = held();
  const { host, stop } = await traced(t, [tool]);
  const call = host.call('work');
  await began;
  traceCalls(host);
  assert.equal(spans().length, 1);
  stop();
  finish.resolve('done');
  await call;
  assert.throws(() => traceCalls(host, { arguments: 'false' }), /arguments .* true or false/);
  assert.throws(() => traceCalls(host, { args: true }), /no option args/);
  assert.throws(() => traceCalls({}), /traceCalls needs a host/);
  await host.call('work');
  assert.deepEqual(spans().map(endOf), [
    ['untraced', 'maybe'],
    ['completed', 'yes'],
  ]);
});

test('content that is asked for is as it was sent, without bytes, and bounded', async (t) => {
  const { spans } = sdk(t);
  const tools = [{ name: 'big', run: () => 'x'.repeat(100_000) }];
  const { host } = await traced(t, tools, { options: { arguments: true, results: true } });
  const args = { n: 1, file: Buffer.from('abc') };
  const call = host.call('big', args);
  args.n = 2;
  await call;
  const [{ attributes }] = spans();
  assert.deepEqual(JSON.parse(attributes['gen_ai.tool.call.arguments']), { n: 1, file: '3 bytes' });
  assert.match(attributes['gen_ai.tool.call.result'], /^(?=.*"text":"xxx).{16384}…$/);
});

test('no secret of an argument or a form reaches a span', async (t) => {
  const { spans } = sdk(t);
  const form = { ...TARGET_FORM, fields: [{ ...TARGET_FORM.fields[0], secret: true }] };
  const run = async (args, { ask }) => {
    const said = JSON.stringify([args, await ask(form)]);
    if (args.fails) throw new Error(said);
    return said;
  };
  const { host } = await traced(t, [{ name: 'login', run }], {
    secrets: [{ tool: 'login', args: ['pin'] }],
    onInteraction: () => accept('sesame-2'),
    options: { arguments: true, results: true },
  });
  const args = { pin: 'sesame-1', note: 'sesame-1 or sesame-2' };
  assert.match(textOf(await host.call('login', args)), /sesame-1/);
  await failureOf(host.call('login', { ...args, fails: true }));
  await failureOf(host.call('logon', args));
  const told = spans().map(({ name, attributes, status, events }) => ({ name, attributes, status, events }));
  assert.doesNotMatch(JSON.stringify(told), /sesame/);
  assert.deepEqual(JSON.parse(told[0].attributes['gen_ai.tool.call.arguments']), {
    pin: MASK,
    note: `${MASK} or ${MASK}`,
  });
  for (const text of [told[0].attributes['gen_ai.tool.call.result'], told[1].status.message])
    assert.ok(text.includes(MASK));
});

const fail = () => {
  throw new Error('out of order');
};
const idle = { onStart() {}, onEnd() {} };
for (const [what, broken, measured, warned] of [
  ['an exporter', { processors: [new SimpleSpanProcessor({ export: fail })] }, 2, 0],
  ['a processor, at the end,', { processors: [{ ...idle, onEnd: fail }] }, 2, 1],
  ['a processor, at the start,', { processors: [{ ...idle, onStart: fail }] }, undefined, 1],
  ['a propagator', { propagator: { fields: () => ['x'], inject: fail, extract: fail } }, 2, 1],
])
  test(`${what} that throws harms no call`, async (t) => {
    const { metric } = sdk(t, broken);
    const { host, warnings } = await traced(t, [echo]);
    for (const n of [1, 2])
      assert.deepEqual((await host.call('echo', { n }, { meta: {} })).structuredContent, { n });
    assert.deepEqual(
      [(await metric(DURATION))?.dataPoints[0].value.count, warnings.length],
      [measured, warned],
    );
  });
