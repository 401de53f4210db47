import assert from 'node:assert/strict';
import { once } from 'node:events';
import { linkSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { connectProvider, createHost } from 'capbroker';
import { PROTOCOL_VERSION } from 'capbroker/protocol';
import { WebSocket, WebSocketServer } from 'ws';
import { IDLE, textOf } from '../rig.js';
import { scratch } from './bundle.js';
import { tool } from './fixtures/tools.js';
import { certificate, serve } from './servers.js';

function setUp(t) {
  const host = createHost();
  t.after(async () => {
    await host.close();
    assert.deepEqual(host.stats(), IDLE);
  });
  const connect = async ({ url, token }, options = {}) => {
    const tools = [tool('ping', () => 'pong')];
    const provider = await connectProvider({ url, token, name: 'p', tools, ...options });
    t.after(() => provider.close());
    return provider;
  };
  return { host, connect };
}

/** The HTTP status that a WebSocket request gets. */
function statusOf(url, headers = {}) {
  const socket = new WebSocket(url, 'capbroker.v1.json', { headers, handshakeTimeout: 5000 });
  return new Promise((resolve, reject) => {
    socket.on('open', () => resolve(101)).on('error', reject);
    socket.on('unexpected-response', (_request, response) => resolve(response.statusCode));
  }).finally(() => socket.terminate());
}

/** The host's answer to a hello. The socket stays open until the host closes. */
async function answerTo(url, hello) {
  const socket = new WebSocket(url, 'capbroker.v1.json');
  await once(socket, 'open');
  socket.send(
    JSON.stringify({ kind: 'link.hello', version: PROTOCOL_VERSION, features: ['resume'], ...hello }),
  );
  return JSON.parse((await once(socket, 'message'))[0]);
}

test('a local socket is owner-only, needs the token, and is removed on close', async (t) => {
  const { host, connect } = setUp(t);
  const socketPath = join(scratch, 'own.sock');
  const listening = await host.listen({ socketPath });
  assert.equal(statSync(socketPath).mode & 0o777, 0o600);
  await assert.rejects(connect(listening, { token: 'wrong' }), { code: 'unauthorized' });
  await listening.close();
  assert.ok(!readdirSync(scratch).includes('own.sock'));
});

test('a stale socket file is replaced', async (t) => {
  const { host, connect } = setUp(t);
  const [first, socketPath] = [join(scratch, 'first.sock'), join(scratch, 'stale.sock')];
  const listening = await host.listen({ socketPath: first });
  linkSync(first, socketPath);
  await listening.close();
  assert.ok(statSync(socketPath).isSocket());
  await connect(await host.listen({ socketPath }));
  assert.equal(textOf(await host.call('ping')), 'pong');
});

test('a live socket is not replaced', async (t) => {
  const { host, connect } = setUp(t);
  const socketPath = join(scratch, 'live.sock');
  const listening = await host.listen({ socketPath });
  await assert.rejects(setUp(t).host.listen({ socketPath }), {
    code: 'cannot_listen',
    message: /another process/,
  });
  await connect(listening);
  assert.equal(textOf(await host.call('ping')), 'pong');
});

test('a regular file is not replaced, and a path too long to bind is refused', async (t) => {
  const { host } = setUp(t);
  const socketPath = join(scratch, 'notes.txt');
  writeFileSync(socketPath, 'mine');
  await assert.rejects(host.listen({ socketPath }), {
    code: 'cannot_listen',
    message: /other than a socket/,
  });
  assert.equal(readFileSync(socketPath, 'utf8'), 'mine');
  await assert.rejects(host.listen({ socketPath: join(scratch, 'x'.repeat(110)) }), /over 103 bytes/);
});

test('an undefined socketPath or server counts as left out', async (t) => {
  const { url } = await setUp(t).host.listen({ socketPath: undefined, server: undefined });
  assert.match(url, /^ws:\/\/127\.0\.0\.1:/);
});

test("the app's routes and upgrade listeners work while a host is attached, and after", async (t) => {
  const { host, connect } = setUp(t);
  const server = http.createServer((_request, response) => response.end('home'));
  const chat = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request, socket, head) => {
    if (request.url === '/chat') chat.handleUpgrade(request, socket, head, () => {});
  });
  const address = await serve(t, server);
  const app = async () => [
    await (await fetch(`http://${address}`)).text(),
    await statusOf(`ws://${address}/chat`),
  ];
  await connect(await host.listen({ server }));
  assert.deepEqual(await app(), ['home', 101]);
  await host.close();
  assert.deepEqual(await app(), ['home', 101]);
  assert.equal(server.listenerCount('upgrade'), 1);
});

for (const [scheme, module] of Object.entries({ http, https })) {
  test(`a request that merely offers an upgrade still reaches the app's ${scheme} route`, async (t) => {
    const tls = scheme === 'https' ? await certificate() : {};
    const server = module.createServer(tls, async (request, response) =>
      response.end(`got ${await text(request)}`),
    );
    const address = await serve(t, server);
    await setUp(t).host.listen({ server });
    const headers = { connection: 'Upgrade', upgrade: 'h2c' };
    const request = module.request(`${scheme}://${address}/orders`, {
      method: 'POST',
      headers,
      ca: tls.cert,
    });
    const [response] = await once(request.end('an order'), 'response');
    assert.equal(await text(response), 'got an order');
  });
}

test('listeners share a server by path, and a path that none has is answered 404', async (t) => {
  const { host } = setUp(t);
  const server = http.createServer();
  const address = await serve(t, server);
  const statuses = () => Promise.all(['a', 'b', 'c'].map((path) => statusOf(`ws://${address}/${path}`)));
  const first = await host.listen({ server, path: '/a' });
  await host.listen({ server, path: '/b' });
  assert.deepEqual(await statuses(), [101, 101, 404]);
  await first.close();
  assert.deepEqual(await statuses(), [404, 101, 404]);
});

test('a path of a server takes one listener', async (t) => {
  const { host } = setUp(t);
  const server = http.createServer();
  await serve(t, server);
  await host.listen({ server });
  await assert.rejects(host.listen({ server }), { code: 'cannot_listen', message: /\/capbroker/ });
});

test('only an allowed Origin and Host get in', async (t) => {
  const { url } = await setUp(t).host.listen({
    allowedOrigins: ['https://app.example'],
    allowedHosts: ['box.example'],
  });
  const requests = [
    { origin: 'https://app.example' },
    { host: 'box.example:80' },
    { origin: 'https://app.example.test' },
    { origin: 'null' },
    { host: 'rebound.example' },
  ];
  assert.deepEqual(
    await Promise.all(requests.map((headers) => statusOf(url, headers))),
    [101, 101, 403, 403, 403],
  );
});

test('an allow-list given as a string is refused, since it would match its own substrings', async (t) => {
  const { host } = setUp(t);
  await assert.rejects(
    host.listen({ allowedOrigins: 'https://app.example' }),
    /allowedOrigins must be a list/,
  );
  await assert.rejects(host.listen({ allowedHosts: 'box.example' }), /allowedHosts must be a list/);
});

async function withTokens(t, authenticate = ({ token }) => ['token-a', 'token-b'].includes(token)) {
  const server = http.createServer();
  await serve(t, server);
  const parts = setUp(t);
  return { ...parts, listening: await parts.host.listen({ server, authenticate }) };
}

test("authenticate replaces the listener's token, and can name the provider", async (t) => {
  const { host, connect, listening } = await withTokens(
    t,
    async ({ token }) => token === 'token-a' && { name: 'alpha' },
  );
  await assert.rejects(connect(listening), { code: 'unauthorized' });
  assert.equal((await connect(listening, { token: 'token-a' })).name, 'alpha');
  assert.equal(textOf(await host.call('alpha/ping')), 'pong');
});

test("one provider cannot take another's name, though its own instances share it", async (t) => {
  const { host, connect, listening } = await withTokens(t);
  await connect(listening, { token: 'token-a' });
  await assert.rejects(connect(listening, { token: 'token-b' }), { code: 'name_taken' });
  await connect(listening, { token: 'token-a' });
  assert.equal(host.providers().length, 2);
});

test("one provider cannot resume another's link", async (t) => {
  const { url } = (await withTokens(t)).listening;
  const { linkId } = await answerTo(url, { name: 'a', token: 'token-a' });
  const resume = { linkId, received: 0, attempt: 1 };
  assert.equal((await answerTo(url, { name: 'a', token: 'token-b', resume })).code, 'name_taken');
  const fresh = await answerTo(url, { name: 'b', token: 'token-b', resume });
  assert.deepEqual([fresh.kind, fresh.resumed, fresh.linkId === linkId], ['link.welcome', undefined, false]);
  assert.deepEqual((await answerTo(url, { name: 'a', token: 'token-a', resume })).resumed, { received: 0 });
});

test('wss refuses a certificate that the provider does not trust', async (t) => {
  const { host, connect } = setUp(t);
  const server = https.createServer(await certificate());
  await serve(t, server);
  const listening = await host.listen({ server });
  assert.match(listening.url, /^wss:/);
  await assert.rejects(connect(listening), { code: 'unreachable', message: /self.signed certificate/ });
});

test('host.accept says what it needs when given something else', (t) => {
  const { host } = setUp(t);
  for (const source of [null, undefined, {}, 8080])
    assert.throws(() => host.accept(source), /not a MessagePort/);
});
