import assert from 'node:assert/strict';
import { PassThrough, Readable, Writable } from 'node:stream';
import { test } from 'node:test';
import { client, DEFAULT_MAX_MESSAGE_BYTES, ndJsonStream } from '@agentclientprotocol/sdk';
import { serveAcp } from 'capbroker/acp';
import { sessionRig } from '../sessions/rig.js';

const OVER = /holds more than 20000 values/;
const ZEROS = Array(20_001).fill(0);

async function agentFor(t) {
  const { url, token } = await sessionRig(t);
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = serveAcp({ url, token, input, output });
  t.after(() => served.close());
  return { input, output, served };
}

test('a request or a reply with too many values is refused, and the session goes on', async (t) => {
  const { input, output } = await agentFor(t);
  const { agent } = client({ name: 'editor' })
    .onRequest('elicitation/create', () => ({ action: 'decline', _meta: { list: ZEROS } }))
    .connect(ndJsonStream(Writable.toWeb(input), Readable.toWeb(output)));
  await agent.request('initialize', {
    protocolVersion: 1,
    clientCapabilities: { elicitation: { form: {} } },
  });
  const { sessionId } = await agent.request('session/new', { cwd: process.cwd(), mcpServers: [] });
  await assert.rejects(agent.request('session/prompt', { sessionId, prompt: ZEROS }), {
    message: OVER,
    data: { code: 'limit_exceeded' },
  });
  await assert.rejects(
    agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: '/ask' }] }),
    OVER,
  );
  await agent.request('session/close', { sessionId, _meta: { text: '[0],'.repeat(500_000) } });
});

test('a line that never ends stops the agent', async (t) => {
  const { input, served } = await agentFor(t);
  input.write(Buffer.alloc(DEFAULT_MAX_MESSAGE_BYTES + 3, '['));
  await served.closed;
});
