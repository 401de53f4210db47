import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { deferred, failureOf, rig, textOf } from './rig.js';

const text = (bytes) => Buffer.from(bytes).toString();
const ping = { name: 'ping', run: () => 'pong' };
const streaming = (t, run, options = {}) => rig(t, { tools: [{ name: 's', run }, ping], ...options });

const sources = {
  'an async generator': async function* () {
    yield* [Buffer.from('a'), new Uint8Array(0), 'é'];
  },
  'a Node stream': () => Readable.from([Buffer.from('a'), Buffer.from('é')]),
  'a web stream': () => ReadableStream.from([Buffer.from('a'), Buffer.from('é')]),
};

for (const [what, run] of Object.entries(sources)) {
  for (const encoding of ['cbor', 'json']) {
    test(`${what} goes to onChunk, or is gathered without one, over ${encoding}`, async (t) => {
      const { host } = await streaming(t, run, { provider: { encoding } });
      const chunks = [];
      const result = await host.call('s', {}, { onChunk: (chunk) => void chunks.push(text(chunk)) });
      assert.deepEqual([chunks, result], [['a', 'é'], { content: [] }]);
      const [{ type, data }] = (await host.call('s')).content;
      assert.deepEqual([type, text(data)], ['blob', 'aé']);
    });
  }
}

test('a slow consumer slows its own producer and nothing else', async (t) => {
  let [made, taken] = [0, 0];
  const [ahead, gate] = [deferred(), deferred()];
  async function* run() {
    while (made < 100) {
      if (++made === 5) ahead.resolve();
      yield 'x';
    }
  }
  const { host, clock } = await streaming(t, run, { limits: { streamWindowChunks: 4 } });
  const call = host.call('s', {}, { onChunk: () => gate.promise.then(() => taken++) });
  await ahead.promise;
  for (let n = 0; n < 3; n++) assert.equal(textOf(await host.call('ping')), 'pong');
  assert.equal(made, 5);
  assert.deepEqual(clock.pending('execution'), []);
  gate.resolve();
  await call;
  assert.equal(taken, 100);
});

test('a stream can ask between its chunks', async (t) => {
  async function* run(_, { ask }) {
    yield 'before ';
    yield (await ask({ message: 'More?' })).action;
  }
  const { host } = await streaming(t, run, { onInteraction: async () => ({ action: 'decline' }) });
  assert.equal(text((await host.call('s')).content[0].data), 'before decline');
});

const endless = {
  'a generator': async function* (stopped) {
    try {
      while (true) yield 'x';
    } finally {
      stopped();
    }
  },
  'a Node stream that has gone quiet': (stopped) => {
    const stream = new Readable({ read() {} }).on('close', stopped);
    stream.push('x');
    return stream;
  },
  'a web stream that has gone quiet': (stopped) =>
    new ReadableStream({ start: (controller) => controller.enqueue('x'), cancel: stopped }),
};

for (const [what, make] of Object.entries(endless)) {
  test(`a cancel stops ${what}`, { timeout: 5000 }, async (t) => {
    const [stopped, stop] = [deferred(), new AbortController()];
    const { host } = await streaming(t, () => make(stopped.resolve));
    const failure = await failureOf(host.call('s', {}, { signal: stop.signal, onChunk: () => stop.abort() }));
    assert.equal(failure.reason, 'cancelled');
    await stopped.promise;
  });
}

test('a stream that throws, or yields something other than bytes, fails its call', async (t) => {
  const { host } = await streaming(t, async function* ({ odd }) {
    yield 'x';
    yield odd ? 7 : assert.fail('disk full');
  });
  await assert.rejects(host.call('s'), { code: 'provider_failed', message: /disk full/ });
  await assert.rejects(host.call('s', { odd: true }), { code: 'provider_failed', message: /not number/ });
});

test('a Node stream that breaks before its first read fails its call, not the process', async (t) => {
  const stream = new Readable({ read() {} });
  const run = (_, { ask }) => {
    void ask({ message: 'Ready?' });
    return stream;
  };
  const onInteraction = async () => {
    await new Promise((closed) => stream.destroy(new Error('no such file')).on('close', closed));
    return { action: 'decline' };
  };
  const { host } = await streaming(t, run, { onInteraction });
  await assert.rejects(host.call('s'), { code: 'provider_failed', message: /no such file/ });
});

test('maxResultBytes bounds a gathered stream, and not one that is consumed', async (t) => {
  const run = () => Readable.from([Buffer.alloc(5000)]);
  const { host } = await streaming(t, run, { limits: { maxResultBytes: 1000 } });
  await assert.rejects(host.call('s'), { code: 'limit_exceeded', message: /maxResultBytes/ });
  let length = 0;
  await host.call('s', {}, { onChunk: (chunk) => (length += chunk.length) });
  assert.equal(length, 5000);
});
