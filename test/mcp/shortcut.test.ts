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
import { Shortcut } from '../../packages/mcp/src/outbound/shortcut.js';
import { isPlainCall, isPlainResult } from '../../packages/mcp/src/plain.js';
import { aborted, deferred, textOf } from '../rig.js';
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
async function wired(t, runs, options) {
  const { host } = hostFor(t, options);
  const tools = Object.entries(runs).map(([name, run]) => ({ name, run }));
  const provider = await connectProvider({ ...(await host.listen({ port: 0 })), name: 'p', tools });
  t.after(() => provider.close());
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = await serveMcpStdio({ host, input, output });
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
  return { host, provider, served, input, send, next };
}

const callOf = (name, more = {}, id = 1) => ({ id, method: 'tools/call', params: { name, ...more } });
/** A call that comes right behind another message is left to the SDK. */
const WAYS = { shortcut: [], SDK: [{ method: 'notifications/initialized' }] };

test('each way is the one that it is named for, and an id that is still in use is left to the SDK', async (t) => {
  const { mock } = t.mock.method(Shortcut.prototype, 'takes');
  const { send, next } = await wired(t, { hi: () => 'hi' });
  const call = callOf('hi');
  const taken = [];
  for (const messages of [[...WAYS.SDK, call], [call], [call], [call, call]]) {
    await send(...messages);
    for (const one of messages) if (one === call) await next();
    taken.push(mock.calls.at(-1).result);
  }
  assert.deepEqual(taken, [false, true, true, false]);
});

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

const CANCEL = { method: 'notifications/cancelled', params: { requestId: 1 } };
const answer = (reply) => async (rig) => rig.send({ id: (await rig.next()).id, ...reply });
/** Each names a tool, and says what is done once the call is sent. `behind` goes in the call's own write. */
const STORIES = {
  'permission is given': {
    tool: 'guarded',
    act: answer({ result: { action: 'accept', content: { allow: true } } }),
    ends: 'ok',
  },
  'permission is refused': {
    tool: 'guarded',
    act: answer({ result: { action: 'decline' } }),
    ends: 'denied no',
  },
  'a permission request fails': {
    tool: 'guarded',
    act: answer({ error: { code: -32603, message: 'no screen' } }),
    ends: 'denied no',
  },
  'the answer to a permission request is malformed': {
    tool: 'guarded',
    act: answer({ result: { action: 'yes' } }),
    ends: 'denied no',
  },
  'a call is cancelled under a permission request': {
    tool: 'guarded',
    act: ({ next, send }) => next().then(() => send(CANCEL)),
    ends: 'cancelled no',
  },
  'a form is filled in': {
    tool: 'ask',
    act: answer({ result: { action: 'accept', content: {} } }),
    ends: 'ok',
  },
  'a call is cancelled under a form': {
    tool: 'ask',
    act: ({ next, send }) => next().then(() => send(CANCEL)),
    ends: 'outcome_unknown maybe',
  },
  'a cancel comes right behind its call': { tool: 'wait', behind: [CANCEL], ends: 'cancelled no' },
  'the provider leaves in mid-call': {
    tool: 'wait',
    act: ({ begun, provider }) => begun.then(() => provider.close()),
    ends: 'outcome_unknown maybe',
  },
  'the gateway is closed in mid-call': {
    tool: 'wait',
    act: ({ begun, served }) => begun.then(() => served.close()),
    ends: 'outcome_unknown maybe',
    isLast: true,
  },
};

/** All that the client hears of a story, and all that the host records. */
async function play(t, way, { tool, act, behind = [], isLast }) {
  const [begun, ended] = [deferred(), deferred()];
  const runs = {
    guarded: () => 'done',
    ask: (_args, { ask }) => ask({ message: 'Sure?' }),
    wait(_args, { signal }) {
      begun.resolve();
      return aborted(signal).then(() => Promise.reject(signal.reason));
    },
  };
  const rig = await wired(t, runs, { rules: [{ tool: 'guarded', decision: 'ask' }] });
  rig.host.on('call_ended', ({ error }) => ended.resolve(error ? `${error.code} ${error.ran}` : 'ok'));
  const heard = [];
  const next = async () => {
    heard.push(await rig.next());
    return heard.at(-1);
  };
  await rig.send(...way, callOf(tool), ...behind);
  await act?.({ ...rig, next, begun: begun.promise });
  const ends = await ended.promise;
  if (!isLast) {
    await rig.send({ id: 'last', method: 'ping' });
    while ((await next()).id !== 'last');
  }
  const audit = (await rig.host.audit()).map(({ decision, reason }) => ({ decision, reason }));
  return { ends, heard, audit };
}

for (const [title, story] of Object.entries(STORIES))
  test(`the shortcut and the SDK agree when ${title}`, async (t) => {
    const told = await play(t, WAYS.shortcut, story);
    assert.equal(told.ends, story.ends);
    assert.deepEqual(told, await play(t, WAYS.SDK, story));
  });

test("a client hears a server's log from its very first call, before the result", async (t) => {
  const { host, send, next } = await wired(t, {});
  await connectMcp(host, { name: 'child', ...habitsChild() });
  const log = { jsonrpc: '2.0', method: 'notifications/message', params: { level: 'error', data: 'oh' } };
  await send(
    callOf('child__say', { arguments: { texts: [JSON.stringify(log), resultOf({ content: [] })] } }),
  );
  const heard = [await next()];
  while (heard.at(-1).method) heard.push(await next());
  assert.ok(heard.some(({ params }) => params?.data === 'oh'));
});

test('a malformed call runs nothing, and spoils no call after it', async (t) => {
  const ran = [];
  const { input, send, next } = await wired(t, { note: ({ n }) => ran.push(n) });
  const args = { arguments: { n: 1 } };
  input.write(`${JSON.stringify({ jsonrpc: '2.0', ...callOf('note', args) }).slice(0, -1)}\n`);
  await send({ ...callOf('note', args), jsonrpc: '1.0' });
  await send(callOf('note', args, null));
  await send(callOf('note', { arguments: [1] }, 2));
  const refusal = await next();
  assert.deepEqual([refusal.id, refusal.error.code], [2, -32602]);
  await send(callOf('note', { arguments: { n: 3 } }, 3));
  assert.deepEqual([(await next()).id, ran], [3, [3]]);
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
        .catch(({ code, ran, message, cause }) => [code, ran, cause?.meta, message.replace(name, '')]);
    assert.deepEqual(await from('child'), await from('remote'), text);
  }
});

test("a child's call goes round the SDK, and a request of the child's with the same id is no reply", async (t) => {
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'child', ...habitsChild() });
  const ping = '{"jsonrpc":"2.0","id":$ID,"method":"ping"}';
  const texts = [ping, resultOf({ content: [{ type: 'text', text: '$ID' }] })];
  assert.equal(textOf(await host.call('say', { texts })), String(2 ** 30));
});

test("a child's progress and a cancel go as a remote server's do", async (t) => {
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'child', ...habitsChild() });
  await connectMcp(host, { name: 'remote', ...(await habitsRemote(t, 'old')) });
  const texts = [
    '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1,"progressToken":$TOKEN}}',
  ];
  const from = async (name) => {
    const [stop, heard] = [new AbortController(), []];
    const onProgress = (progress) => {
      heard.push(progress);
      stop.abort();
    };
    const { code, ran } = await host
      .call(`${name}/say`, { texts }, { signal: stop.signal, onProgress })
      .catch((error) => error);
    return { code, ran, heard };
  };
  const told = await from('child');
  assert.deepEqual([told.code, told.ran, told.heard.length], ['outcome_unknown', 'maybe', 1]);
  assert.deepEqual(told, await from('remote'));
});
