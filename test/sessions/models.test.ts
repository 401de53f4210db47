import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as compatible3 from '@ai-sdk/openai-compatible';
import * as ai7 from 'ai';
import * as ai6 from 'ai-6';
import { toolResult } from 'capbroker';
import * as ours from 'capbroker/session/ai';
import * as compatible2 from 'openai-compatible-2';
import { scratchFile } from '../command.js';
import { installedWith, urlIn } from '../installed.js';
import { nextEvent } from '../rig.js';
import { modelServer } from './model-server.js';
import { accept, eventOf, eventsUntil, sessionRig, typesOf } from './rig.js';

const withSix = installedWith({ ai: 'ai-6', '@ai-sdk/openai-compatible': '@ai-sdk/openai-compatible' });
const oursOnSix = await import(urlIn(withSix, 'session/src/ai/index.js'));
const picture = {
  name: 'picture',
  run: () =>
    toolResult({ content: [{ type: 'image', data: Uint8Array.of(255, 216, 255), mimeType: 'image/jpeg' }] }),
};

for (const [
  major,
  { stepCountIs, streamText, wrapLanguageModel },
  { createOpenAICompatible },
  { aiTools, modelTurns },
  image,
] of [
  [6, ai6, compatible2, oursOnSix, { type: 'image-data', data: '/9j/' }],
  [7, ai7, compatible3, ours, { type: 'file', data: { type: 'data', data: '/9j/' } }],
]) {
  async function localModel(t, tool) {
    const { baseURL, requests } = await modelServer(t, tool);
    return { model: createOpenAICompatible({ name: 'local', baseURL })('m'), requests };
  }

  test(`ai ${major}: a model calls a tool, its form waits in the session, and the next turn remembers`, async (t) => {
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

  test(`ai ${major}: aiTools carries forms, progress and cancel through`, async (t) => {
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

  test(`ai ${major}: a model is given its system text, and a result's image then and later, with no warning`, async (t) => {
    const warnings = [];
    globalThis.AI_SDK_LOG_WARNINGS = (logged) => warnings.push(...logged.warnings);
    t.after(() => delete globalThis.AI_SDK_LOG_WARNINGS);
    const { model, requests } = await localModel(t, 'p__picture');
    const { client } = await sessionRig(t, {
      tools: [picture],
      runTurn: modelTurns({ model, system: 'Be brief.' }),
    });
    for (const text of ['show', 'fail'])
      await client.getTurn((await client.prompt(text)).turnId, { wait: true });
    for (const { messages } of [requests[1], requests[2]]) {
      assert.deepEqual(messages[0], { role: 'system', content: 'Be brief.' });
      assert.equal(messages[4].content[1].image_url.url, 'data:image/jpeg;base64,/9j/');
    }
    assert.deepEqual(warnings, []);
  });

  test(`ai ${major}: aiTools hands images to a provider package, and a note to one that would spell them out`, async (t) => {
    const { host } = await sessionRig(t, { tools: [picture] });
    /** What the provider package was given of the result, as a saved message would hold it, and what it sent. */
    const seen = async (options) => {
      const local = await localModel(t, 'p__picture');
      let prompt = '';
      const transformParams = async ({ params }) => {
        prompt = JSON.stringify(params.prompt);
        return params;
      };
      const model = wrapLanguageModel({ model: local.model, middleware: { transformParams } });
      await streamText({ model, prompt: 'go', stopWhen: stepCountIs(2), tools: aiTools(host, options) }).text;
      return [JSON.parse(prompt)[2].content[0].output.value, local.requests[1].messages[2].content];
    };
    const note = { type: 'text', text: '[image/jpeg, 3 bytes]' };
    assert.deepEqual(await seen(), [[note, { ...image, mediaType: 'image/jpeg' }], JSON.stringify([note])]);
    assert.deepEqual(await seen({ images: false }), [note.text, note.text]);
    assert.match((await seen({ maxTextChars: 8 }))[1], /13 of 21 characters are left out/);
  });
}

test('aiTools gives a note for bytes that are not the image they claim to be', async (t) => {
  const content = [{ type: 'image', data: Buffer.from('hello'), mimeType: 'image/png' }];
  const { host } = await sessionRig(t, { tools: [{ name: 'bad', run: () => toolResult({ content }) }] });
  const { baseURL, requests } = await modelServer(t, 'p__bad');
  const settings = { name: 'local', baseURL, supportsMultiPartToolContent: true };
  const model = compatible3.createOpenAICompatible(settings)('m');
  await ai7.streamText({ model, prompt: 'go', stopWhen: ai7.stepCountIs(2), tools: ours.aiTools(host) }).text;
  assert.match(requests[1].messages[2].content, /not shown.*not an image/);
});

test('aiTools sends an image to an endpoint that takes them in tool results', async (t) => {
  const { host } = await sessionRig(t, { tools: [picture] });
  const { baseURL, requests } = await modelServer(t, 'p__picture');
  const settings = { name: 'local', baseURL, supportsMultiPartToolContent: true };
  const model = compatible3.createOpenAICompatible(settings)('m');
  await ai7.streamText({ model, prompt: 'go', stopWhen: ai7.stepCountIs(2), tools: ours.aiTools(host) }).text;
  assert.equal(requests[1].messages[2].content[1].image_url.url, 'data:image/jpeg;base64,/9j/');
});

test('the command refuses at once a provider package that is too new for ai, and names both', () => {
  const config = scratchFile({ model: { baseURL: 'http://127.0.0.1:1/v1', models: ['m'] } });
  const main = fileURLToPath(urlIn(withSix, 'cli/src/main.js'));
  const { status, stderr } = spawnSync(
    process.execPath,
    [main, 'serve', '--store', ':memory:', '--port', '0', '--config', config],
    { encoding: 'utf8', timeout: 30_000 },
  );
  assert.equal(status, 1);
  assert.match(stderr, /openai-compatible 3\.\d+.* v4, and ai 6 needs v2 or v3.*npm install/);
});
