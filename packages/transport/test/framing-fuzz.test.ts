import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ConnectionError } from 'capbroker/protocol';
import fc from 'fast-check';
import { Deframer, frameMessage } from '../src/byte-stream/framing.js';

const LIMIT = 48;
const MARKER = [0xff, 0x43, 0x42, 0x31];
const PING = '{"kind":"link.ping"}';

/** Whole messages, parts of them and random bytes, in any order. */
const stream = fc
  .array(
    fc.oneof(
      fc.uint8Array({ maxLength: 6 }),
      fc.constantFrom(
        '\n',
        '\r\n',
        '\ufeff',
        '[',
        PING,
        `\n${PING}\n`,
        '"kind":"link.',
        'x'.repeat(LIMIT - PING.length),
      ),
      fc.nat(MARKER.length).map((length) => MARKER.slice(0, length)),
      fc.nat(LIMIT + 4).map((length) => [...MARKER, 0, 0, 0, length]),
      fc.uint8Array().map((body) => Buffer.concat(frameMessage('cbor', body))),
    ),
    { maxLength: 14, size: 'max' },
  )
  .map((pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece))));
const splits = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });

/** The messages and faults, in order, when the bytes come in pieces whose lengths cycle through `sizes`. */
function read(bytes, sizes, encoding) {
  const found = [];
  const keep = (item) => found.push(item);
  const deframer = new Deframer(LIMIT, { message: keep, fault: keep, noise: () => {} }, encoding);
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + sizes[turn % sizes.length];
    deframer.push(bytes.subarray(at, end));
    at = end;
  }
  deframer.end();
  return found;
}

for (const encoding of [undefined, 'cbor', 'json']) {
  test(`any bytes give only messages that are in them and within the limit, and nothing after a fault (${encoding ?? 'either encoding'})`, () => {
    const seen = { messages: 0, faults: 0 };
    const property = fc.property(stream, splits, (bytes, sizes) => {
      const found = read(bytes, sizes, encoding);
      if (found.at(-1) instanceof ConnectionError) {
        found.pop();
        seen.faults++;
      }
      let from = 0;
      for (const message of found) {
        assert.ok(message instanceof Uint8Array && message.length <= LIMIT);
        const at = bytes.indexOf(message, from);
        assert.ok(at >= 0);
        from = at + message.length;
        seen.messages++;
      }
    });
    fc.assert(property, { seed: 6, numRuns: 1000 });
    assert.ok(seen.messages > 10 && seen.faults > 10, JSON.stringify(seen));
  });

  test(`how any bytes are split changes no message, short of a fault (${encoding ?? 'either encoding'})`, () => {
    // An overlong line that a record cuts short may be dropped unsearched, so one split may fault where another does not.
    const property = fc.property(stream, splits, (bytes, sizes) => {
      const both = [sizes, [bytes.length]].map((split) => read(bytes, split, encoding));
      const upTo = Math.min(
        ...both.map((found) => (found.at(-1) instanceof ConnectionError ? found.length - 1 : Infinity)),
      );
      assert.deepEqual(both[0].slice(0, upTo), both[1].slice(0, upTo));
    });
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });
}
