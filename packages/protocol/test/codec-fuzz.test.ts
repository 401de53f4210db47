import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ConnectionError, toWireValue } from '#protocol';
import { cborInPieces } from '../src/codec/cbor-pieces.js';
import { jsonInPieces } from '../src/codec/json-pieces.js';
import { codecs } from '../src/codec/messages.js';

const DEPTH = 4;
const key = fc.oneof(fc.string({ maxLength: 3 }), fc.constantFrom('$bytes', '$$bytes', '__proto_', '\ufeff'));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: DEPTH },
    fc.oneof(fc.string({ unit: 'binary', maxLength: 4 }), fc.integer(), fc.boolean(), fc.constant(null)),
    fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.uint8Array({ maxLength: 4 })),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

/** Pieces that mean something to each parser, which random bytes would seldom spell. */
const tokens = {
  cbor: '00 1bffffffffffffffff 3bffffffffffffffff 40 5f 60 6161 63efbbbf 63eda080 7f 81 81818181 82 9f a1 a16161 a2 bf c1 c24101 d81c d9010280 f7 f97c00 f93c00 fb ff a1695f5f70726f746f5f5f00'
    .split(' ')
    .map((hex) => Buffer.from(hex, 'hex')),
  json: '[ ] { } , : " 0 - 1e999 e9 null [[[[[]]]]] \\ \\u0000 \\ud800 "\\udc00" \ufeff "$bytes": {"$bytes":"AQ=="} {"__proto__":0}'
    .split(' ')
    .map((text) => Buffer.from(text)),
};

/** Asserts that a value is JSON plus bytes, and gives it with -0 as 0, which the wire does not tell apart. */
function plain(decoded, room) {
  if (decoded === null || typeof decoded === 'boolean') return decoded;
  if (typeof decoded === 'string') return decoded.toWellFormed();
  if (typeof decoded === 'number') {
    assert.ok(Number.isFinite(decoded));
    return decoded + 0;
  }
  const prototype = Object.getPrototypeOf(decoded);
  if (prototype === Uint8Array.prototype) return decoded;
  assert.ok(room > 0, 'it is nested too deep');
  if (prototype === Array.prototype) return Array.from(decoded, (item) => plain(item, room - 1));
  assert.equal(prototype, Object.prototype);
  assert.ok(!Object.hasOwn(decoded, '__proto__'));
  return Object.fromEntries(
    Object.entries(decoded).map(([name, item]) => [name.toWellFormed(), plain(item, room - 1)]),
  );
}

function outcomeOf(decode) {
  try {
    return { value: decode() };
  } catch (error) {
    assert.ok(error instanceof ConnectionError, error);
    return 'refused';
  }
}

function runToEnd(steps) {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

for (const [encoding, codec] of Object.entries(codecs)) {
  const piece = fc.oneof(fc.constantFrom(...tokens[encoding]), fc.uint8Array({ maxLength: 2 }));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), piece), { minLength: 1, maxLength: 3 });
  const edit = (bytes, [place, removed, added]) => {
    const at = place % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  };
  const inputs = {
    'edited messages': fc.tuple(value, edits).map(([sent, all]) => all.reduce(edit, codec.encode(sent))),
    'random bytes': fc.array(piece, { maxLength: 5 }).map((pieces) => Buffer.concat(pieces)),
  };

  test(`${encoding}: decoding in pieces of any size gives what decoding whole gives, or is refused alike`, () => {
    const inPieces = { cbor: cborInPieces, json: jsonInPieces }[encoding];
    const seen = { refused: 0, decoded: 0 };
    const bytes = fc.oneof(...Object.values(inputs), fc.array(value, { maxLength: 4 }).map(codec.encode));
    const sizes = [fc.integer({ min: 1, max: 24 }), fc.nat(DEPTH + 1), fc.constantFrom(12, 30, 1e6)];
    const property = fc.property(bytes, ...sizes, (bytes, pieceBytes, maxDepth, maxValues) => {
      const whole = outcomeOf(() => codec.decode(bytes, maxDepth, maxValues));
      const cut = outcomeOf(() => runToEnd(inPieces(bytes, { maxDepth, maxValues }, pieceBytes)));
      assert.deepEqual(cut, whole);
      seen[whole === 'refused' ? 'refused' : 'decoded']++;
    });
    fc.assert(property, { seed: 5, numRuns: 3000 });
    assert.ok(seen.refused > 300 && seen.decoded > 300, JSON.stringify(seen));
  });

  for (const [name, input] of Object.entries(inputs)) {
    test(`${encoding}: ${name} are refused, or decode to a plain value that survives re-encoding`, () => {
      const seen = { refused: 0, decoded: 0 };
      const property = fc.property(input, (bytes) => {
        let decoded;
        try {
          decoded = codec.decode(bytes, DEPTH);
        } catch (error) {
          assert.ok(error instanceof ConnectionError, error);
          seen.refused++;
          return;
        }
        seen.decoded++;
        const again = codec.decode(codec.encode(toWireValue(decoded, DEPTH)), DEPTH);
        assert.deepEqual(plain(again, DEPTH), plain(decoded, DEPTH));
      });
      fc.assert(property, { seed: 5, numRuns: 3000 });
      assert.ok(seen.refused > 50 && seen.decoded > 50, JSON.stringify(seen));
    });
  }
}

test('a long JSON text is decoded in pieces, wherever they cut its escapes and characters', () => {
  const spelt = String.raw`a\"\\\né漢😀\ud83d\ude00\u0041`.repeat(40);
  const bytes = Buffer.from(`{"${spelt}": ["${spelt}"]}`);
  for (let pieceBytes = 1; pieceBytes < 40; pieceBytes++) {
    const decode = () => jsonInPieces(bytes, { maxDepth: DEPTH, maxValues: 1e6 }, pieceBytes);
    assert.deepEqual(runToEnd(decode()), JSON.parse(bytes));
    assert.ok([...decode()].length > bytes.length / (pieceBytes + 8));
  }
});
