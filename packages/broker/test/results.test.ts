import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slices, splitResult } from '#protocol';
import { answer, rig, turn } from './rig.js';

const limits = { streamWindowChunks: 2 };
function stream(world, options) {
  const call = world.running(options);
  call.say('result_start', { format: 'stream' });
  return call;
}

test('each chunk restarts the timer, and the result arrives whole', async () => {
  const { running, clock, budget } = rig();
  const result = { content: [{ type: 'blob', data: new Uint8Array(50).fill(7) }] };
  const { start, parts } = splitResult('call-1', result, 'cbor', 64);
  const chunks = parts.flatMap((part) => [...slices(part, 16)]);
  const call = running();
  call.say('result_start', start);
  for (const [index, data] of chunks.entries()) {
    clock.advance(999);
    call.chunk(index, data);
  }
  assert.equal(budget.bufferedBytes, start.byteLength);
  call.say('result_end', { chunkCount: chunks.length, byteLength: start.byteLength });
  await call.resolves(result);
  assert.equal(budget.bufferedBytes, 0);
});

test('a modest result is not kept waiting while far larger ones are decoded', async () => {
  const { running } = rig();
  const order = [];
  const ends = [40_000, 40_000, 4_000].map((length) => {
    const result = { content: [], structuredContent: Array(length).fill('x'.repeat(100)) };
    const { start, parts } = splitResult('', result, 'cbor', 64);
    const { invocationId: _, ...fields } = start;
    return new Promise((resolve) => {
      const call = running({ onEnd: ({ result }) => resolve(order.push(result.structuredContent.length)) });
      call.say('result_start', fields);
      call.chunk(0, parts[0]);
      call.say('result_end', { chunkCount: 1, byteLength: start.byteLength });
    });
  });
  await Promise.all(ends);
  assert.deepEqual(order, [4_000, 40_000, 40_000]);
});

test('a slow consumer withholds credit, stops the timer, and is waited for at the end', async () => {
  const world = rig({ limits });
  const taken = [];
  const call = stream(world, { onChunk: () => new Promise((done) => taken.push(done)) });
  call.chunk(0);
  call.chunk(1);
  assert.deepEqual([world.timers(), taken.length, call.sent()], [[], 1, ['call', 'admitted', 'credit']]);
  taken[0]();
  await turn();
  assert.deepEqual([world.timers(), call.frames().at(-1).chunks], [['execution 1000'], 1]);
  call.say('result_end', { chunkCount: 2, byteLength: 2 });
  await world.broker.releaseConnection('c1');
  await call.waits();
  taken[1]();
  await call.resolves({ content: [] });
});

test('a chunk beyond the credit is a violation, and what was held is freed', async () => {
  const world = rig({ limits });
  const call = stream(world, { onChunk: () => new Promise(() => {}) });
  for (const index of [0, 1, 2]) call.chunk(index);
  await call.fails('protocol_violation', 'maybe');
  assert.equal(world.budget.bufferedBytes, 0);
});

test('a stream with no consumer becomes a blob, and may ask a form between chunks', async () => {
  const call = stream(rig({ limits }), { requestInteraction: () => answer });
  call.chunk(0);
  call.ask();
  await turn();
  call.chunk(1);
  call.chunk(2);
  call.say('result_end', { chunkCount: 3, byteLength: 3 });
  await call.resolves({ content: [{ type: 'blob', data: Uint8Array.of(0, 1, 2) }] });
});

test('a consumer that fails cancels the stream', async () => {
  const call = stream(rig(), { onChunk: () => Promise.reject(new Error('disk full')) });
  call.chunk(0);
  await call.fails('outcome_unknown', 'maybe', 'delivery_failed');
  assert.deepEqual(call.sent().slice(-2), ['cancel', 'release']);
});

test('maxResultBytes bounds whatever is held, and exempts a consumed stream', async () => {
  const world = rig({ limits: { maxResultBytes: 10 } });
  const [declared, whole, gathered, consumed] = [
    world.running(),
    world.running(),
    stream(world),
    stream(world, { onChunk() {} }),
  ];
  declared.say('result_start', { format: 'cbor', byteLength: 11 });
  whole.say('result', { result: { content: [{ type: 'text', text: 'x'.repeat(11) }] } });
  for (const call of [gathered, consumed]) call.chunk(0, new Uint8Array(11));
  for (const call of [declared, whole, gathered])
    assert.match((await call.fails('limit_exceeded', 'yes')).message, /maxResultBytes/);
  await consumed.waits();
});

test('maxBufferedBytes fails only the call that crosses it', async () => {
  const world = rig({ limits: { maxBufferedBytes: 10 } });
  const [first, second] = [stream(world), stream(world)];
  for (const call of [first, second]) call.chunk(0, new Uint8Array(6));
  assert.match((await second.fails('limit_exceeded', 'yes')).message, /maxBufferedBytes/);
  await first.waits();
});

test('chunks that do not decode to a result are a violation', async () => {
  const call = rig().running();
  call.say('result_start', { format: 'json', byteLength: 1 });
  call.chunk(0);
  call.say('result_end', { chunkCount: 1, byteLength: 1 });
  await call.fails('protocol_violation', 'maybe');
});

test('a call with a consumer is not sent as durable', () => {
  const sent = [];
  const send = async (frame) => void sent.push(frame.durable);
  const { start } = rig({ senderFor: () => ({ send, features: ['reattach'] }) });
  start({ kept: async () => {} });
  start({ kept: async () => {}, onChunk() {} });
  assert.deepEqual(sent, [true, undefined]);
});
