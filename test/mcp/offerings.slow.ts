import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LOG_LEVEL_META_KEY } from '@modelcontextprotocol/client';
import { serveMcp } from 'capbroker/mcp';
import { documentsOf, PROMPTS } from './library.mjs';
import { shelf } from './library-rig.js';

const A = 'file:///docs/a';
const is =
  (name) =>
  ({ method }) =>
    method === name;

for (const era of ['2025', '2026'])
  for (const clientEra of ['2025', '2026'])
    test(`a ${clientEra} client gets all that a ${era} server offers`, async (t) => {
      const { client, libraries } = await shelf(t, { lib: { era } });
      const over = era === clientEra ? 'http' : 'stdio';
      const { mcp, call, told, watch } = await client({ era: clientEra, over });
      assert.equal(mcp.getInstructions(), 'Read lib first.');
      assert.deepEqual((await mcp.listResources()).resources, documentsOf('file'));
      assert.equal((await mcp.listResourceTemplates()).resourceTemplates[0].uriTemplate, 'file:///{+path}');
      const read = await mcp.readResource({ uri: A, _meta: { traceparent: '00-1' } });
      assert.deepEqual([read.contents, read._meta.traceparent], [[{ uri: A, text: `lib: ${A}` }], '00-1']);
      await assert.rejects(mcp.readResource({ uri: 'file:///broken' }), { code: -32050, data: { disk: 2 } });

      const [greet, odd] = (await mcp.listPrompts()).prompts;
      assert.deepEqual(greet, { ...PROMPTS[0], name: 'lib__greet' });
      const got = async (name) =>
        (await mcp.getPrompt({ name, arguments: { who: 'you' } })).messages[0].content.text;
      assert.deepEqual(
        [await got('lib__greet'), await got('greet'), await got(odd.name)],
        ['lib: greet you', 'lib: greet you', 'lib: odd name you'],
      );
      const completed = await mcp.complete({
        ref: { type: 'ref/prompt', name: 'lib__greet' },
        argument: { name: 'who', value: '' },
      });
      assert.deepEqual(completed.completion.values, ['greet']);

      if (clientEra === '2025') await mcp.setLoggingLevel('error');
      await call(
        'lib__log',
        { data: 'x' },
        clientEra === '2026' ? { [LOG_LEVEL_META_KEY]: 'error' } : undefined,
      );
      assert.deepEqual(
        (await told('message')).map(({ params }) => params),
        [{ level: 'error', data: 'x', logger: 'lib' }],
      );

      const stop = await watch(A);
      await call('lib__touch', { uri: A });
      assert.equal((await told('resources/updated'))[0].params.uri, A);
      await stop();
      await libraries.lib.heard.until(is('resources/unsubscribe'));
    });

test('a server with no tools joins late, is told of, and is read', async (t) => {
  const { client, join, libraries } = await shelf(t, {});
  const { mcp, told, uris, read } = await client({ over: 'stdio' });
  assert.deepEqual([await uris(), mcp.getServerCapabilities().resources.subscribe], [[], true]);
  await join('lib', { hasTools: false });
  await Promise.all([told('resources/list_changed'), told('prompts/list_changed')]);
  assert.equal(await read(A), `lib: ${A}`);
  await libraries.lib.joined.close();
  await told('resources/list_changed', 2);
  assert.deepEqual(await uris(), []);
});

test('what a session makes, and what is logged for it, is its own', async (t) => {
  const { client } = await shelf(t, { lib: {} });
  const [one, other] = [await client({ over: 'stdio' }), await client({ over: 'stdio' })];
  await other.watch(A);
  await one.watch(A);
  await one.call('lib__make', { uri: 'memo://1' });
  await one.call('lib__log', { data: 'mine' });
  await one.call('lib__touch', { uri: A });
  await Promise.all([
    one.told('resources/list_changed'),
    one.told('message', 2),
    one.told('resources/updated'),
  ]);
  assert.equal(await one.read('memo://1'), 'lib: memo://1');
  assert.deepEqual([(await one.uris()).length, (await other.uris()).length], [3, 2]);
  await assert.rejects(other.read('memo://1'), /no such resource/);
  assert.deepEqual(other.notices, []);
});

test('listing takes no process, and pushes out no other session', async (t) => {
  const { client, libraries, host } = await shelf(
    t,
    { lib: { connect: { maxConnections: 2 } } },
    { rules: [] },
  );
  const lister = await client({ over: 'stdio' });
  await lister.uris();
  for (const sessionId of ['a', 'b']) await host.call('make', { uri: `memo://${sessionId}` }, { sessionId });
  assert.deepEqual(
    [(await lister.uris()).length, libraries.lib.sessions.size, host.audit().length],
    [2, 2, 2],
  );
});

test('a URI finds its server by list, by link, by template, or by asking each', async (t) => {
  const { client, libraries } = await shelf(t, { a: { scheme: 'a' }, b: { scheme: 'b' } });
  const { mcp, read, call } = await client({ over: 'stdio' });
  assert.match(mcp.getInstructions(), /a__ here.\s+Read a first.\s+# b.*Read b first/s);
  await call('b__make', { uri: 'a:///linked', isListed: false });
  for (const uri of ['b:///docs/a', 'b:///by/template', 'a:///linked'])
    assert.equal(await read(uri), `b: ${uri}`);
  assert.deepEqual(libraries.a.sent('resources/read'), []);
  assert.equal(await read('hidden://b'), 'b: hidden://b');
  await assert.rejects(read('hidden://c'), /a has no such resource/);
});

test('a URI that two servers list is named for each, and is never guessed', async (t) => {
  const { client } = await shelf(t, { a: {}, b: {} });
  const { mcp, read, uris, call, watch, told } = await client({ over: 'stdio' });
  const [ofA, , ofB] = await uris();
  assert.deepEqual([ofA, await read(ofA)], [`capbroker://a/${A}`, `a: ${A}`]);
  assert.deepEqual((await mcp.readResource({ uri: ofB })).contents, [{ uri: ofB, text: `b: ${A}` }]);
  for (const uri of [A, 'file:///by/template'])
    await assert.rejects(read(uri), /Ask for capbroker:\/\/a\/.* or capbroker:\/\/b\//);
  await assert.rejects(mcp.getPrompt({ name: 'greet' }), /a__greet or b__greet/);
  await call('b__make', { uri: A, isListed: false });
  assert.equal(await read(A), `b: ${A}`);
  await watch(ofB);
  await call('b__touch', { uri: A });
  assert.equal((await told('resources/updated'))[0].params.uri, ofB);
});

test('a missing resource keeps the code of 2025, and an odd entry costs only itself', async (t) => {
  const rewrite = (sent) =>
    sent
      .replace(/"code":-32602,"message":"lib has[^"]*"/, '$&,"data":{"uri":"x://y"}')
      .replace('-32602', '-32002')
      .replace('"name":"key"', '"name":7')
      .replace('"title":"A"', '"title":null');
  const { client } = await shelf(t, { lib: { rewrite } });
  const { transport, read, uris } = await client({ over: 'stdio' });
  const [{ onmessage }, codes] = [transport, []];
  transport.onmessage = (message) => {
    if (message.error) codes.push(message.error.code);
    onmessage(message);
  };
  await assert.rejects(read('x://y'));
  assert.deepEqual([codes, await uris()], [[-32002], [A]]);
});

for (const era of ['2025', '2026'])
  test(`a read's question reaches a ${era} client, and is declined for one that cannot be asked`, async (t) => {
    const { client } = await shelf(t, { lib: { era: '2026' } });
    const onElicit = () => ({ action: 'accept', content: { who: 'me' } });
    assert.equal(await (await client({ era, over: 'stdio', onElicit })).read('file:///ask'), '{"who":"me"}');
    assert.equal(await (await client({ era, over: 'stdio' })).read('file:///ask'), 'null');
  });

test('a cancelled read is cancelled at its server', async (t) => {
  const { client, libraries } = await shelf(t, { lib: {} });
  const { mcp } = await client({ over: 'stdio' });
  const stop = new AbortController();
  const reading = mcp.readResource({ uri: 'file:///hang' }, { signal: stop.signal });
  await libraries.lib.heard.until(is('resources/read'));
  stop.abort();
  await assert.rejects(reading);
  await libraries.lib.heard.until(is('cancelled'));
});

test('a subscription that sessions share ends with the last client that has it', async (t) => {
  const { client, libraries } = await shelf(t, { lib: { connect: { maxConnections: 1 } } });
  const [one, other] = [await client(), await client()];
  await one.watch(A);
  await other.watch(A);
  await one.transport.terminateSession();
  await other.call('lib__touch', { uri: A });
  await other.told('resources/updated');
  assert.deepEqual(libraries.lib.sent('resources/unsubscribe'), []);
  await other.transport.terminateSession();
  await libraries.lib.heard.until(is('resources/unsubscribe'));
});

test("a 2026 client over HTTP hears no update of another person's process", async (t) => {
  const authenticate = ({ token }) => ({ id: token, roles: ['call'] });
  const { client } = await shelf(t, { lib: {} }, { gateway: { authenticate } });
  const [one, other] = [
    await client({ era: '2026', token: 'one' }),
    await client({ era: '2026', token: 'other' }),
  ];
  await one.watch(A);
  await other.watch(A);
  await one.call('lib__touch', { uri: A });
  await one.told('resources/updated');
  await other.uris();
  assert.deepEqual(other.notices, []);
});

test('a 2025 client that sends no session id can read, and is told why it cannot subscribe', async (t) => {
  const { host } = await shelf(t, { lib: {} });
  const { url, token } = await serveMcp({ host });
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const post = async (method) =>
    (
      await fetch(url, {
        method: 'POST',
        headers,
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { uri: A } }),
      })
    ).text();
  assert.match(await post('resources/read'), /lib: file/);
  assert.match(await post('resources/subscribe'), /Updates need a session/);
});
