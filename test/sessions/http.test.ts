import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { routes } from '#contract';
import { outcomeOf, sessionRig } from './rig.js';

test('the token, Origin and Host are each checked', async (t) => {
  const { url, token } = await sessionRig(t, { allowedOrigins: ['https://app.example'] });
  const statusWith = async (headers, path = '/api/tools') => {
    const [response] = await once(
      get(url + path, { headers: { authorization: `Bearer ${token}`, ...headers } }),
      'response',
    );
    return response.resume().statusCode;
  };
  assert.equal(await statusWith({}), 200);
  assert.equal(await statusWith({ origin: 'https://app.example' }), 200);
  assert.equal(await statusWith({ authorization: `Bearer ${token}x` }), 401);
  assert.equal(await statusWith({ authorization: '' }, `/api/tools?token=${token}`), 401);
  for (const origin of ['https://other.example', 'null']) assert.equal(await statusWith({ origin }), 403);
  assert.equal(await statusWith({ host: 'rebound.example', origin: 'http://rebound.example' }), 403);
});

test('bad requests get { error: { code, message } }, and the server carries on', async (t) => {
  const { request, client } = await sessionRig(t, { limits: { maxBodyBytes: 10_000 } });
  const cases = [
    ['/api/sessions', '{oops', 400, 'invalid_request'],
    ['/api/sessions', '[]', 400, 'invalid_request'],
    ['/api/sessions', { id: '..' }, 400, 'invalid_request'],
    ['/api/sessions', { mcpServers: { x: { command: 'true' } } }, 403, 'mcp_servers_disabled'],
    ['/api/sessions/s/calls', { args: {} }, 400, 'invalid_request'],
    [
      '/api/sessions/s/calls',
      `{"tool":"echo","args":{"a":${'['.repeat(3_000)}${']'.repeat(3_000)}}}`,
      400,
      'invalid_request',
    ],
    ['/api/sessions/s/prompt', { content: 'x'.repeat(10_001) }, 413, 'body_too_large'],
    ['/api/sessions/nope/prompt', { content: 'x' }, 404, 'unknown_session'],
    ['/api/permissions/nope', { decision: 'allow' }, 404, 'unknown_permission'],
    ['/api/nope', {}, 404, 'not_found'],
  ];
  for (const [path, body, status, code] of cases) {
    const reply = await request('POST', path, body);
    assert.deepEqual(
      [path, reply.status, reply.body.error.code, typeof reply.body.error.message],
      [path, status, code, 'string'],
    );
  }
  assert.equal((await outcomeOf(client, await client.call('echo'))).state, 'completed');
});

const head = ({ url, token }, line, more = '') =>
  `${line} HTTP/1.1\r\nHost: ${new URL(url).host}\r\nAuthorization: Bearer ${token}\r\n${more}\r\n`;
const dial = ({ url }) =>
  connect({ port: Number(new URL(url).port), host: '127.0.0.1', allowHalfOpen: true });

test('a client that sends all of a refused body before it reads still gets the refusal', async (t) => {
  const rig = await sessionRig(t, { limits: { maxBodyBytes: 1_000 } });
  const body = ' '.repeat(12_000_000);
  const sized = [`Content-Length: ${body.length}\r\n`, body];
  const chunked = ['Transfer-Encoding: chunked\r\n', `${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`];
  const cases = [
    [rig, 'Connection: close\r\n', sized, 413],
    [rig, '', sized, 413],
    [rig, '', chunked, 413],
    [{ ...rig, token: 'wrong' }, '', sized, 401],
  ];
  for (const [sender, connection, [framing, content], status] of cases) {
    const socket = dial(rig).pause();
    socket.end(head(sender, 'POST /api/sessions', connection + framing) + content);
    await once(socket, 'finish');
    assert.match(await text(socket), new RegExp(`^HTTP/1.1 ${status}`));
  }
});

test('a body of too many values, or of many faults, is refused in a line', async (t) => {
  const { request } = await sessionRig(t, { limits: { maxBodyValues: 500_000 } });
  const refusalOf = async (path, body) => (await request('POST', path, body)).body.error.message;
  const many = Array(130_000).fill({});
  assert.match(
    await refusalOf('/api/sessions/s/calls', { tool: 'echo', args: { many } }),
    /maxBodyValues \(500000\)/,
  );
  const env = { ...Array(10_000).fill(0) };
  assert.match(
    await refusalOf('/api/sessions', { mcpServers: { a: { command: 'a', env } } }),
    /at most 10000 settings/,
  );
});

test('requests that are pipelined on a socket which then closes leave no timer', async (t) => {
  const rig = await sessionRig(t);
  const { callId } = await rig.client.call('hang');
  const paths = ['changes', 'changes', 'sessions/s/events', `sessions/s/calls/${callId}?wait=60`];
  const socket = dial(rig);
  socket.write(paths.map((path) => head(rig, `GET /api/${path}`)).join(''));
  await once(socket, 'data');
  assert.equal(rig.clock.pending('heartbeat').length, 3);
  socket.destroy();
  await rig.server.close();
  assert.deepEqual(rig.clock.pending('heartbeat'), []);
});

test('every route of the contract is served', async (t) => {
  const { request } = await sessionRig(t);
  for (const { method, path } of Object.values(routes).filter((route) => route !== routes.streamChanges)) {
    const { body } = await request(method.toUpperCase(), `/api/${path.replaceAll(':', '')}`);
    assert.notEqual(body.error?.code, 'not_found', `${method} ${path}`);
  }
});

test('odd ids and bytes make the round trip', async (t) => {
  const { attach } = await sessionRig(t);
  const client = await attach({ id: "a/b?c#%20 é'; DROP TABLE sessions" });
  const args = { data: new Uint8Array([0, 255]) };
  const { result } = await outcomeOf(client, await client.call('echo', args, { callId: '../x' }));
  assert.deepEqual([...result.structuredContent.data], [0, 255]);
});

test('the OpenAPI document describes the routes from their schemas', async (t) => {
  const { body } = await (await sessionRig(t)).request('GET', '/api/openapi.json');
  assert.match(body.openapi, /^3\.1/);
  const { requestBody, responses } = body.paths['/api/sessions/{id}/calls'].post;
  assert.deepEqual(requestBody.content['application/json'].schema.required, ['tool']);
  assert.ok(responses[202]);
  assert.ok(body.paths['/api/sessions/{id}/events'].get.responses[200].content['text/event-stream']);
});
