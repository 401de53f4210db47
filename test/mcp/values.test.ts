import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { connectProvider } from 'capbroker';
import { connectMcp, serveMcp, serveMcpStdio } from 'capbroker/mcp';
import { Events } from '../../packages/mcp/src/inbound/reading/events.js';
import { aborted, deferred, failureOf } from '../rig.js';
import { bulkyChild, bulkyRemote, many } from './bulky.mjs';
import { allText, clientOver, hostFor } from './rig.js';

const limits = { maxValues: 1_000_000 };
const OVER = /holds more than limits\.maxValues \(1000000\)/;
const EMPTIES = [many(250_001, '{}')];
const HEAVY = Array(250_001).fill({});
const SERVERS = {
  stdio: () => bulkyChild(),
  'JSON replies': (t) => bulkyRemote(t, 'json'),
  'SSE replies': (t) => bulkyRemote(t, 'sse'),
  'SSE replies of 2026': (t) => bulkyRemote(t, 'sse', { modern: true, newline: '\r' }),
  'old SSE': (t) => bulkyRemote(t, 'old', { newline: '\n' }),
};

async function connected(t, target) {
  const rig = hostFor(t, { limits });
  await connectMcp(rig.host, { name: 'bulky', ...target });
  return rig;
}

for (const [way, targetOf] of Object.entries(SERVERS)) {
  test(`${way}: a message with too many values fails its own exchange, and no other`, async (t) => {
    const { host } = await connected(t, await targetOf(t));
    const held = host.call('hold');
    // Neither an inner id nor a bracket in a text may be taken for the message's own.
    const result = { content: [], structuredContent: { id: 0, text: '"}]\\', list: EMPTIES } };
    const { code, ran, message } = await failureOf(host.call('reply', { result }));
    assert.deepEqual({ code, ran }, { code: 'provider_failed', ran: 'yes' });
    assert.match(message, OVER);
    if (way !== 'JSON replies' && !way.endsWith('2026'))
      assert.match(allText(await host.call('ask', { properties: 1, padding: EMPTIES })), OVER);
    assert.equal(allText(await host.call('text', { bytes: 1_100_000 })).length, 1_100_002);
    await host.call('release');
    assert.equal(allText(await held), '"held"');
  });
}

test('a list of tools with too many values fails the start, and says why', async (t) => {
  const target = await bulkyRemote(t, 'json', { answers: { 'tools/list': { tools: EMPTIES } } });
  await assert.rejects(connected(t, target), { code: 'start_failed', message: OVER });
});

test('of a very long list of tools, the first are taken, and the limit is named', async (t) => {
  const answers = { 'tools/list': { tools: [many(200_000, '{"name":"t#"}')] } };
  const { host, lines } = hostFor(t, { limits: { maxToolsPerProvider: 10 } });
  await connectMcp(host, { name: 'bulky', ...(await bulkyRemote(t, 'json', { modern: true, answers })) });
  assert.equal(host.tools().length, 10);
  assert.match(lines.join('\n'), /its list is over limits\.maxToolsPerProvider \(10\)/);
});

test('a server that asks for too many fields is told the limit', async (t) => {
  const { host } = await connected(t, await bulkyRemote(t, 'sse'));
  assert.match(
    allText(await host.call('ask', { properties: 1_000 })),
    /a form of 1000 fields is over limits\.maxFormFields \(64\)/,
  );
});

test('events are the same wherever their stream is cut, and one may not outgrow its room', () => {
  const stream = Buffer.from('data: a\r\n: hi\rdata:b\n\n\nid: 7\ndata: c\r\n\r\ndata: d\n');
  for (let cut = 0; cut <= stream.length; cut++) {
    const events = new Events({ bytes: 10, complaint: 'too long' });
    const found = [stream.subarray(0, cut), stream.subarray(cut)].flatMap((chunk) => [...events.push(chunk)]);
    assert.deepEqual(
      found.filter(Boolean).map(({ id, data }) => [id, String(data)]),
      [
        [undefined, 'a\nb\n'],
        ['7', 'c\n'],
      ],
    );
    assert.throws(() => [...events.push(Buffer.from('data: e\n'.repeat(5)))], /too long/);
  }
});

async function hostWith(t, tools = {}, given = limits) {
  const { host } = hostFor(t, { limits: given });
  await connectProvider({
    host,
    name: 'p',
    tools: Object.entries(tools).map(([name, run]) => ({ name, run })),
  });
  return host;
}

const CLIENTS = {
  async HTTP(host) {
    const { url, token } = await serveMcp({ host });
    return new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    });
  },
  async stdio(host) {
    const [input, output] = [new PassThrough(), new PassThrough()];
    await serveMcpStdio({ host, input, output });
    return new StdioServerTransport(output, input);
  },
};

for (const [way, open] of Object.entries(CLIENTS)) {
  for (const era of way === 'HTTP' ? ['2025', '2026'] : ['2025']) {
    test(`${era} over ${way}: a request with too many values is refused, and the next is served`, async (t) => {
      const client = await clientOver(t, await open(await hostWith(t, { hi: () => 'hello' })), { era });
      await assert.rejects(client.callTool({ name: 'hi', arguments: { list: HEAVY } }), OVER);
      assert.equal(allText(await client.callTool({ name: 'hi', arguments: {} })), 'hello');
    });
  }

  test(`${way}: an answer with too many values ends the call that asked`, async (t) => {
    const host = await hostWith(t, { ask: (_args, { ask }) => ask({ message: 'Sure?' }) });
    const onElicit = () => ({ action: 'decline', _meta: { list: HEAVY } });
    const client = await clientOver(t, await open(host), { onElicit });
    assert.match(allText(await client.callTool({ name: 'ask', arguments: {} })), OVER);
  });
}

test('stdio: a line that never ends closes the connection, and leaves the input paused', async (t) => {
  const host = await hostWith(t, {}, { maxMessageBytes: 1024 * 1024 });
  const [input, output] = [new PassThrough(), new PassThrough()];
  const { closed } = await serveMcpStdio({ host, input, output });
  input.write(Buffer.alloc(5 * 1024 * 1024, 'x'));
  await closed;
  assert.ok(input.isPaused());
});

function post({ url, token }, body, headers = {}) {
  const all = {
    host: new URL(url).host,
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'content-length': body.length,
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `POST /mcp HTTP/1.1\r\n${lines.join('')}\r\n${body}`;
}

const socketTo = ({ url }) => connect(new URL(url).port, '127.0.0.1');

test('HTTP: a client that reads only once it has sent a large body still gets its refusal', async (t) => {
  const endpoint = await serveMcp({ host: await hostWith(t) });
  const body = ' '.repeat(16 * 1024 * 1024);
  for (const connection of ['close', 'keep-alive']) {
    for (const [status, token] of [
      [413, endpoint.token],
      [401, 'wrong'],
    ]) {
      const socket = socketTo(endpoint).pause();
      await new Promise((resolve, reject) =>
        socket
          .on('error', reject)
          .write(post({ ...endpoint, token }, body, { connection }), (error) =>
            error ? reject(error) : resolve(),
          ),
      );
      const [reply] = await once(socket.resume(), 'data');
      assert.match(String(reply), new RegExp(`^HTTP/1.1 ${status}`));
      socket.destroy();
    }
  }
});

test('HTTP: what is not JSON is a parse error', async (t) => {
  const { url, token } = await serveMcp({ host: await hostWith(t) });
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const response = await fetch(url, { method: 'POST', headers, body: '{' });
  assert.deepEqual([response.status, (await response.json()).error.code], [400, -32700]);
});

test('HTTP: pipelined calls end with their socket, and leave no timer', async (t) => {
  const [signals, allRunning] = [[], deferred()];
  const hang = (_args, { signal }) => {
    if (signals.push(signal) === 3) allRunning.resolve();
    return aborted(signal);
  };
  const endpoint = await serveMcp({ host: await hostWith(t, { hang }) });
  const [started, stopped] = ['setInterval', 'clearInterval'].map(
    (name) => t.mock.method(globalThis, name).mock,
  );
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': 'hang' };
  const socket = socketTo(endpoint);
  for (const id of [1, 2, 3]) {
    const message = { jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'hang', _meta } };
    socket.write(post(endpoint, JSON.stringify(message), headers));
  }
  await allRunning.promise;
  socket.destroy();
  await Promise.all(signals.map((signal) => signal.aborted || once(signal, 'abort')));
  const cleared = new Set(stopped.calls.map((call) => call.arguments[0]));
  assert.deepEqual(
    started.calls.map(({ result }) => cleared.has(result)),
    [true, true, true],
  );
});
