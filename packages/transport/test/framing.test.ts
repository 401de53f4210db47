import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { free, joinedMessage, spent } from '#protocol';
import { Deframer, frameMessage } from '../src/byte-stream/framing.js';

const RUNS = { seed: 20_250, numRuns: 500 };
const LIMIT = 1024;
const bytes = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));

/** Feeds the stream in pieces whose lengths cycle through `sizes`. */
function read(stream, sizes) {
  const found = { messages: [], noise: [], faults: [] };
  const deframer = new Deframer(LIMIT, {
    message: (message) => found.messages.push(Buffer.from(message)),
    noise: (text) => found.noise.push(text),
    fault: ({ code }) => found.faults.push(code),
  });
  for (let at = 0, turn = 0; at < stream.length; turn++) {
    const end = at + sizes[turn % sizes.length];
    deframer.push(stream.subarray(at, end));
    at = end;
  }
  deframer.end();
  return found;
}

const splits = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9000 })), {
  minLength: 1,
});
const printed = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.json(),
  fc.uint8Array(),
  fc.constantFrom('\ufeff', 'x'.repeat(5000), [0xff], [0xff, 0x43, 0x42], '{"sent":{"kind":"link.hello"}}'),
);
const noise = fc.tuple(printed, fc.constantFrom('', '\n', '\r\n')).map((parts) => bytes(...parts));
const jsonMessage = fc
  .tuple(fc.constantFrom('link.ping', 'client.capability.result'), fc.string({ unit: 'binary' }))
  .chain(([kind, text]) => fc.constantFrom({ kind, text }, { text, kind }, [{ text, kind }, { kind }]))
  .map((value) => bytes(JSON.stringify(value)));
const ofLength = (length) => bytes('{"kind":"link.ping","pad":"'.padEnd(length - 2, 'x'), '"}');

for (const [encoding, message] of Object.entries({
  cbor: fc.uint8Array({ maxLength: LIMIT, size: 'medium' }).map(bytes),
  json: jsonMessage,
})) {
  test(`every ${encoding} message is found among noise, however the stream is split`, () => {
    const property = fc.property(fc.array(fc.tuple(noise, message)), noise, splits, (parts, last, sizes) => {
      const stream = bytes(
        ...parts.flatMap(([before, sent]) => [before, ...frameMessage(encoding, sent, true)]),
        last,
      );
      const { messages, faults } = read(stream, sizes);
      assert.deepEqual([messages, faults], [parts.map(([, sent]) => sent), []]);
    });
    fc.assert(property, RUNS);
  });

  test(`a ${encoding} message at the limit passes, and one over it is the last thing read`, () => {
    const property = fc.property(fc.constantFrom(1, 2, 5, 5000), splits, (excess, sizes) => {
      const sent = [LIMIT, LIMIT + excess, 40].flatMap((length) => frameMessage(encoding, ofLength(length)));
      assert.deepEqual(read(bytes(...sent), sizes), {
        messages: [ofLength(LIMIT)],
        noise: [],
        faults: ['limit_exceeded'],
      });
    });
    fc.assert(property, RUNS);
  });
}

test('a byte order mark and CRLF are no part of a message, nor of its size', () => {
  const property = fc.property(fc.oneof(jsonMessage, fc.constant(ofLength(LIMIT))), splits, (sent, sizes) => {
    assert.deepEqual(read(bytes('\ufeff', sent, '\r\n'), sizes), { messages: [sent], noise: [], faults: [] });
  });
  fc.assert(property, RUNS);
});

test('noise is reported by line, the last without its line break', () => {
  assert.deepEqual(read(bytes('one\r\n\n{"kind":"log"}\nthree'), [1]).noise, [
    'one',
    '{"kind":"log"}',
    'three',
  ]);
});

test('buffers that are freed or used again never spoil a message that is kept', () => {
  const length = fc.constantFrom(1, 200, 32_760, 40_000, 65_536, 65_540, 65_600, 300_000);
  const sizes = fc.array(fc.constantFrom(5, 8_000, 32_768, 40_008, 65_536, 65_544), { minLength: 1 });
  let freed = 0;
  const property = fc.property(fc.array(fc.tuple(length, fc.boolean())), sizes, (plans, cuts) => {
    const sent = plans.map(([size], at) => Buffer.alloc(size, at + 1));
    const stream = Buffer.concat(sent.flatMap((message) => frameMessage('cbor', message)));
    const got = [];
    const deframer = new Deframer(Infinity, {
      message(message) {
        const [, isKept] = plans[got.length];
        got.push(isKept ? message : Buffer.from(message));
        if (!isKept) spent(message);
      },
      copied(chunk) {
        free(chunk);
        if (chunk.length === 0) freed++;
      },
    });
    for (let at = 0, turn = 0; at < stream.length; turn++) {
      const end = at + (turn < 50 ? cuts[turn % cuts.length] : 65_536);
      deframer.push(Buffer.from(new Uint8Array(stream.subarray(at, end)).buffer));
      at = end;
    }
    assert.ok(got.length === sent.length && sent.every((message, at) => message.equals(got[at])));
  });
  fc.assert(property, { ...RUNS, numRuns: 150 });
  assert.ok(freed > 100);
});

test('a buffer that is used again holds nothing of the message before', () => {
  const join = (length, byte) => joinedMessage([new Uint8Array(length).fill(byte)], length);
  const first = join(50_020, 1);
  spent(first);
  const second = join(50_000, 2);
  assert.equal(second.buffer, first.buffer);
  assert.equal(new Uint8Array(second.buffer).includes(1), false);
});
