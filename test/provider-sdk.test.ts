import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { describe, test } from 'node:test';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { toolResult } from 'capbroker';
import * as v from 'valibot';
import { z } from 'zod';
import * as mini from 'zod/mini';
import * as zod3 from 'zod/v3';
import { aborted, deferred, failureOf, rig, textOf } from './rig.js';

const MiB = 1024 * 1024;
const tool = (name, run, more = {}) => ({ name, run, ...more });
const echo = tool('echo', (args) => args);
const accept = (values = {}) => ({ action: 'accept', values });
const cycle = () => {
  const node = {};
  node.self = node;
  return node;
};

test('the types of arguments and answers are inferred from their schemas', () => {
  const { status, stdout } = spawnSync('npx tsc -p test/types', { shell: true, encoding: 'utf8' });
  assert.equal(status, 0, stdout);
});

test('a schema that cannot give JSON Schema is told its own remedy, and that remedy works', async (t) => {
  const [small, bare] = [mini.object({ n: mini.number() }), v.object({ n: v.number() })];
  const inputs = { small, bare, old: zod3.object({}) };
  const mended = { small2: mini.toJSONSchema(small), bare2: toStandardJsonSchema(bare) };
  const tools = Object.entries({ ...inputs, ...mended }).map(([name, input]) => ({ ...echo, name, input }));
  const { host, provider } = await rig(t, { tools });
  const reasons = Object.fromEntries(provider.refused.map(({ name, reason }) => [name, reason]));
  assert.match(reasons.small, /zod\/mini.*z\.toJSONSchema\(schema\)$/);
  assert.match(reasons.bare, /toStandardJsonSchema\(\) from '@valibot\/to-json-schema'$/);
  assert.match(reasons.old, /upgrade to zod 4\.2/);
  for (const name of Object.keys(mended)) {
    assert.deepEqual((await host.call(name, { n: 1 })).structuredContent, { n: 1 });
    assert.equal((await failureOf(host.call(name, { n: 'one' }))).code, 'invalid_arguments');
  }
});

for (const encoding of ['cbor', 'json']) {
  describe(`over ${encoding}`, () => {
    const start = (t, tools, options = {}) => rig(t, { tools, provider: { encoding }, ...options });

    test('every kind of return value becomes its kind of result', async (t) => {
      const data = new Uint8Array([1, 2, 3]);
      const blob = { content: [{ type: 'blob', data }] };
      const full = { content: [{ type: 'image', data, mimeType: 'image/png' }], isError: true };
      const json = (structuredContent) => ({ content: [], structuredContent });
      const cases = [
        ['hi', { content: [{ type: 'text', text: 'hi' }] }],
        [undefined, { content: [] }],
        [data, blob],
        [Buffer.from(data), blob],
        [data.buffer, blob],
        [toolResult(full), full],
        [{ at: new Date(0), gone: undefined }, json({ at: '1970-01-01T00:00:00.000Z' })],
        ...[null, 0, false, [1], { content: [] }, { data }].map((value) => [value, json(value)]),
      ];
      const { host } = await start(t, [tool('give', ({ at }) => cases[at][0])]);
      for (const [at, [, expected]] of cases.entries())
        assert.deepEqual(await host.call('give', { at }), expected);
    });

    test('a 50 MiB result arrives whole', async (t) => {
      const data = randomBytes(50 * MiB);
      const { host } = await start(t, [tool('big', () => data)]);
      assert.ok(data.equals((await host.call('big')).content[0].data));
    });

    test('a result is chunked by the size it has on the wire', async (t) => {
      const tools = [
        tool('buffer', () => ({ value: new ArrayBuffer(50_000) })),
        tool('lazy', () => ({ value: { toJSON: () => 'x'.repeat(50_000) } })),
      ];
      const { host } = await start(t, tools, { limits: { maxMessageBytes: 8192 } });
      for (const { name } of tools)
        assert.equal((await host.call(name)).structuredContent.value.length, 50_000);
    });

    test('a result over the limit fails only its own call, and names the limit', async (t) => {
      const tools = [tool('big', () => new Uint8Array(2 * MiB)), echo];
      const { host } = await start(t, tools, { limits: { maxResultBytes: MiB } });
      await assert.rejects(host.call('big'), { code: 'limit_exceeded', message: /maxResultBytes/ });
      assert.deepEqual((await host.call('echo', { a: 1 })).structuredContent, { a: 1 });
    });

    for (const [what, make, where] of [
      ['a cycle', cycle, /bad\.self is a circular reference/],
      ['a function', () => () => {}, /bad is a function/],
    ]) {
      test(`${what} in arguments, a result or a form fails its own call and says where`, async (t) => {
        const field = { kind: 'string', name: 'a', label: 'A', default: make() };
        const { host } = await start(t, [
          echo,
          tool('result', () => ({ bad: make() })),
          tool('form', (_, ctx) => ctx.ask({ message: '?', fields: [field] })),
        ]);
        await assert.rejects(host.call('echo', { bad: make() }), { ran: 'no', message: where });
        await assert.rejects(host.call('result'), { code: 'provider_failed', message: where });
        await assert.rejects(host.call('form'), { code: 'provider_failed', message: /fields.0.+default/ });
        assert.deepEqual((await host.call('echo', { a: 1 })).structuredContent, { a: 1 });
      });
    }
  });
}

test('a zod input is published, checked before the tool runs, and applied', async (t) => {
  const seen = [];
  const input = z.object({ name: z.string().refine(async (s) => s !== 'root'), n: z.number().default(2) });
  const { host } = await rig(t, { tools: [tool('t', (args) => void seen.push(args), { input })] });
  assert.deepEqual(host.tools()[0].inputSchema.required, ['name']);
  for (const name of [1, 'root'])
    await assert.rejects(host.call('t', { name }), { code: 'invalid_arguments', message: /name/ });
  await host.call('t', { name: 'a' });
  assert.deepEqual(seen, [{ name: 'a', n: 2 }]);
});

test('a plain JSON Schema input is checked, and a fault is named as the caller spelled it', async (t) => {
  const input = { type: 'object', properties: { 'größe a/b': { type: 'integer' } } };
  const { host } = await rig(t, { tools: [{ ...echo, input }] });
  await assert.rejects(host.call('echo', { 'größe a/b': 'x' }), {
    code: 'invalid_arguments',
    message: /größe a\/b/,
  });
  assert.deepEqual((await host.call('echo', { 'größe a/b': 1 })).structuredContent, { 'größe a/b': 1 });
});

test('a property named like a member of Object.prototype is absent until it is given', async (t) => {
  const input = { type: 'object', properties: { constructor: { type: 'string' } }, required: ['valueOf'] };
  const { host } = await rig(t, { tools: [tool('t', () => 'ran', { input })] });
  assert.equal(textOf(await host.call('t', { valueOf: 1 })), 'ran');
  await assert.rejects(host.call('t', {}), { code: 'invalid_arguments', message: /valueOf/ });
});

test('a result that breaks its output schema fails, unless it is the tool’s own error', async (t) => {
  const output = z.object({ n: z.number() });
  const sorry = tool('sorry', () => toolResult({ isError: true }), { output });
  const { host } = await rig(t, { tools: [{ ...echo, output }, sorry] });
  await assert.rejects(host.call('echo', { n: 'x' }), { code: 'provider_failed', message: /schema: n/ });
  assert.equal((await host.call('sorry')).isError, true);
});

test('the result that is sent fits the output schema that was published', async (t) => {
  const output = z.object({ n: z.number().default(1) });
  const { host } = await rig(t, { tools: [tool('t', () => ({ secret: 'x' }), { output })] });
  assert.deepEqual((await host.call('t')).structuredContent, { n: 1 });
});

test('a plain output schema judges the value as it will arrive', async (t) => {
  const output = { type: 'object', additionalProperties: { type: 'string' } };
  const tools = [tool('t', () => ({ at: new Date(0), note: undefined }), { output })];
  const { host } = await rig(t, { tools });
  assert.deepEqual((await host.call('t')).structuredContent, { at: '1970-01-01T00:00:00.000Z' });
});

test('a throw fails the call with its message', async (t) => {
  const { host } = await rig(t, { tools: [tool('t', () => assert.fail('disk full'))] });
  await assert.rejects(host.call('t'), { code: 'provider_failed', ran: 'yes', message: /disk full/ });
});

test('bad tools are refused with reasons, and the others work', async (t) => {
  const bad = [
    [{ ...echo, name: ' padded' }, /name/],
    [{ name: 'idle' }, /run function/],
    [{ ...echo, name: 'scalar', input: z.string() }, /object/],
    [{ ...echo, name: 'loop', input: { type: 'object', properties: cycle() } }, /circular/],
    [{ ...echo, name: 'wordy', description: 'x'.repeat(9 * MiB) }, /maxMessageBytes/],
    [{ ...echo, name: 't0' }, /same name/],
  ];
  const good = Array.from({ length: 99 }, (_, n) => tool(`t${n}`, () => String(n)));
  const { host, provider } = await rig(t, { tools: [...good, ...bad.map(([one]) => one)] });
  for (const [{ name }, reason] of bad)
    assert.match(provider.refused.find((one) => one.name === name).reason, reason);
  assert.equal(host.tools().length, 99);
  assert.equal(textOf(await host.call('t0')), '0');
});

test('a tool can ask by fields, by a zod object and by URL', async (t) => {
  const forms = [];
  const run = async (_, { ask }) => [
    await ask({ message: '1', fields: [{ kind: 'string', name: 'a', label: 'A', required: true }] }),
    await ask({ message: '2', schema: z.object({ a: z.string().toUpperCase(), b: z.int().nullable() }) }),
    await ask({ message: '3', url: 'https://example.com/login' }),
  ];
  const onInteraction = async (form) => {
    forms.push(form);
    return accept(form.url ? {} : { a: 'x' });
  };
  const { host } = await rig(t, { tools: [tool('t', run)], onInteraction });
  const answers = (await host.call('t')).structuredContent;
  assert.deepEqual(answers, [accept({ a: 'x' }), accept({ a: 'X', b: null }), accept()]);
  assert.deepEqual(
    forms.map((form) => form.url ?? form.fields.map(({ kind }) => kind)),
    [['string'], ['string', 'integer'], 'https://example.com/login'],
  );
});

test('parallel asks are shown one at a time, in order', async (t) => {
  const shown = [];
  const run = (_, { ask }) => Promise.all(['a', 'b', 'c'].map((message) => ask({ message })));
  const onInteraction = async ({ message }) => {
    shown.push([message, host.stats().interactions]);
    return { action: message === 'b' ? 'decline' : 'cancel' };
  };
  const { host } = await rig(t, { tools: [tool('t', run)], onInteraction });
  const actions = (await host.call('t')).structuredContent.map(({ action }) => action);
  assert.deepEqual(actions, ['cancel', 'decline', 'cancel']);
  assert.deepEqual(shown.flat(), ['a', 1, 'b', 1, 'c', 1]);
});

/** A person who looks at each form until it is taken away. */
function hesitant() {
  const [forms, shown] = [[], deferred()];
  const onInteraction = async ({ message }, { signal }) => {
    forms.push({ message, signal });
    shown.resolve();
    if (message !== 'quick') await aborted(signal);
    return accept();
  };
  return { forms, shown: shown.promise, onInteraction };
}

test('a signal withdraws its open ask, never shows its queued ones, and lets the call go on', async (t) => {
  const { forms, shown, onInteraction } = hesitant();
  const run = async (_, { ask }) => {
    const stop = new AbortController();
    const asks = ['a', 'b', 'c'].map((message) => failureOf(ask({ message }, { signal: stop.signal })));
    const last = ask({ message: 'quick' });
    await shown;
    stop.abort('moot');
    return [...(await Promise.all(asks)), (await last).action];
  };
  const { host } = await rig(t, { tools: [tool('t', run)], onInteraction });
  assert.deepEqual((await host.call('t')).structuredContent, ['moot', 'moot', 'moot', 'accept']);
  assert.deepEqual(
    forms.map(({ message }) => message),
    ['a', 'quick'],
  );
  assert.ok(forms[0].signal.aborted);
});

test('asks left open at return are withdrawn, and later ones are refused', async (t) => {
  const { forms, shown, onInteraction } = hesitant();
  let asks, context;
  const run = async (_, ctx) => {
    context = ctx;
    asks = [ctx.ask({ message: 'a' }), ctx.ask({ message: 'b' })];
    await shown;
    return 'done';
  };
  const { host } = await rig(t, { tools: [tool('t', run)], onInteraction });
  assert.equal(textOf(await host.call('t')), 'done');
  assert.deepEqual(await Promise.all(asks), [{ action: 'cancel' }, { action: 'cancel' }]);
  assert.deepEqual(
    forms.map(({ signal }) => signal.aborted),
    [true],
  );
  await assert.rejects(context.ask({ message: 'c' }), /no longer ask/);
  assert.equal(context.signal.aborted, false);
});

test('a cancel while asking rejects the ask and aborts the tool’s signal', async (t) => {
  const { shown, onInteraction } = hesitant();
  const [seen, stop] = [deferred(), new AbortController()];
  const run = (_, ctx) =>
    ctx.ask({ message: 'a' }).catch(({ name }) => seen.resolve([name, ctx.signal.aborted]));
  const { host } = await rig(t, { tools: [tool('t', run)], onInteraction });
  const failure = failureOf(host.call('t', {}, { signal: stop.signal }));
  await shown;
  stop.abort();
  assert.equal((await failure).reason, 'cancelled');
  assert.deepEqual(await seen.promise, ['AbortError', true]);
});

test('progress arrives in order, and odd progress never fails a call', async (t) => {
  const seen = [];
  const reports = [{ current: 2, total: 2 }, { current: 1 }, { current: Number.NaN, message: cycle() }, null];
  const run = (_, { progress }) => reports.forEach(progress);
  const { host } = await rig(t, { tools: [tool('t', run)] });
  await host.call('t', {}, { onProgress: ({ current }) => seen.push(current) });
  assert.deepEqual(seen, [2, 1, undefined, undefined]);
});

function waiter() {
  const started = deferred();
  const finish = deferred();
  const run = (_, { signal }) => {
    started.resolve(signal);
    return Promise.race([finish.promise, aborted(signal)]);
  };
  return { tools: [tool('wait', run)], started: started.promise, finish: finish.resolve };
}

test('a timeout aborts the tool’s signal', async (t) => {
  const { tools, started } = waiter();
  const { host, clock } = await rig(t, { tools });
  const failure = failureOf(host.call('wait'));
  const signal = await started;
  clock.fire('execution');
  await aborted(signal);
  assert.equal((await failure).reason, 'timed_out');
});

test('setTools replaces the tools, and a running call keeps its own', async (t) => {
  const { tools, started, finish } = waiter();
  const { host, provider } = await rig(t, { tools });
  const call = host.call('wait');
  await started;
  assert.deepEqual(await provider.setTools([echo]), { refused: [] });
  await assert.rejects(host.call('wait'), { code: 'unknown_tool' });
  finish('old');
  assert.equal(textOf(await call), 'old');
});

test('close aborts running tools, and their callers are told the outcome is unknown', async (t) => {
  const { tools, started } = waiter();
  const { host, provider } = await rig(t, { tools });
  const failure = failureOf(host.call('wait'));
  const signal = await started;
  await provider.close();
  assert.ok(signal.aborted);
  assert.equal((await failure).code, 'outcome_unknown');
  assert.equal((await provider.closed).code, 'closed');
  await assert.rejects(provider.setTools([]), { code: 'closed' });
});
