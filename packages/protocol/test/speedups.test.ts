import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { CallTable, decodeMessage, defaultLimits } from '#protocol';
import { COMPACT_LAYOUTS } from '../src/codec/compact.js';
import { codecs, encodeCompactFrame, encodeFrame } from '../src/codec/messages.js';
import { hostFrameSchema, providerFrameSchema } from '../src/frames.js';
import { FrameEncoder } from '../src/link/frame-encoder.js';
import { plainHostFrame, plainProviderFrame } from '../src/plain-frames.js';

const decode = (bytes) => decodeMessage('cbor', bytes, 64);

test('a compact frame decodes to what its named form does, alone or in a list', () => {
  const value = fc.constantFrom(undefined, null, 0, false, '', 'text', [1], { a: null }, Uint8Array.of(1));
  const frame = fc.constantFrom(...COMPACT_LAYOUTS).chain(({ kind, fields }) => {
    const optional = Object.fromEntries([...fields.slice(1), 'novelty'].map((field) => [field, value]));
    return fc.record(
      { kind: fc.constant(kind), invocationId: fc.constant('id'), ...optional },
      { requiredKeys: ['kind', 'invocationId'] },
    );
  });
  const property = fc.property(fc.array(frame, { minLength: 1, maxLength: 30, size: 'max' }), (frames) => {
    const named = frames.flatMap((one) => decode(encodeFrame('cbor', one, 64)));
    const encoded = frames.map((one) => encodeCompactFrame(one, 64));
    assert.deepEqual(encoded.flatMap(decode), named);
    assert.deepEqual(decode(codecs.cbor.join(encoded)), named);
  });
  fc.assert(property, { seed: 1 });
});

test('a compact frame from a newer peer is skipped, or loses the fields we do not know', () => {
  assert.deepEqual(
    decode(
      codecs.cbor.encode([
        [99, 'id'],
        [1, 'id', 'novelty'],
      ]),
    ),
    [{ kind: 'compact.99' }, { kind: 'client.capability.accepted', invocationId: 'id' }],
  );
  assert.throws(() => decodeMessage('json', Buffer.from('[[1,"id"]]'), 64), /has a "kind"/);
});

test('a value that cannot go in a compact frame is still reported by name', () => {
  const frame = { kind: 'client.capability.call', invocationId: 'id', args: { when() {} } };
  assert.throws(() => encodeCompactFrame(frame, 64), /args\.when is a function/);
});

test("a chunk's buffer is reused only after it is given back, and carries nothing over", () => {
  const encoder = new FrameEncoder({ encoding: 'cbor', compact: true, limits: defaultLimits });
  const chunk = (index, length) => ({
    kind: 'client.capability.result_chunk',
    invocationId: 'id',
    index,
    data: new Uint8Array(length).fill(index),
  });
  const [first, second] = [encoder.encode(chunk(1, 65_536)), encoder.encode(chunk(2, 65_536))];
  assert.deepEqual(decode(first), [chunk(1, 65_536)]);
  assert.deepEqual(
    [encoder.recycle(first), encoder.recycle(first), encoder.recycle(new Uint8Array(70_000))],
    [true, false, false],
  );
  const third = encoder.encode(chunk(3, 40_000));
  assert.equal(third.buffer, first.buffer);
  assert.deepEqual([second, third].flatMap(decode), [chunk(2, 65_536), chunk(3, 40_000)]);
});

test('a call table keeps its calls as it renews itself', () => {
  const table = new CallTable();
  for (let id = 0; id < 1_000; id++) {
    table.set(String(id), id);
    if (id % 100) assert.ok(table.delete(String(id)));
  }
  assert.deepEqual(table.all(), [0, 100, 200, 300, 400, 500, 600, 700, 800, 900]);
});

test('a frame that is read by hand comes out as its schema would give it', () => {
  const odd = [undefined, null, '', 'x'.repeat(257), -1, 0.5, 2 ** 53, false, true, [], {}, Uint8Array.of(1)];
  const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 12 }, fc.constantFrom(...odd));
  const object = (shape, ...rare) =>
    fc
      .tuple(
        fc.record(Object.fromEntries(Object.entries(shape).map(([key, one]) => [key, mostly(one)]))),
        fc.dictionary(fc.constantFrom('novelty', ...rare), fc.constantFrom('text', ...odd), { maxKeys: 1 }),
        fc.option(fc.constantFrom(...Object.keys(shape)), { freq: 2 }).map((key) => [key]),
        fc.nat(3),
      )
      .map(([usual, more, [key], drops]) => {
        if (drops === 0) delete usual[key];
        return { ...usual, ...more };
      });
  const id = fc.constantFrom('id', 'x'.repeat(256));
  const frame = (name, shape, ...rare) =>
    object({ kind: fc.constant(`client.capability.${name}`), invocationId: id, ...shape }, ...rare);
  const block = mostly(object({ type: fc.constantFrom('text', 'text', 'blob'), text: id }));
  const result = object({ content: fc.array(block, { maxLength: 2 }) }, 'isError', 'meta');
  const frames = fc.oneof(
    ...['accepted', 'admitted', 'release'].map((name) => frame(name, {})),
    frame('call', { registrationId: id, offerId: id, tool: id, args: id }, 'admitted', 'sessionId'),
    frame('result', { result }),
    frame('result_chunk', { index: fc.nat(), data: fc.uint8Array() }),
  );
  const readers = [
    [plainHostFrame, hostFrameSchema],
    [plainProviderFrame, providerFrameSchema],
  ];
  const kindsRead = new Set();
  for (const one of fc.sample(frames, { seed: 1, numRuns: 6_000 })) {
    for (const [read, schema] of readers) {
      if (!read(one)) continue;
      kindsRead.add(one.kind);
      assert.deepEqual(read(one), schema.parse(one));
    }
  }
  assert.equal(kindsRead.size, 6);
});
