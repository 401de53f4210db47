// The indexes that keep lookups cheap must say what a scan would have, as providers and requests come and go.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { modelSafeName } from 'capbroker/host';
import { coreOf } from '#host';
import { fieldsFromJsonSchema } from '#protocol';
import { deferred, failureOf, nextEvent, rig } from './rig.js';
import { accept, raise, sessionRig, TARGET_FORM } from './sessions/rig.js';

const tool = (name) => ({ name, run: () => 'ok' });

async function leave(host, provider) {
  await Promise.all([nextEvent(host, 'provider_disconnected'), provider.close()]);
}

test('a miss tells of the tools and refusals of the moment', async (t) => {
  const { host, connect } = await rig(t, { tools: [tool('a')] });
  const missOf = async (name) => (await failureOf(host.call(name))).message;
  assert.match(await missOf('q/x'), /the tools are p\/a\b/);
  const many = Array.from({ length: 11 }, (_, at) => tool(`t${at}`));
  const other = await connect({ name: 'q', tools: [...many, tool(' ')] });
  assert.match(await missOf('x'), /p\/a, q\/t0, .*q\/t8, and 2 more/);
  for (const name of [' ', 'q/ ']) assert.match(await missOf(name), /tool of q was refused/);
  await leave(host, other);
  assert.doesNotMatch(await missOf('q/ '), /refused|more/);

  for (const { name } of many) await connect({ name, tools: [tool('a')] });
  assert.match(await missOf('a'), /call one of p\/a, t0\/a, .*t8\/a, and 2 more/);
});

test("a tool is found by its model's name while any instance has it", async (t) => {
  const { host, connect } = await rig(t);
  const name = modelSafeName({ provider: 'q', name: 'a.b' });
  const find = () => coreOf(host, 'This test').findByModelName(name, 's');
  assert.equal(find(), undefined);
  const instance = () => connect({ name: 'q', tools: [tool('a.b')] });
  for (const provider of [await instance(), await instance()]) {
    assert.equal(find(), 'q/a.b');
    await leave(host, provider);
  }
  assert.equal(find(), undefined);
});

test('a waiter is woken by a provider that its session can see, and by no other', async (t) => {
  const { host, connect } = await rig(t);
  const woken = [];
  for (const name of ['a', 'q/a'])
    for (const sessionId of [undefined, 's', 'other'])
      void host.waitForTool(name, { sessionId }).then(
        ({ provider }) => woken.push(`${name} ${sessionId} ${provider}`),
        () => {},
      );
  const { url, token } = await host.listen({ sessionId: 's' });
  await connect({ url, token, name: 'own', tools: [tool('a')] });
  await connect({ name: 'q', tools: [tool('a')] });
  const expected = ['a s own', 'a undefined q', 'a other q', 'q/a undefined q', 'q/a s q', 'q/a other q'];
  assert.deepEqual(woken.sort(), expected.sort());
});

test('references to one enum from many branches are refused as repeats', () => {
  const anyOf = Array(5).fill({ $ref: '#/$defs/e' });
  const schema = { $defs: { e: { enum: ['a'] } }, properties: { f: { anyOf } } };
  assert.throws(() => fieldsFromJsonSchema(schema), /two options with the same value/);
});

test('each run is shown its own earlier form, which a gap closes only if it was answered', async (t) => {
  // It outlives its form, so that only the gap can close that.
  const finish = deferred();
  const linger = { name: 'linger', run: (_args, ctx) => ctx.ask(TARGET_FORM).then(() => finish.promise) };
  const { client, attach } = await sessionRig(t, { tools: [linger] });
  const streaming = deferred();
  // The first stream is one that says nothing until the test gives it a gap.
  let streams = 0;
  const gappy = async (url, init) => {
    const response = await fetch(url, init);
    if (!url.endsWith('/events') || streams++ > 0) return response;
    return new Response(new ReadableStream({ start: streaming.resolve }), { headers: response.headers });
  };
  const runner = await attach({ fetch: gappy });
  const forms = [await raise(client, 'linger'), await raise(client, 'linger')];
  const shown = [];
  const [first, second] = forms.map(({ callId }) => {
    const asked = deferred();
    const onRequest = ({ interactionId }, signal) => {
      shown.push([callId, interactionId]);
      asked.resolve(signal);
    };
    return { asked: asked.promise, result: runner.run('linger', {}, { callId, onRequest }) };
  });
  const signals = [await first.asked, await second.asked];

  await client.answer(forms[0].interactionId, accept('one'));
  const closed = once(signals[0], 'abort', { signal: AbortSignal.timeout(20_000) });
  (await streaming.promise).enqueue(Buffer.from('data: {"type":"sequence_gap","after":1,"next":3}\n\n'));
  await closed;
  assert.equal(signals[1].aborted, false);
  await client.answer(forms[1].interactionId, accept('two'));
  finish.resolve('done');
  await Promise.all([first.result, second.result]);
  assert.deepEqual(shown.sort(), forms.map(({ callId, interactionId }) => [callId, interactionId]).sort());
});
