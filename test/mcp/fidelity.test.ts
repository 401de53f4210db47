import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider, toolResult } from 'capbroker';
import { serveMcp } from 'capbroker/mcp';
import { digestOf, digestOfJson } from '#host';
import { judgedBy } from '../../packages/mcp/src/inbound/judged.js';
import { inputOf } from '../../packages/mcp/src/inbound/schemas.js';
import { requestedSchemaOf, resultIn } from '../../packages/mcp/src/outbound/translation.js';
import { failureOf } from '../rig.js';
import { sessionRig } from '../sessions/rig.js';
import { behind, CLIENTS, DONE, rawClient } from './fidelity-rig.js';
import { resultOf } from './habits.mjs';
import { hostFor } from './rig.js';

const OBJECT = { type: 'object' };
const WORK = { name: 'work', inputSchema: OBJECT };
const RICH = {
  ...WORK,
  title: 'Work',
  icons: [{ src: 'https://example.com/w.png' }],
  annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  outputSchema: OBJECT,
  _meta: { ui: { resourceUri: 'ui://s/view' } },
};
const plain = (value) => JSON.parse(JSON.stringify(value));
const errorOf = (error) => `{"jsonrpc":"2.0","id":$ID,"error":${JSON.stringify(error)}}`;

test('a tool is offered as a task only if it may need permission', async (t) => {
  const { host } = await behind(t, [WORK, { ...WORK, name: 'risky' }], {
    rules: [{ tool: 'risky', decision: 'ask' }],
  });
  const { tools } = (await (await rawClient(host))('tools/list')).result;
  assert.deepEqual(
    tools.map(({ execution }) => execution),
    [undefined, { taskSupport: 'optional' }],
  );
});

test('a tool is listed as its server gave it, with nothing made up, and its hints are not acted on', async (t) => {
  const own = { ...RICH, 'x-vendor': { a: 1 } };
  const { host } = await behind(t, [own, { ...WORK, name: 'bare' }]);
  assert.deepEqual((await (await rawClient(host))('tools/list')).result.tools, [
    { ...own, name: 's__work' },
    { ...WORK, name: 's__bare' },
  ]);
  const [tool] = host.tools();
  assert.equal(tool.readOnly, undefined);
  // Stored grants rest on this.
  const granted = {
    provider: 's',
    name: 'work',
    description: 'Work',
    inputSchema: OBJECT,
    outputSchema: OBJECT,
  };
  assert.equal(digestOf(tool), digestOfJson(granted));
});

test("an older client's list has only the fields of its revision, and keeps the title", async (t) => {
  const { host } = await behind(t, [RICH]);
  const { icons, ...june } = RICH;
  for (const [revision, expected] of Object.entries({
    '2025-06-18': june,
    '2025-03-26': { ...WORK, annotations: { title: 'Work', ...RICH.annotations } },
    '2024-11-05': { ...WORK, description: 'Work' },
  })) {
    const { result } = await (await rawClient(host, revision))('tools/list');
    assert.deepEqual(result.tools, [{ ...expected, name: 's__work' }], revision);
  }
});

test("an older client's result has only the blocks of its revision, and keeps the data", async (t) => {
  const link = { type: 'resource_link', uri: 'a:b', name: 'n' };
  const reply = () => resultOf({ content: [link], structuredContent: { n: 5 } });
  const { host } = await behind(t, [WORK], { reply });
  const { result } = await (await rawClient(host, '2025-03-26'))('tools/call', { name: 's__work' });
  assert.deepEqual(result, {
    content: [link, { n: 5 }].map((value) => ({ type: 'text', text: JSON.stringify(value) })),
  });
  for (const text of ['{ "n": "hi" }', 'hi']) {
    const content = [{ type: 'text', text }];
    assert.deepEqual(plain(resultIn('2025-03-26', { content, structuredContent: { n: 'hi' } }, true)), {
      content,
    });
  }
});

test("bare structuredContent gains a text block, unless it is an MCP server's", () => {
  const bare = { content: [], structuredContent: { n: 5 } };
  assert.deepEqual(plain(resultIn('2025-06-18', bare, true)), bare);
  assert.deepEqual(resultIn('2025-06-18', bare, false).content, [{ type: 'text', text: '{"n":5}' }]);
});

const withProperty = (a) => ({ type: 'object', properties: { a } });
const ODD_PROPERTIES = [
  { type: 'string', required: false },
  { type: 'string', pattern: '(?P<x>a)' },
  { type: 'int', minimum: '1', enum: 'a' },
  { type: 'array', items: 'string' },
  { $ref: '#/$defs/missing' },
  { nullable: true, id: 'a' },
];
const ODD_TOOLS = [
  ...[...ODD_PROPERTIES, true, false, null, 'string'].flatMap((property) => [
    { inputSchema: withProperty(property) },
    { outputSchema: withProperty(property) },
  ]),
  { inputSchema: { type: 'object', required: null, properties: [], $schema: null } },
  { inputSchema: { required: ['a', 5] } },
  { outputSchema: { type: 'array' } },
  { title: 5, icons: 'x', _meta: [], execution: { taskSupport: 'always' } },
  { _meta: JSON.parse('{"a":{"__proto__":1}}') },
  { annotations: { readOnlyHint: 'yes', idempotentHint: null, openWorldHint: true } },
].map((odd, at) => ({ ...WORK, name: `t${at}`, ...odd }));

for (const [sdk, connect] of Object.entries(CLIENTS)) {
  test(`${sdk}: an odd tool costs neither itself nor the list, and a schema that clients take is unchanged`, async (t) => {
    const { host } = await behind(t, ODD_TOOLS, {
      reply: () => resultOf({ ...DONE, structuredContent: {} }),
    });
    const client = await connect(t, host);
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ODD_TOOLS.map(({ name }) => `s__${name}`),
    );
    for (const [at, property] of ODD_PROPERTIES.entries())
      assert.deepEqual(tools[2 * at].inputSchema, withProperty(property));
    assert.deepEqual(tools[1].outputSchema, withProperty({ type: 'string' }));
    assert.deepEqual(tools.at(-1).annotations, { openWorldHint: true });
    for (const { name } of tools.slice(0, 4))
      assert.deepEqual((await client.callTool({ name, arguments: {} })).content, DONE.content);
  });

  for (const modern of [false, true])
    test(`${sdk}, server of ${modern ? 2026 : 2025}: _meta and errors pass, less what belongs to one hop`, async (t) => {
      const error = { code: -32602, message: 'No such row.', data: { uri: 'a:b', tried: [1] } };
      const theirs = {
        'io.modelcontextprotocol/serverInfo': { name: 'h', version: '1' },
        'capbroker/error': {},
      };
      const reply = (params) =>
        params.arguments.fail ? errorOf(error) : resultOf({ ...DONE, _meta: { cost: 3, ...theirs } });
      const { host, calls } = await behind(t, [WORK], { reply, modern });
      const client = await connect(t, host);
      const sent = { traceparent: '00-1-2-01', baggage: 'a=b', 'example.com/k': { n: 1 } };
      const { _meta } = await client.callTool({
        name: 's__work',
        arguments: {},
        _meta: { ...sent, progressToken: 'theirs' },
      });
      const isOwn = ([key]) => !key.startsWith('io.modelcontextprotocol/');
      const { progressToken, ...got } = Object.fromEntries(Object.entries(calls[0]._meta).filter(isOwn));
      assert.deepEqual(got, sent);
      assert.notEqual(progressToken, 'theirs');
      assert.deepEqual(Object.entries(_meta).filter(isOwn), [['cost', 3]]);
      assert.deepEqual((await host.call('work')).meta, { cost: 3 });

      const { code, message, data } = await failureOf(
        client.callTool({ name: 's__work', arguments: { fail: 1 } }),
      );
      assert.deepEqual({ code, message: message.replace('MCP error -32602: ', ''), data }, error);
      const failure = await failureOf(host.call('work', { fail: 1 }));
      assert.deepEqual([failure.code, failure.ran], ['provider_failed', 'yes']);
    });
}

test("an error that is not the server's own, or is too deep to carry, is told with our account", async (t) => {
  const deep = JSON.parse(`${'['.repeat(100)}${']'.repeat(100)}`);
  const replies = [resultOf(null), errorOf({ code: 5, message: 'no', data: deep })];
  const request = await rawClient((await behind(t, [WORK], { reply: () => replies.pop() })).host);
  while (replies.length > 0) {
    const { result } = await request('tools/call', { name: 's__work' });
    assert.deepEqual(result._meta, { 'capbroker/error': { code: 'provider_failed', ran: 'yes' } });
  }
});

test("a secret is masked in a server's error, which keeps its code", async (t) => {
  const reply = ({ arguments: { a } }) => errorOf({ code: 7, message: `bad ${a}`, data: { a } });
  const { host } = await behind(t, [{ ...WORK, inputSchema: withProperty({ writeOnly: true }) }], { reply });
  const { error } = await (await rawClient(host))('tools/call', {
    name: 's__work',
    arguments: { a: 'hunter2' },
  });
  assert.deepEqual(error, { code: 7, message: 'bad [secret]', data: { a: '[secret]' } });
});

test('an integer that a double would change is refused in arguments, and keeps its digits elsewhere', async (t) => {
  const BIG = '7123456789012345678';
  const reply = () => `{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"_meta":{"row":${BIG}}}}`;
  const { host, calls } = await behind(t, [WORK], { reply });
  const request = await rawClient(host);
  const { url, token } = await serveMcp({ host });
  for (const value of [BIG, `[{"a":-${BIG}}]`, `${BIG}.0`, '9007199254740993']) {
    const params = `{"name":"s__work","arguments":{"row":${value}}}`;
    const body = `{"params":${params},"jsonrpc":"2.0","id":1,"method":"tools/call"}`;
    const posted = await fetch(url, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body });
    assert.equal(posted.status, 200);
    for (const { error } of [await request('tools/call', params), await posted.json()])
      assert.match(`${error.code} ${error.message}`, /^-32602 .*Send it as a string/);
  }
  assert.deepEqual(calls, []);
  const args = `{"text":"${BIG}","most":9007199254740992}`;
  const { result } = await request(
    'tools/call',
    `{"name":"s__work","arguments":${args},"_meta":{"at":${BIG}}}`,
  );
  assert.deepEqual(
    [JSON.stringify(calls[0].arguments), calls[0]._meta.at, result._meta.row],
    [args, BIG, BIG],
  );
});

test("a client's argument is left to the server, unless a permission may rest on it", () => {
  const schema = {
    required: ['path'],
    properties: {
      limit: { type: 'integer' },
      force: { anyOf: [{ type: 'boolean' }, { type: 'null' }] },
      rows: { type: 'array', items: { $ref: '#/$defs/Row' } },
    },
    $defs: { Row: { properties: { id: { type: 'integer' } } } },
  };
  const args = { limit: '5', force: 'true', rows: [{ id: 1 }, { id: '2' }] };
  const refused = (terms, libraryOptions = { 'capbroker/via': 'mcp' }) => {
    const input = inputOf(schema, () => judgedBy(terms, { provider: 's', name: 'work' }));
    return (input['~standard'].validate(args, { libraryOptions }).issues ?? []).map(({ path }) =>
      path.join('.'),
    );
  };
  const when = (condition, tool) => refused({ rules: [{ tool, when: condition, decision: 'deny' }] });
  const all = ['path', 'limit', 'force', 'rows.1.id'];
  assert.deepEqual(refused({}), []);
  assert.deepEqual(refused({}, {}), ['path', 'limit']);
  assert.deepEqual(when('args.limit == 5', 'other'), []);
  assert.deepEqual(when('args.limit == 5', 's__work'), ['limit']);
  assert.deepEqual(when('args.force == true || args.rows.exists(r, r.id == 2)'), ['force', 'rows.1.id']);
  for (const condition of ['args["limit"] == 5', 'args.exists(k, k == "a")'])
    assert.deepEqual(when(condition), all);
  assert.deepEqual(refused({ policy: () => 'allow' }), all);
});

test('labels go as enumNames if they came so, or if the revision has no other way', () => {
  const field = { kind: 'single_select', name: 'a', label: 'A', options: [{ value: 'x', label: 'X' }] };
  const named = { type: 'string', title: 'A', enum: ['x'], enumNames: ['X'] };
  const propertyOf = (one, revision) => requestedSchemaOf([one], revision).properties.a;
  assert.deepEqual(
    propertyOf({ ...field, meta: { 'capbroker/mcp': { enumNames: true } } }, '2025-11-25'),
    named,
  );
  assert.deepEqual(propertyOf(field, '2025-06-18'), named);
  assert.deepEqual(propertyOf(field, '2025-11-25').oneOf, [{ const: 'x', title: 'X' }]);
});

test("a provider's own meta is a client's _meta, and a client's is the tool's", async (t) => {
  const { host } = hostFor(t);
  const run = (_args, { meta }) => toolResult({ meta: { saw: meta.traceparent } });
  await connectProvider({ host, name: 'p', tools: [{ name: 'work', meta: { group: 'a' }, run }] });
  const request = await rawClient(host);
  assert.deepEqual((await request('tools/list')).result.tools[0]._meta, { group: 'a' });
  const { result } = await request('tools/call', { name: 'p__work', _meta: { traceparent: 'x' } });
  assert.deepEqual(result._meta, { saw: 'x' });
});

test('meta that does not fit is left out, and its tool is kept', async (t) => {
  const { host } = hostFor(t, { limits: { maxMessageBytes: 8192 } });
  const toolOf = (bytes, at) => ({ name: `t${at}`, meta: { icon: 'x'.repeat(bytes) }, run() {} });
  const provider = await connectProvider({ host, name: 'p', tools: [9000, 10].map(toolOf) });
  const sizes = () => host.tools().map(({ meta }) => meta?.icon.length);
  assert.deepEqual(sizes(), [undefined, 10]);
  await provider.setTools([5000, 5000].map(toolOf));
  assert.deepEqual(sizes(), [undefined, undefined]);
});

test("a call's record keeps its result's meta, with secrets masked", async (t) => {
  const run = ({ a }) => toolResult({ meta: { cost: 3, said: a } });
  const { client } = await sessionRig(t, {
    tools: [{ name: 'work', input: withProperty({ writeOnly: true }), run }],
  });
  await client.run('work', { a: 'hunter2' }, { callId: 'c' });
  assert.deepEqual((await client.getCall('c')).result.meta, { cost: 3, said: '[secret]' });
});
