import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { stepCountIs, streamText } from 'ai';
import { aiTools, modelTurns } from 'capbroker/session/ai';
import { nextEvent } from '../rig.js';
import { modelServer } from './model-server.js';
import { accept, eventOf, eventsUntil, sessionRig, typesOf } from './rig.js';

async function localModel(t, tool) {
  const { baseURL, requests } = await modelServer(t, tool);
  return { model: createOpenAICompatible({ name: 'local', baseURL })('m'), requests };
}

test('a model calls a tool, its form waits in the session, and the next turn remembers', async (t) => {
  const { model, requests } = await localModel(t, 'p__ask');
  const { client } = await sessionRig(t, { runTurn: modelTurns({ model }) });
  const { turnId } = await client.prompt('deploy');
  await client.answer((await eventOf(client, 'interaction_request')).interactionId, accept('prod'));
  assert.deepEqual(typesOf(await eventsUntil(client, 'turn_ended')).slice(0, 4), [
    'turn_started',
    'thought_chunk',
    'message_chunk',
    'call_started',
  ]);
  assert.equal((await client.getTurn(turnId)).text, `Looking. It said ${JSON.stringify(accept('prod'))}`);

  const failed = await client.getTurn((await client.prompt('fail')).turnId, { wait: true });
  assert.match(failed.error.message, /bad key/);
  assert.deepEqual(
    requests.at(-1).messages.map(({ role }) => role),
    ['user', 'assistant', 'tool', 'assistant', 'user'],
  );
});

test('aiTools carries forms, progress and cancel through', async (t) => {
  const { host } = await sessionRig(t);
  const options = { prompt: 'go', stopWhen: stepCountIs(2) };
  const tools = aiTools(host, { onInteraction: () => accept('there') });
  assert.match(
    await streamText({ ...options, model: (await localModel(t, 'p__ask')).model, tools }).text,
    /"there"/,
  );

  const stop = new AbortController();
  const ended = nextEvent(host, 'call_ended');
  const { model } = await localModel(t, 'p__hang');
  await streamText({
    ...options,
    model,
    abortSignal: stop.signal,
    tools: aiTools(host, { onProgress: () => stop.abort() }),
  }).consumeStream();
  assert.equal((await ended).error.reason, 'cancelled');
});
