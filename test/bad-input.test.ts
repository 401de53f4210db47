import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { test } from 'node:test';
import { connectProvider } from 'capbroker';
import { ManualClock } from 'capbroker/testkit';
import { WebSocket } from 'ws';
import { rig, textOf } from './rig.js';

const JSON_V1 = 'capbroker.v1.json';
const hello = (token, more = {}) => ({ kind: 'link.hello', version: 1, name: 'raw', token, ...more });

/** A host with one good provider, and everything it logs. */
async function start(t, options = {}) {
  const lines = [];
  const record = (line) => lines.push(line);
  const logger = { debug: record, info: record, warn: record, error: record };
  const parts = await rig(t, { tools: [{ name: 'ping', run: () => 'pong' }], logger, ...options });
  const carriesOn = async () => assert.equal(textOf(await parts.host.call('ping')), 'pong');
  return { ...parts, carriesOn, log: () => lines.join('\n') };
}

async function open(url, protocol = JSON_V1) {
  const socket = new WebSocket(url, protocol);
  const messages = on(socket, 'message');
  const closed = once(socket, 'close').then(([code, reason]) => `${code} ${reason}`);
  const frames = [];
  await once(socket, 'open');
  return {
    closed,
    send: (what) => socket.send(what.kind ? JSON.stringify(what) : what),
    async next(kind) {
      while (true) {
        const frame = frames.shift();
        if (frame?.kind === kind) return frame;
        if (!frame) frames.push(...[JSON.parse((await messages.next()).value[0])].flat());
      }
    },
  };
}

for (const [what, protocols, headers, status, reason] of [
  ['a foreign Origin', [JSON_V1], { origin: 'https://page.example' }, 403, /Origin/],
  ['the Origin of a sandboxed page', [JSON_V1], { origin: 'null' }, 403, /Origin/],
  ['a foreign Host', [JSON_V1], { host: '127.0.0.1.page.example' }, 403, /Host/],
  ['no subprotocol', [], {}, 400, /capbroker\.v1\.cbor/],
  ['an unknown subprotocol', ['capbroker.v2.json'], {}, 400, /capbroker\.v1\.cbor/],
]) {
  test(`an upgrade with ${what} is refused with a reason`, async (t) => {
    const { url, carriesOn } = await start(t);
    const [, response] = await once(new WebSocket(url, protocols, { headers }), 'unexpected-response');
    assert.equal(response.statusCode, status);
    assert.match((await response.toArray()).join(''), reason);
    await carriesOn();
  });
}

test('an Origin that was allowed is let in', async (t) => {
  const { host } = await start(t);
  const { url } = await host.listen({ allowedOrigins: ['https://app.example'] });
  const socket = new WebSocket(url, JSON_V1, { origin: 'https://app.example' });
  await once(socket, 'open');
  assert.equal(socket.protocol, JSON_V1);
});

for (const [what, message, reason] of [
  ['a wrong token', (token) => hello(`${token}x`), /^1008 unauthorized/],
  ['no token', () => hello(undefined), /^1008 unauthorized/],
  ['an unknown version', (token) => hello(token, { version: 2 }), /^1008 unsupported_version.*version 1/],
  ['a bad name', (token) => hello(token, { name: 'a/b' }), /^1008 protocol_violation.*name/],
  ['broken JSON', (token) => `{"token":${token}}`, /^1008 protocol_violation/],
  ['another kind of frame', () => ({ kind: 'client.capability.register' }), /^1008 .*link\.hello/],
]) {
  test(`a greeting with ${what} is closed with a reason, and the token is not logged`, async (t) => {
    const { url, token, carriesOn, log } = await start(t);
    const peer = await open(url);
    peer.send(message(token));
    assert.match(await peer.closed, reason);
    await carriesOn();
    assert.match(log(), /not let in/);
    assert.ok(!log().includes(token.slice(0, 8)));
  });
}

for (const greeted of [false, true]) {
  for (const [what, message, reason] of [
    ['garbage', Buffer.from([0xff, 0xfe, 0x00]), /^1008 protocol_violation/],
    ['an empty message', '', /^1008 protocol_violation/],
    ['an oversized message', ' '.repeat(70_000), /^1009 limit_exceeded.*maxMessageBytes \(65536\)/],
    ['an over-deep message', `${'['.repeat(5000)}${']'.repeat(5000)}`, /^1008 .*maxDepth/],
  ]) {
    test(`${what} ${greeted ? 'after' : 'before'} the handshake closes only that connection`, async (t) => {
      const { url, token, carriesOn } = await start(t, { limits: { maxMessageBytes: 65_536 } });
      const peer = await open(url);
      if (greeted) {
        peer.send(hello(token));
        await peer.next('link.welcome');
      }
      peer.send(message);
      assert.match(await peer.closed, reason);
      await carriesOn();
    });
  }
}

test('CBOR that is cut short, claims a vast length or nests too deep is closed with a reason', async (t) => {
  const { url, carriesOn } = await start(t);
  for (const hex of ['a1', '9b7fffffffffffffff', `${'81'.repeat(5000)}00`]) {
    const peer = await open(url, 'capbroker.v1.cbor');
    peer.send(Buffer.from(hex, 'hex'));
    assert.match(await peer.closed, /^1008 (protocol_violation|limit_exceeded): ./);
  }
  await carriesOn();
});

test('a silent socket is closed after handshakeMs', async (t) => {
  const clock = new ManualClock();
  const { url, carriesOn } = await start(t, { scheduleTimeout: clock.scheduleTimeout, now: clock.now });
  const peer = await open(url);
  clock.fire('handshake');
  assert.match(await peer.closed, /^1008 handshake_timeout.*handshakeMs/);
  await carriesOn();
});

test('a provider needs only a WebSocket and JSON', async (t) => {
  const { host, url, token } = await start(t);
  const peer = await open(url);
  const tools = [{ name: 'shout', inputSchema: { type: 'object' } }];
  peer.send(hello(token));
  peer.send({ kind: 'client.capability.register', registrationId: '1', offers: [{ offerId: 'o', tools }] });
  peer.send({ kind: 'client.capability.from_the_future' });
  await host.waitForTool('shout');
  const call = host.call('shout', { word: 'hi' });
  const { invocationId, args } = await peer.next('client.capability.call');
  peer.send({ kind: 'client.capability.accepted', invocationId });
  await peer.next('client.capability.admitted');
  const result = { content: [{ type: 'text', text: args.word.toUpperCase() }] };
  peer.send({ kind: 'client.capability.result', invocationId, result });
  assert.equal(textOf(await call), 'HI');
});

test('another credential cannot take a name, and the same one can share it', async (t) => {
  const { host, connect, carriesOn } = await start(t);
  const { url, token } = await host.listen();
  await assert.rejects(connect({ url, token }), { code: 'name_taken' });
  await connect();
  assert.equal(host.providers().length, 2);
  await carriesOn();
});

test('the SDK rejects a wrong token rather than trying again', async (t) => {
  const { url } = await start(t);
  await assert.rejects(connectProvider({ url, token: 'wrong', name: 'q' }), { code: 'unauthorized' });
});

test('what authenticate throws is logged without the token, and kept from the peer', async (t) => {
  const { host, log } = await start(t);
  const { url } = await host.listen({ authenticate: ({ token }) => assert.fail(`no row for ${token}`) });
  const peer = await open(url);
  peer.send(hello('hunter2'));
  assert.equal(await peer.closed, '1008 host_error: the host could not check the token');
  assert.match(log(), /no row for/);
  assert.doesNotMatch(log(), /hunter2/);
});
