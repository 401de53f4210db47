// Plain calls on pipes go round the SDK. Each test here holds that way against the SDK's own.
import assert from 'node:assert/strict';
import { on } from 'node:events';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { isJSONRPCRequest, specTypeSchemas } from '@modelcontextprotocol/server';
import { connectProvider, toolResult } from 'capbroker';
import { connectMcp, serveMcpStdio } from 'capbroker/mcp';
import fc from 'fast-check';
import { isPlainCall, isPlainResult } from '../../packages/mcp/src/plain.js';
import { aborted, deferred } from '../rig.js';
import { habitsChild, habitsRemote, resultOf } from './habits.mjs';
import { hostFor } from './rig.js';

const ODD_KEYS = [
  '__proto__',
  'constructor',
  'task',
  '_meta',
  'progressToken',
  'io.modelcontextprotocol/related-task',
];
const json = (value) => JSON.parse(JSON.stringify(value));
const junk = fc.constantFrom(null, 1.5, 2 ** 60, 'x', true, [], {});
const members = fc.dictionary(fc.constantFrom('a', ...ODD_KEYS), junk, { maxKeys: 2 });
const mostly = (usual, other = junk) => fc.oneof({ weight: 9, arbitrary: usual }, other);
/** An object of about this shape. */
const near = (shape, requiredKeys) =>
  fc
    .tuple(
      fc.record(Object.fromEntries(Object.entries(shape).map(([key, one]) => [key, mostly(one)])), {
        requiredKeys,
      }),
      mostly(fc.constant({}), members),
    )
    .map(([usual, more]) => json({ ...usual, ...more }));

test('what is taken for plain, the schemas of the SDK pass unchanged', () => {
  const params = near({ name: fc.string(), arguments: members, _meta: members }, ['name']);
  const head = { jsonrpc: fc.constant('2.0'), id: fc.nat(), method: fc.constant('tools/call'), params };
  const block = near({ type: fc.constant('text'), text: fc.string() }, ['type', 'text']);
  const result = {
    content: fc.array(block, { maxLength: 2 }),
    structuredContent: members,
    isError: fc.boolean(),
  };
  const passed = (name, value) => specTypeSchemas[name]['~standard'].validate(value).value;
  const calls = fc.sample(near(head, Object.keys(head)), 2_000).filter(isPlainCall);
  const results = fc.sample(near(result, ['content']), 2_000).filter(isPlainResult);
  assert.ok(calls.length > 200 && results.length > 200);
  for (const call of calls) {
    assert.ok(isJSONRPCRequest(call));
    assert.deepEqual(passed('CallToolRequest', call).params, call.params);
  }
  for (const one of results) assert.deepEqual(passed('CallToolResult', one), one);
});

/** A 2025 client written against the wire. `send` writes its messages at once, and `next` reads one. */
async function wired(t, runs) {
  const { host } = hostFor(t);
  const tools = Object.entries(runs).map(([name, run]) => ({ name, run }));
  const provider = await connectProvider({ ...(await host.listen({ port: 0 })), name: 'p', tools });
  t.after(() => provider.close());
  const [input, output] = [new PassThrough(), new PassThrough()];
  await serveMcpStdio({ host, input, output });
  const lines = on(createInterface(output), 'line');
  const next = async () => JSON.parse((await lines.next()).value[0]);
  const send = async (...messages) => {
    // The server has then done with what came before.
    await setImmediate();
    input.write(messages.map((one) => `${JSON.stringify({ jsonrpc: '2.0', ...one })}\n`).join(''));
  };
  const clientInfo = { name: 'wire', version: '1' };
  const params = { protocolVersion: '2025-11-25', capabilities: { elicitation: {} }, clientInfo };
  await send({ id: 0, method: 'initialize', params });
  await next();
  return { host, input, send, next };
}

const callOf = (name, more = {}, id = 1) => ({ id, method: 'tools/call', params: { name, ...more } });
/** A call that comes right behind another message is left to the SDK. */
const WAYS = { shortcut: [], SDK: [{ method: 'notifications/initialized' }] };

test('a client is told the same by the shortcut as by the SDK', async (t) => {
  const { send, next } = await wired(t, {
    give: (result) => toolResult(result),
    image: () => toolResult({ content: [{ type: 'image', mimeType: 'image/png', data: Uint8Array.of(1) }] }),
    fail: () => Promise.reject(new Error('no luck')),
    async ask(_args, { ask, progress, meta }) {
      progress({ current: 1, total: 2 });
      return { meta, answer: await ask({ message: 'Sure?' }) };
    },
  });
  const text = { type: 'text', text: 'hi' };
  const heard = async (way, call) => {
    await send(...way, call);
    const said = [];
    for (;;) {
      const { id, ...message } = await next();
      said.push(message);
      if (!message.method) return [id, said];
      if (id !== undefined) await send({ id, result: { action: 'decline' } });
    }
  };
  for (const call of [
    callOf('give', { arguments: { content: [text], structuredContent: { a: 1 }, isError: true } }, 'one'),
    callOf('give', { arguments: { content: [], structuredContent: [1] } }),
    callOf('give', { arguments: { content: [{ ...text, annotations: { lastModified: 'never' } }] } }),
    callOf('give', { arguments: { content: [text], meta: { mine: 1 } } }),
    callOf('image'),
    callOf('fail'),
    callOf('missing'),
    callOf('ask', { _meta: { progressToken: 7, mine: 1 } }),
  ])
    assert.deepEqual(await heard(WAYS.shortcut, call), await heard(WAYS.SDK, call));
});

for (const [name, way] of Object.entries(WAYS))
  test(`${name}: a call is stopped, and not answered, when it is cancelled or its client leaves`, async (t) => {
    let begun = deferred();
    const wait = (_args, { signal }) => {
      begun.resolve(signal);
      return aborted(signal);
    };
    const { input, send, next } = await wired(t, { wait, hi: () => 'hi' });
    await send(...way, callOf('wait'));
    const signal = await begun.promise;
    await send(
      { method: 'notifications/cancelled', params: { requestId: 1, reason: 5 } },
      callOf('hi', {}, 2),
    );
    assert.deepEqual([(await next()).id, signal.aborted], [2, false]);
    await send({ method: 'notifications/cancelled', params: { requestId: 1 } });
    await aborted(signal);
    await send(callOf('hi', {}, 3));
    assert.equal((await next()).id, 3);
    begun = deferred();
    await send(...way, callOf('wait', {}, 4));
    const last = await begun.promise;
    input.end();
    await aborted(last);
  });

test('a plain call does not overtake one that went to the SDK', async (t) => {
  const order = [];
  const { send, next } = await wired(t, { note: ({ n }) => order.push(n) });
  await send(callOf('note', { arguments: { n: 1 }, odd: true }), callOf('note', { arguments: { n: 2 } }, 2));
  await next();
  await next();
  assert.deepEqual(order, [1, 2]);
});

test("a child's reply means the same as a remote server's, which the SDK reads", async (t) => {
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'child', ...habitsChild() });
  await connectMcp(host, { name: 'remote', ...(await habitsRemote(t, 'json')) });
  const content = [{ type: 'text', text: 'hi' }];
  for (const text of [
    resultOf({ content, structuredContent: { a: 1 }, isError: false }),
    resultOf({ content: [{ ...content[0], odd: 1 }], mine: 1, _meta: { mine: 2 } }),
    resultOf({ content, resultType: 'other' }),
    resultOf({ content: 5, resultType: 'other' }),
    resultOf({ task: { taskId: 't' } }),
    '{"jsonrpc":"2.0","id":$ID,"error":{"code":-32602,"message":"no","data":{"why":1}}}',
  ]) {
    const from = (name) =>
      host
        .call(`${name}/say`, { texts: [text] })
        .catch(({ code, ran, message, meta }) => ({ code, ran, meta, message: message.replace(name, '') }));
    assert.deepEqual(await from('child'), await from('remote'), text);
  }
});
