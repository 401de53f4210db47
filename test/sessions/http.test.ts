import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get } from 'node:http';
import { test } from 'node:test';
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
