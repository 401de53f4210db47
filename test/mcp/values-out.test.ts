import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { connectProvider } from 'capbroker';
import { serveMcp, serveMcpStdio } from 'capbroker/mcp';
import { aborted, deferred } from '../rig.js';
import { allText, clientOver, ERAS, hostFor } from './rig.js';

const OVER = /holds more than limits\.maxValues \(1000000\)/;
const EMPTIES = Array(250_001).fill({});

async function hostWith(t, tools = {}, limits = { maxValues: 1_000_000 }) {
  const { host } = hostFor(t, { limits });
  await connectProvider({
    host,
    name: 'p',
    tools: Object.entries(tools).map(([name, run]) => ({ name, run })),
  });
  return host;
}

const WAYS = {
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

for (const [way, open] of Object.entries(WAYS)) {
  for (const era of Object.keys(ERAS)) {
    test(`${era} over ${way}: a request with too many values is refused, and the next is served`, async (t) => {
      const client = await clientOver(t, await open(await hostWith(t, { hi: () => 'hello' })), { era });
      await assert.rejects(client.callTool({ name: 'hi', arguments: { list: EMPTIES } }), OVER);
      assert.equal(allText(await client.callTool({ name: 'hi', arguments: {} })), 'hello');
    });
  }

  test(`${way}: an answer with too many values ends the call that asked`, async (t) => {
    const host = await hostWith(t, { ask: (_args, { ask }) => ask({ message: 'Sure?' }) });
    const onElicit = () => ({ action: 'decline', _meta: { list: EMPTIES } });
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
