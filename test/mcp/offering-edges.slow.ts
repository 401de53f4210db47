import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { connectMcp, serveMcpStdio } from 'capbroker/mcp';
import { coreOf } from '#host';
import { judgedBy } from '../../packages/mcp/src/inbound/judged.js';
import { inputOf } from '../../packages/mcp/src/inbound/schemas.js';
import { offeringsOf } from '../../packages/mcp/src/offerings/offerings.js';
import { fitOf } from '../../packages/mcp/src/offerings/spellings.js';
import { behind, CLIENTS, DONE, rawClient } from './fidelity-rig.js';
import { habitsRemote, resultOf } from './habits.mjs';
import { shelf } from './library-rig.js';
import { clientOver, hostFor } from './rig.js';

const [A, KEY] = ['file:///docs/a', 'file:///etc/key'];
const WORK = { name: 'work', inputSchema: { type: 'object' } };

/** A host with a server for each of `names`, which says what `saysOf` gives for that name. */
async function withServers(t, names, saysOf) {
  const { host } = hostFor(t);
  const initialize = resultOf({ protocolVersion: '2025-11-25', capabilities: { tools: {}, resources: {} } });
  for (const name of names) {
    const says = { initialize, 'tools/list': resultOf({ tools: [] }), ...saysOf(name) };
    await connectMcp(host, { name, keepSpare: false, ...(await habitsRemote(t, 'json', { says })) });
  }
  return host;
}

test("a URI's authority is no way round a pattern", () => {
  for (const uri of [
    'notes://public/../secret/a',
    'notes://public/%2e%2e/secret/a',
    'notes://./secret/a',
    'notes:///secret/a',
    'notes://me@secret/a',
    'notes://secret./a',
  ]) {
    assert.notEqual(fitOf(uri, 'notes://secret/*'), false, uri);
    assert.notEqual(fitOf(uri, 'notes://public/*'), true, uri);
  }
  assert.notEqual(fitOf('file://etc/key', 'file:///etc/*'), false);
  assert.notEqual(fitOf('ui://capbroker/inner/admin', 'ui://admin'), false);
  for (const glob of ['db://me@x/*', 'db://*', '*/t']) assert.equal(fitOf('db://me@x/t', glob), true, glob);
});

test('the read of a folder brings nothing that a person would have been asked about', async (t) => {
  const onPermission = () => ({ decision: 'allow' });
  const rules = [{ resource: 'file:///etc/*', decision: 'ask' }];
  const { client, host } = await shelf(t, { lib: {} }, { rules, onPermission });
  const { mcp } = await client({ over: 'stdio' });
  const inFolder = async () => (await mcp.readResource({ uri: 'file:///' })).contents.map(({ uri }) => uri);
  assert.deepEqual(await inFolder(), [A]);
  coreOf(host, 'A test').setTerms({ rules: [{ provider: 'lib', decision: 'ask' }] });
  assert.deepEqual(await inFolder(), [A, KEY]);
});

test("one session's subscription to a file takes no update from another's to its folder", async (t) => {
  const { client } = await shelf(t, { lib: { connect: { maxConnections: 1 } } });
  const [one, other] = [await client({ over: 'stdio' }), await client({ over: 'stdio' })];
  for (const uri of [A, 'file:///docs']) await one.watch(uri);
  await other.watch('file:///docs');
  await one.call('lib__touch', { uri: A });
  await one.told('resources/updated');
  await Promise.all([one.mcp.ping(), other.mcp.ping()]);
  const updates = ({ notices }) => notices.filter(({ method }) => method.endsWith('updated')).length;
  assert.deepEqual([one, other].map(updates), [1, 1]);
});

test('a judged argument is held to its type however the schema gives it', () => {
  const [FLAG, kind] = [{ type: 'boolean' }, (name) => ({ kind: { const: name } })];
  const own = { properties: { force: FLAG } };
  const issues = (schema, force, rule = {}) => {
    const terms = { rules: [{ when: 'args.force == true', decision: 'deny' as const, ...rule }] };
    const input = inputOf(schema, () => judgedBy(terms, { provider: 's', name: 'work' }));
    const libraryOptions = { 'capbroker/via': 'mcp' };
    return input['~standard'].validate({ kind: 'b', force }, { libraryOptions }).issues?.length ?? 0;
  };
  for (const schema of [
    { properties: { 'a/b': FLAG, force: { $ref: '#/properties/a~1b' } } },
    { $ref: '#/definitions/Args', definitions: { Args: own } },
    { allOf: [own] },
    { additionalProperties: FLAG },
    { properties: { force: { enum: [true, false] } } },
    { oneOf: [{ properties: kind('a') }, { properties: { ...kind('b'), force: FLAG } }] },
    { anyOf: [{ required: ['other'] }, own] },
  ])
    assert.deepEqual([issues(schema, 'true'), issues(schema, true)], [1, 0], JSON.stringify(schema));
  assert.equal(issues({ properties: { force: { items: [FLAG] } } }, ['true']), 1);
  assert.equal(issues({ properties: { force: { $ref: '#/properties/force' } } }, true), 1);
  for (const rule of [{ prompt: 'greet' }, { resource: '*' }]) assert.equal(issues(own, 'true', rule), 0);
});

test('two servers with the same page of an app, and the same $id, each keep their own', async (t) => {
  const page = 'ui://app/view';
  const host = await withServers(t, ['a', 'b'], (name) => ({
    'tools/list': resultOf({
      tools: [
        {
          ...WORK,
          outputSchema: { $id: 'urn:out', type: 'object', required: [name] },
          _meta: { ui: { resourceUri: page }, 'ui/resourceUri': page },
        },
      ],
    }),
    'tools/call': resultOf({ content: [], structuredContent: { [name]: 1 } }),
    'resources/list': resultOf({ resources: [{ uri: page, name }] }),
    'resources/read': ({ params }) => resultOf({ contents: [{ uri: params.uri, text: name + params.uri }] }),
  }));
  const client = await CLIENTS['SDK 1'](t, host);
  const [{ tools }, { resources }] = [await client.listTools(), await client.listResources()];
  for (const [at, name] of ['a', 'b'].entries()) {
    const uri = `ui://capbroker/${name}/app/view`;
    assert.deepEqual((await client.callTool({ name: `${name}__work` })).structuredContent, { [name]: 1 });
    assert.deepEqual(tools[at]._meta, { ui: { resourceUri: uri }, 'ui/resourceUri': uri });
    assert.equal(resources[at].uri, uri);
    assert.deepEqual((await client.readResource({ uri })).contents, [{ uri, text: name + page }]);
  }
});

test('a large integer keeps its digits in the _meta of a read, both ways', async (t) => {
  const BIG = '7123456789012345678';
  const host = await withServers(t, ['s'], () => ({
    'resources/read': ({ params }) =>
      resultOf({ contents: [], _meta: { at: params._meta.at, row: 0 } }).replace('"row":0', `"row":${BIG}`),
  }));
  const { result } = await (await rawClient(host))('resources/read', `{"uri":"x://y","_meta":{"at":${BIG}}}`);
  assert.deepEqual(result._meta, { at: BIG, row: BIG });
});

test("a result keeps a server's own fields, but for those that would make it another kind of reply", async (t) => {
  const _meta = { 'capbroker/mcp': { forged: 1 } };
  const reply = () => resultOf({ ...DONE, usage: { tokens: 3 }, requestState: 'x', task: {}, _meta });
  const request = await rawClient((await behind(t, [WORK], { reply })).host);
  assert.deepEqual((await request('tools/call', { name: 's__work' })).result, {
    ...DONE,
    usage: { tokens: 3 },
  });
});

test('logs do not pile up for a client that has stopped reading its pipe', async (t) => {
  const { host } = hostFor(t);
  const [input, output] = [new PassThrough(), new PassThrough().setMaxListeners(0)];
  await serveMcpStdio({ host, input, output, sessionId: 'one' });
  const client = await clientOver(t, new StdioServerTransport(output, input));
  await client.listResources();
  output.pause();
  const { logs } = offeringsOf(coreOf(host, 'A test'));
  const data = 'x'.repeat(100_000);
  for (let count = 0; count < 100; count++) {
    logs.tell('one', { level: 'error', data });
    await new Promise(setImmediate);
  }
  const held = output.writableLength;
  output.resume();
  assert.ok(held > 1_000_000 && held < 5_000_000, `${held} bytes are held`);
});

test('a list is cut at 10,000 entries', async (t) => {
  const resources = Array.from({ length: 10_001 }, (_, at) => ({ uri: `x://${at}`, name: 'x' }));
  const host = await withServers(t, ['s'], () => ({ 'resources/list': resultOf({ resources }) }));
  assert.equal((await (await rawClient(host))('resources/list')).result.resources.length, 10_000);
});

test("a large integer keeps its digits in a server's log", async (t) => {
  const BIG = '7123456789012345678';
  const rewrite = (sent) => sent.replaceAll('"data":"row"', `"data":${BIG}`);
  const { call, told } = await (await shelf(t, { lib: { rewrite } })).client({ over: 'stdio' });
  await call('lib__log', { data: 'row' });
  assert.equal((await told('message'))[0].params.data, BIG);
});

test('a subscription whose connection made way is made again once there is room', async (t) => {
  const { host, client, libraries } = await shelf(t, { lib: { connect: { maxConnections: 2 } } });
  const watcher = await client({ over: 'stdio' });
  await watcher.watch(A);
  for (const sessionId of ['second', 'third']) await host.call('touch', { uri: KEY }, { sessionId });
  assert.equal(libraries.lib.sent('resources/subscribe').length, 1);
  await host.endSession('second');
  await watcher.told('resources/updated');
  await watcher.call('lib__touch', { uri: A });
  await watcher.told('resources/updated', 2);
});
