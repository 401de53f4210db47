import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { ManualClock } from 'capbroker/testkit';
import { coreOf } from '#host';
import { systemClock } from '#protocol';
import { fitOf } from '../../packages/mcp/src/offerings/spellings.js';
import { deferred } from '../rig.js';
import { shelf } from './library-rig.js';

const [A, KEY] = ['file:///docs/a', 'file:///etc/key'];
const ANY = { type: 'ref/resource', uri: 'file:///{+path}' };
const DENIED = { data: { 'capbroker/error': { code: 'denied', ran: 'no' } } };

async function ruled(t, rules, options = {}, clientOptions = {}) {
  const made = await shelf(t, { lib: {} }, { rules, ...options });
  return { ...made, ...made.libraries.lib, ...(await made.client({ over: 'stdio', ...clientOptions })) };
}

test('no spelling of a URI escapes a pattern, or gains one', () => {
  const spellings = [
    'FILE:///etc/key',
    'file:/etc/key',
    'file://localhost/etc/key',
    'file://host/etc/key',
    'file:////etc/key',
    'file:///%65tc/key',
    'file:///%2565tc/key',
    'file:///ETC/key',
    'file:///docs/../etc/key',
    'file:///docs/%2e%2e/etc/key',
    'file:///docs/..%2fetc/key',
    'file:///docs/..\\etc\\key',
    'file:///./etc/key',
    ' file:///e\ttc/key',
    'file:///etc/key?x',
    'file:///etc/key#x',
    'file:///etc/key/',
    'file:///etc/key%00.md',
    `capbroker://inner/${KEY}`,
  ];
  for (const uri of spellings) {
    for (const glob of ['file:///etc/*', KEY]) assert.notEqual(fitOf(uri, glob), false, `${uri} ${glob}`);
    assert.notEqual(fitOf(uri, 'file:///docs/*'), true, uri);
  }
  const sure = [
    [A, 'file:///docs/*'],
    ['file:///docs/', 'file:///docs/*'],
    ['file:///docs/a%20b', 'file:///docs/*'],
    ['db://x?id=1', 'db://x?id=1'],
    ['urn:a:b', 'urn:*'],
    ['ui://app', 'ui://*'],
    ['https://x.org', 'https://x.org'],
    [A, '*'],
  ];
  for (const [uri, glob] of sure) assert.equal(fitOf(uri, glob), true, `${uri} ${glob}`);
  for (const [uri, glob] of [
    [A, 'file:///etc/*'],
    ['db://x?id=2', 'db://x?id=1'],
    ['file:///etcetera', 'file:///etc/*'],
  ])
    assert.equal(fitOf(uri, glob), false);
});

test('a denied resource is not listed, read, watched or completed, and the denial is on record', async (t) => {
  const { mcp, uris, read, watch, sent, host, lines } = await ruled(t, [
    { resource: 'file:///etc/*', decision: 'deny' },
  ]);
  assert.deepEqual(await uris(), [A]);
  for (const uri of [KEY, 'file:///docs/../etc/key', `capbroker://lib/${KEY}`])
    await assert.rejects(read(uri), DENIED);
  await assert.rejects(watch(KEY), DENIED);
  await assert.rejects(mcp.complete({ ref: ANY, argument: { name: 'path', value: 'etc/' } }), DENIED);
  assert.deepEqual(['resources/read', 'resources/subscribe', 'completion/complete'].flatMap(sent), []);
  const { tool, args, decision, by, reason } = host.audit().at(-1);
  assert.deepEqual(
    [tool, args, decision, by, reason],
    ['resource:read', { uri: KEY }, 'deny', 'rule', 'resource file:///etc/*'],
  );
  assert.deepEqual((await mcp.complete({ ref: ANY, argument: { name: 'path', value: '' } })).completion, {
    values: ['docs/a'],
  });
  assert.deepEqual(
    (await mcp.readResource({ uri: 'file:///' })).contents.map(({ uri }) => uri),
    [A],
  );
  assert.equal((await mcp.listTools()).tools.length, 4);
  assert.deepEqual(
    lines.filter((line) => /matches no/.test(line)),
    [],
  );
});

test('a rule for a prompt takes its name in any form, and sees its arguments', async (t) => {
  const { mcp } = await ruled(t, [
    { prompt: 'lib/odd*', decision: 'deny' },
    { prompt: 'lib__greet', when: "args.who == 'root'", decision: 'deny' },
  ]);
  assert.deepEqual(
    (await mcp.listPrompts()).prompts.map(({ name }) => name),
    ['lib__greet'],
  );
  await mcp.getPrompt({ name: 'greet', arguments: { who: 'you' } });
  await assert.rejects(mcp.getPrompt({ name: 'greet', arguments: { who: 'root' } }), DENIED);
  await assert.rejects(mcp.getPrompt({ name: 'odd name' }), DENIED);
});

test("a rule for all of a provider's tools holds for its resources and prompts, and one for some does not", async (t) => {
  const { mcp, uris, read, host } = await ruled(t, []);
  for (const names of [{}, { provider: 'lib' }, { tool: '*' }, { tool: 'lib/*' }, { tool: 'lib__*' }]) {
    coreOf(host, 'test').setTerms({
      rules: [
        { tool: '*read*', decision: 'allow' },
        { ...names, decision: 'deny' },
      ],
    });
    assert.deepEqual([await uris(), (await mcp.listPrompts()).prompts], [[], []]);
    await assert.rejects(read(A), DENIED);
    await assert.rejects(mcp.getPrompt({ name: 'lib__greet' }), DENIED);
  }
  coreOf(host, 'test').setTerms({
    rules: [{ resource: 'file:///docs/*', decision: 'allow' }, { decision: 'deny' }],
  });
  assert.deepEqual([await uris(), await read(A), (await mcp.listTools()).tools], [[A], `lib: ${A}`, []]);
  await assert.rejects(read('file:///docs/..%2fetc/key'), DENIED);
});

test('a yes for always covers one resource, and nobody is asked about a completion', async (t) => {
  const asked = [];
  const onPermission = ({ args }) => asked.push(args.uri) && { decision: 'allow', scope: 'always' };
  const { mcp, read } = await ruled(t, [{ provider: 'lib', decision: 'ask' }], { onPermission });
  for (const uri of [A, A, KEY]) await read(uri);
  const { completion } = await mcp.complete({ ref: ANY, argument: { name: 'path', value: '' } });
  assert.deepEqual([asked, completion.values], [[A, KEY], []]);
});

test('a 2026 client is asked for consent to a read, and is not subscribed to what is denied', async (t) => {
  const onElicit = ({ message }) => ({ action: 'accept', content: { allow: message.includes(A) } });
  const rules = [
    { resource: KEY, decision: 'deny' },
    { resource: '*/a', when: "tool == 'resource:read'", decision: 'ask' },
  ];
  const { mcp, read, host } = await ruled(t, rules, {}, { era: '2026', onElicit });
  assert.deepEqual([await read(A), host.audit()[0].by], [`lib: ${A}`, 'connector']);
  const { honoredFilter } = await mcp.listen({ resourceSubscriptions: [KEY, A] });
  assert.deepEqual(honoredFilter, { resourceSubscriptions: [A] });
});

test('a policy decides for resources too', async (t) => {
  const { read } = await ruled(t, undefined, { policy: ({ tool }) => (tool === 'make' ? 'allow' : 'deny') });
  await assert.rejects(read(A), DENIED);
});

test('a URI is not sent to a server where it is denied', async (t) => {
  const { client, libraries } = await shelf(
    t,
    { a: {}, b: {} },
    { rules: [{ provider: 'a', decision: 'deny' }] },
  );
  const { mcp, read, uris } = await client({ over: 'stdio' });
  assert.deepEqual(
    [await uris(), await read(A), await read('hidden://b')],
    [[A, KEY], `b: ${A}`, 'b: hidden://b'],
  );
  assert.deepEqual([libraries.a.sent('resources/read'), mcp.getInstructions()], [[], 'Read b first.']);
});

test("a client that is offered only some of a server's tools gets none of its resources or prompts", async (t) => {
  const sight = { sees: ({ name }) => name === 'make', onChange: () => () => {} };
  const { mcp, read, uris, call } = await ruled(t, undefined, { gateway: { sight } });
  assert.deepEqual([await uris(), (await mcp.listPrompts()).prompts], [[], []]);
  for (const uri of [A, `capbroker://lib/${A}`]) await assert.rejects(read(uri), /not found/);
  await assert.rejects(mcp.getPrompt({ name: 'lib__greet' }), /not found/);
  await call('lib__make', { uri: 'ui://app' });
  assert.equal(await read('ui://app'), 'lib: ui://app');
});

test('a tool is listed unless the rules deny it to this caller whatever its arguments', async (t) => {
  const rules = [
    { tool: 'never', decision: 'deny' },
    { tool: 'sometimes', when: 'has(args.force)', decision: 'deny' },
    { tool: 'rarely', when: 'has(args.safe)', decision: 'ask' },
    { tool: 'ops', when: "args.n < 5 && 'ops' in caller.roles", decision: 'allow' },
    { tool: 'sometimes', decision: 'allow' },
    { decision: 'deny' },
  ];
  const authenticate = ({ token }) => ({ id: token, roles: ['call', token] });
  const { host, client } = await shelf(t, {}, { rules, gateway: { authenticate } });
  await connectProvider({
    host,
    name: 'p',
    tools: ['never', 'sometimes', 'rarely', 'ops'].map((name) => ({ name, run() {} })),
  });
  const [dev, ops] = [await client({ token: 'dev' }), await client({ token: 'ops' })];
  const names = async ({ mcp }) => (await mcp.listTools()).tools.map(({ name }) => name);
  assert.deepEqual(
    [await names(dev), await names(ops)],
    [
      ['p__sometimes', 'p__rarely'],
      ['p__sometimes', 'p__rarely', 'p__ops'],
    ],
  );
  assert.deepEqual([(await dev.call('p__never', {})).isError, host.audit()[0].decision], [true, 'deny']);
});

test('a rule names one kind of thing', () => {
  for (const names of [
    { tool: 'a', resource: 'b' },
    { tool: 'a', prompt: 'b' },
    { resource: 'a', prompt: 'b' },
  ])
    assert.throws(() => createHost({ rules: [{ ...names, decision: 'deny' }] }), /only one of/);
});

test('a read that waits for a person reports progress', async (t) => {
  const [clock, asked, answer, beat] = [new ManualClock(), deferred(), deferred(), deferred()];
  const onPermission = () => {
    asked.resolve();
    return answer.promise;
  };
  const scheduleTimeout = (callback, ms, info) =>
    (info.purpose === 'heartbeat' && ms === 2_000 ? clock : systemClock).scheduleTimeout(callback, ms, info);
  const { mcp } = await ruled(t, [{ decision: 'ask' }], { onPermission, scheduleTimeout });
  const reading = mcp.readResource({ uri: A }, { onprogress: beat.resolve });
  await asked.promise;
  clock.fire('heartbeat');
  assert.match((await beat.promise).message, /Waiting for a person/);
  answer.resolve({ decision: 'allow' });
  await reading;
  assert.deepEqual(clock.pending('heartbeat'), []);
});
