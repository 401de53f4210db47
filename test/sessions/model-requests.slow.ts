// What an endpoint receives, with each version of the AI SDK.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import * as compatible3 from '@ai-sdk/openai-compatible';
import { toolResult } from 'capbroker';
import * as ours from 'capbroker/session/ai';
import * as compatible2 from 'openai-compatible-2';
import { modelSchema } from '../../packages/cli/src/config/settings.js';
import { modelOptions } from '../../packages/cli/src/serve/model.js';
import { installedWith, urlIn } from '../installed.js';
import { calls, imagesIn, say, scriptedServer, think } from './model-script.js';
import { eventOf, scratchFolder, sessionRig } from './rig.js';

const oursOnSix = await import(urlIn(installedWith({ ai: 'ai-6' }), 'session/src/ai/index.js'));

const data = new Uint8Array(500_000).fill(7);
data.set(Buffer.from('89504e470d0a1a0a', 'hex'));
const base64 = Buffer.from(data).toString('base64');
const png = { type: 'image', data, mimeType: 'image/png' };
const giving = (name, ...content) => ({ name, run: () => toolResult({ content }) });
const tools = [
  giving('picture', png),
  giving('corrupt', { ...png, data: Buffer.from('hello') }),
  giving('album', ...Array.from({ length: 10 }, () => ({ ...png, data: data.subarray(0, 8) }))),
  giving(
    'media',
    { type: 'audio', data, mimeType: 'audio/wav' },
    { type: 'blob', data },
    { ...png, mimeType: 'image/tiff' },
    { type: 'resource', resource: { uri: 'file:///a.pdf', blob: data } },
    { type: 'resource', resource: { uri: 'file:///a.png', blob: data, mimeType: 'image/png' } },
  ),
  { name: 'nested', run: () => toolResult({ content: [], structuredContent: { file: data } }) },
  giving('long', { type: 'text', text: `start${'x'.repeat(1_000_000)}end` }),
  {
    name: 'sign_in',
    input: { type: 'object', properties: { password: { type: 'string', writeOnly: true } } },
    run: () => 'in',
  },
];

const textLength = ({ messages }) =>
  JSON.stringify(messages, (key, value) => (key === 'url' ? '' : value)).length;
const resultsIn = ({ messages }) => messages.filter(({ role }) => role === 'tool');

async function turnOf(client, content) {
  return client.getTurn((await client.prompt(content)).turnId, { wait: true });
}

for (const [major, { createOpenAICompatible }, { modelTurns }] of [
  [6, compatible2, oursOnSix],
  [7, compatible3, ours],
]) {
  async function modelRig(t, script, { isBlind, mostTools, badImage, settings, ...options } = {}) {
    const { baseURL, requests } = await scriptedServer(t, script, { isBlind, mostTools, badImage });
    const provider = createOpenAICompatible({ name: 'local', baseURL });
    const runTurn = modelTurns({ model: (name = 'm') => provider(name), ...settings });
    const rig = await sessionRig(t, { tools, runTurn, ...options });
    /** Runs a turn that must end well, and gives its last request. */
    const send = async (content, client = rig.client) => {
      const { stopReason, error } = await turnOf(client, content);
      assert.deepEqual([stopReason, error], ['end_turn', undefined]);
      return requests.at(-1);
    };
    return { ...rig, requests, send };
  }

  test(`ai ${major}: a result's image goes as an image, in its turn and the next, and then as a note`, async (t) => {
    const { send } = await modelRig(t, [[calls(['a', 'picture'], ['b', 'echo'])]]);
    const sent = [await send('show'), await send('again'), await send('more')];
    const url = `data:image/png;base64,${base64}`;
    assert.deepEqual(sent.map(imagesIn), [[url], [url], []]);
    for (const request of sent) assert.ok(textLength(request) < 1_500);
    assert.match(resultsIn(sent[2])[0].content, /500000 bytes.*not shown/s);
  });

  test(`ai ${major}: a model that sees no images gets notes, and its tool runs once`, async (t) => {
    for (const [settings, count] of [
      [{}, 3],
      [{ images: false }, 2],
    ]) {
      const script = [[calls(['a', 'picture'], ['b', 'echo'])]];
      const { send, requests, runs } = await modelRig(t, script, { isBlind: true, settings });
      assert.match(resultsIn(await send('show'))[0].content, /not shown/);
      assert.deepEqual([requests.length, runs], [count, ['echo']]);
    }
  });

  const attach = (data) => [{ type: 'image', mimeType: 'image/png', data }];

  test(`ai ${major}: a corrupt image is a note with the reason, and later images arrive`, async (t) => {
    const script = [[calls(['a', 'corrupt'])]];
    const { client, requests } = await modelRig(t, script, { badImage: btoa('hello') });
    const { text } = await turnOf(client, attach(btoa('hello')));
    assert.match(text, /^Done\.\n\n\[The model was not shown 2 images: the data is not an image\.\]$/);
    assert.match(resultsIn(requests[1])[0].content, /not shown.*not an image/);
    assert.equal((await turnOf(client, attach(base64))).text, 'Done.');
    assert.deepEqual(
      requests.map((one) => imagesIn(one).length),
      [0, 0, 1],
    );
    assert.doesNotMatch(JSON.stringify(requests), /The model was not shown/);
  });

  test(`ai ${major}: an image that only the endpoint finds corrupt does not cost a later turn its own`, async (t) => {
    const badImage = base64.slice(0, 16);
    const { client, requests } = await modelRig(t, [], { badImage });
    for (const image of [badImage, base64])
      assert.match((await turnOf(client, attach(image))).text, /not shown 1 image: .*refused/);
    assert.deepEqual(imagesIn(requests.at(-1)), [`data:image/png;base64,${base64}`]);
  });

  test(`ai ${major}: the person is told once of images that a turn went on without`, async (t) => {
    for (const [options, tool, notice] of [
      [{ isBlind: true }, 'picture', /2 images: .*refused/],
      [{ settings: { images: false } }, 'picture', /2 images: .*turned off/],
      [{}, 'album', /2 images: .*at most 8/],
    ]) {
      const { client } = await modelRig(t, [[calls(['a', tool])], [calls(['b', 'echo'])]], options);
      const { text } = await turnOf(client, attach(base64));
      assert.match(text, notice);
      assert.equal(text.match(/not shown/g).length, 1);
    }
  });

  test(`ai ${major}: a refused integer is never replayed with other digits, and is quoted but not stored`, async (t) => {
    const script = [
      [calls(['a', 'echo', '{"n":9007199254740993}'], ['b', 'sign_in', '{"password":9007199254740995}'])],
    ];
    const { send, server, serve } = await modelRig(t, script, { store: join(scratchFolder(), 's.db') });
    const live = await send('go');
    await server.close();
    const later = await send('again', (await serve()).client);
    assert.match(resultsIn(live)[0].content, /Nothing was called.*9007199254740993/);
    assert.doesNotMatch(JSON.stringify([live, later]), /9007199254740992/);
    assert.doesNotMatch(JSON.stringify(later), /9007199254740995/);
  });

  test(`ai ${major}: no bytes go as text, and a request holds few images`, async (t) => {
    const { send } = await modelRig(t, [
      [calls(['a', 'media'], ['b', 'nested'])],
      [say('Ok.')],
      [calls(['c', 'album'])],
    ]);
    const request = await send('go');
    assert.equal(imagesIn(request).length, 1);
    assert.ok(textLength(request) < 1_500);
    assert.equal(imagesIn(await send('all')).length, 8);
  });

  test(`ai ${major}: a prompt's image goes as an image, and its link as words`, async (t) => {
    const { send, request, requests, client } = await modelRig(t, []);
    const content = [
      { type: 'image', mimeType: 'image/png', data: base64 },
      { type: 'resource_link', uri: 'file:///src/', name: 'src' },
    ];
    const { body } = await request('POST', '/api/sessions/s/prompt', { content });
    await client.getTurn(body.turnId, { wait: true });
    for (const sent of [requests[0], await send('and?')]) {
      assert.deepEqual(imagesIn(sent), [`data:image/png;base64,${base64}`]);
      assert.match(sent.messages[0].content[0].text, /file:\/\/\/src\/.*A link to src/s);
      assert.ok(textLength(sent) < 1_000);
    }
  });

  test(`ai ${major}: long text keeps its ends, and says how much was cut`, async (t) => {
    const { send } = await modelRig(t, [[calls(['a', 'long'])]]);
    for (const request of [await send('go'), await send('again')]) {
      assert.match(resultsIn(request)[0].content, /^startx+\n\[968008 of 1000008 characters.*\nx+end$/);
      assert.ok(textLength(request) < 33_000);
    }
  });

  test(`ai ${major}: history is shortened and then dropped, oldest first and by whole turns`, async (t) => {
    const script = [1, 2, 3, 4].flatMap((n) => [[calls([`c${n}`, 'long'])], [say('Ok.')]]);
    const { send } = await modelRig(t, script, { settings: { maxHistoryChars: 3_000 } });
    for (const n of [1, 2, 3, 4]) await send(`turn ${n}`);
    const request = await send('last');
    assert.deepEqual(
      resultsIn(request).map((one) => one.tool_call_id),
      ['c3', 'c4'],
    );
    assert.match(request.messages[0].content, /left out for length: 2.*turn 3/s);
  });

  test(`ai ${major}: after a restart, history has the model's ids, reasoning, signatures and grouping`, async (t) => {
    const script = [
      [
        think('Both. '.repeat(500)),
        say('Looking.'),
        calls(['one', 'echo', '{"n":1}', 'sig'], ['two', 'echo']),
      ],
      [think('A slip.'), calls(['three', 'missing'], ['four', 'echo', '{"n":'])],
      [think('Enough.'), say('Found.')],
    ];
    const { send, server, serve } = await modelRig(t, script, { store: join(scratchFolder(), 's.db') });
    const live = (await send('go')).messages;
    await server.close();
    const { client } = await serve();
    const { messages } = await send('again', client);
    assert.deepEqual(messages.slice(0, live.length), live);
    assert.deepEqual(messages[1], {
      role: 'assistant',
      content: 'Looking.',
      reasoning_content: 'Both. '.repeat(500),
      tool_calls: calls(['one', 'echo', '{"n":1}', 'sig'], ['two', 'echo']).tool_calls.map(
        ({ index, ...call }) => call,
      ),
    });
    assert.deepEqual(messages.at(-2), { role: 'assistant', content: 'Found.', reasoning_content: 'Enough.' });

    await client.setModel('other');
    const switched = JSON.stringify((await send('and you?', client)).messages);
    assert.match(switched, /"id":"one"/);
    assert.doesNotMatch(switched, /reasoning_content|thought_signature/);
  });

  test(`ai ${major}: a call that a shutdown cut short keeps its id, and gets a result`, async (t) => {
    const store = join(scratchFolder(), 's.db');
    const { send, client, server, serve } = await modelRig(t, [[think('Hm.'), calls(['one', 'hang'])]], {
      store,
    });
    await client.prompt('go');
    await eventOf(client, 'call_progress');
    await server.close();
    const { messages } = await send('well?', (await serve()).client);
    assert.deepEqual([messages[1].reasoning_content, messages[2].tool_call_id], ['Hm.', 'one']);
    assert.match(messages[2].content, /may have/);
  });

  test(`ai ${major}: a secret argument is masked in history, where reasoning repeats it too`, async (t) => {
    const password = 'hunter22"\\';
    const script = [[think(`Use ${password}.`), calls(['one', 'sign_in', JSON.stringify({ password })])]];
    const { send } = await modelRig(t, script);
    await send('go');
    const request = await send('again');
    assert.equal(request.messages[1].reasoning_content, 'Use [secret].');
    assert.doesNotMatch(JSON.stringify(request), /hunter22/);
  });

  test(`ai ${major}: no call is made with a changed number, or from a reply that was cut short`, async (t) => {
    const cutShort = Object.assign([calls(['b', 'echo'])], { finish: 'length' });
    const script = [[calls(['a', 'echo', '{"id":9007199254740993}'])], cutShort];
    const { client, send, runs } = await modelRig(t, script);
    assert.equal((await turnOf(client, 'go')).stopReason, 'max_tokens');
    const [number, short] = resultsIn(await send('again'));
    assert.match(number.content, /Nothing was called.*same digits/);
    assert.match(short.content, /cut short/);
    assert.deepEqual(runs, []);
  });

  test(`ai ${major}: a turn stops at maxSteps, and a command's call is replayed`, async (t) => {
    const script = [[calls(['a', 'echo'])], [calls(['b', 'echo'])]];
    const { client, requests } = await modelRig(t, script, { settings: { maxSteps: 2 } });
    await turnOf(client, '/echo {"n":1}');
    assert.equal((await turnOf(client, 'go')).stopReason, 'max_steps');
    assert.deepEqual([requests.length, resultsIn(requests[0])[0].content], [2, '{"n":1}']);
  });

  test(`ai ${major}: 200 tools go to an endpoint that takes them, and another's refusal is explained`, async (t) => {
    const many = Array.from({ length: 197 }, (_, n) => giving(`t${n}`));
    const rigWith = (options, script = []) => modelRig(t, script, { tools: many, ...options });
    const errorIn = async ({ client }) => (await turnOf(client, 'go')).error.message;
    assert.equal((await (await rigWith()).send('go')).tools.length, 200);
    assert.match(
      await errorIn(await rigWith({ mostTools: 128 })),
      /^array too long\n.*200 tools.*at most 128.*excludeTools/,
    );
    assert.equal(await errorIn(await rigWith({}, [401])), 'not now');
    const bounded = await rigWith({ settings: { maxTools: 199 } });
    assert.match(await errorIn(bounded), /200 tools.*maxTools.*at most 199.*excludeTools/);
    assert.equal(bounded.requests.length, 0);
  });

  test(`ai ${major}: a busy endpoint ends the turn, and is not taken for one that sees no images`, async (t) => {
    const { client, requests } = await modelRig(t, [429, 503, 429]);
    const { error } = await turnOf(client, [{ type: 'image', mimeType: 'image/png', data: base64 }]);
    assert.match(error.message, /not now/);
    assert.ok(requests.every((request) => imagesIn(request).length === 1));
  });
}

test("the config's model settings reach the turn, and a bad one is refused at once", async (t) => {
  const { baseURL } = await scriptedServer(t, []);
  const limits = { images: false, maxTools: 2, maxTextChars: 9, maxHistoryChars: 9 };
  const { client } = await sessionRig(
    t,
    await modelOptions(modelSchema.parse({ baseURL, models: ['m'], ...limits })),
  );
  assert.match((await turnOf(client, 'go')).error.message, /3 tools.*at most 2/);
  assert.throws(() => ours.modelTurns({ model: 'm', maxTextChars: 0 }), /maxTextChars/);
});
