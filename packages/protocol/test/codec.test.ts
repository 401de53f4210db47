import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decodeMessage, encodeFrame, hostFrameSchema } from 'capbroker/protocol';
import fc from 'fast-check';
import { codecs } from '../src/codec/messages.js';

const encodings = ['cbor', 'json'];
const roundTrip = (encoding, value) =>
  decodeMessage(encoding, encodeFrame(encoding, { kind: 'k', value }, 64), 64)[0].value;
const cbor = (hex) => codecs.cbor.decode(Buffer.from(hex.replaceAll(' ', ''), 'hex'), 64);
const hexOf = (value) => Buffer.from(codecs.cbor.encode(value)).toString('hex');

const odd = [
  '',
  '$bytes',
  '$$bytes',
  'constructor',
  'toJSON',
  'hasOwnProperty',
  'toString',
  '0',
  '\ufeff',
  '\ufffe',
  '\ufeff__proto__',
  `\ufeff${'é'.repeat(200)}`,
];
const text = fc
  .oneof(fc.string({ unit: 'binary' }), fc.constantFrom(...odd))
  .filter((key) => key !== '__proto__');
const number = fc
  .oneof(
    fc.maxSafeInteger(),
    fc.integer({ min: -(2 ** 33), max: 2 ** 33 }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  )
  .map((n) => n + 0);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    text,
    number,
    fc.constantFrom(null, true, false),
    fc.uint8Array(),
    fc.array(tie('value'), { maxLength: 5 }),
    fc.dictionary(text, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

for (const encoding of encodings) {
  test(`${encoding}: every wire value comes back as it was sent`, () => {
    fc.assert(
      fc.property(value, (sent) => assert.deepEqual(roundTrip(encoding, sent), sent)),
      { seed: 1, numRuns: 1500 },
    );
  });

  test(`${encoding}: half a surrogate pair arrives as U+FFFD, in values and keys`, () => {
    for (const tail of ['', 'x'.repeat(300)])
      assert.deepEqual(roundTrip(encoding, { [`\ud800${tail}`]: `\udc00${tail}` }), {
        [`\ufffd${tail}`]: `\ufffd${tail}`,
      });
  });

  test(`${encoding}: undefined, dates and binary views follow JSON's lead and need no tags`, () => {
    const sent = {
      gone: undefined,
      list: [undefined],
      at: new Date(0),
      raw: Uint8Array.of(1).buffer,
      buffer: Buffer.of(2),
    };
    assert.deepEqual(roundTrip(encoding, sent), {
      list: [null],
      at: '1970-01-01T00:00:00.000Z',
      raw: Uint8Array.of(1),
      buffer: Uint8Array.of(2),
    });
  });

  test(`${encoding}: frames encoded earlier are untouched by later ones, and join into one message`, () => {
    const frames = Array.from({ length: 300 }, (_, n) => ({
      kind: 'k',
      data: new Uint8Array(n === 9 ? 2 ** 21 : n).fill(n),
    }));
    const message = codecs[encoding].join(frames.map((frame) => encodeFrame(encoding, frame, 64)));
    assert.deepEqual(decodeMessage(encoding, message, 64), frames);
  });

  test(`${encoding}: maxDepth is the same for a frame alone and in a list`, () => {
    const nested = (depth) => ({
      kind: 'k',
      value: JSON.parse('['.repeat(depth - 1) + ']'.repeat(depth - 1)),
    });
    for (const wrap of [(frame) => frame, (frame) => [frame]]) {
      const decode = (depth) => decodeMessage(encoding, codecs[encoding].encode(wrap(nested(depth))), 8);
      assert.deepEqual(decode(8), [nested(8)]);
      assert.throws(() => decode(9), /maxDepth/);
    }
  });

  test(`${encoding}: a damaged message decodes or is refused with a reason`, () => {
    const property = fc.property(value, fc.nat(), fc.nat(255), (sent, at, byte) => {
      const bytes = Uint8Array.from(encodeFrame(encoding, { kind: 'k', sent }, 64));
      bytes[at % bytes.length] = byte;
      try {
        decodeMessage(encoding, bytes, 64);
      } catch (error) {
        assert.equal(error.name, 'ConnectionError');
      }
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });
}

test('the CBOR guard refuses what cbor-x would build, repair or choke on', () => {
  const wide = Array.from({ length: 20 }, (_, n) => `${hexOf(`k${n % 19}`)}00`).join('');
  const traps = [
    [`d81b 82 ${hexOf('RegExp')} 6161`, /tags/],
    ['d90102 80', /tags/],
    ['d81c 81 d81d 00', /tags/],
    ['c1 00', /tags/],
    [`c2 5a000186a0 ${'ff'.repeat(100_000)}`, /tags/],
    [`${'81'.repeat(100_000)}00`, /maxDepth/],
    ['a1 01 01', /keys must be text/],
    [`a1 ${hexOf('__proto__')} 00`, /__proto__/],
    ['a2 6161 00 780161 01', /repeats/],
    [`b4${wide}`, /repeats/],
    ['62 c328', /UTF-8/],
    ['a1 61ff 00', /UTF-8/],
    ['63 eda080', /UTF-8/],
    ['f7', /simple/],
    ['ff', /simple/],
    ['f97e00', /finite/],
    ['fa7f800000', /finite/],
    ['7f 6161 ff', /indefinite/],
    ['9b ffffffffffffffff', /ends early/],
    ['5a ffffffff', /ends early/],
    ['', /ends early/],
    ['00 00', /follow/],
    ['1c', /reserved/],
  ];
  for (const [hex, message] of traps)
    assert.throws(() => cbor(hex), { name: 'ConnectionError', message }, hex.slice(0, 40));
});

test('integers from other encoders arrive as the same numbers, whatever their width and sign', () => {
  const property = fc.property(
    fc.oneof(fc.maxSafeInteger(), fc.integer({ min: -(2 ** 32), max: 2 ** 32 })),
    (n) => {
      const digits = (n < 0 ? -1 - n : n).toString(16);
      assert.equal(cbor(`${n < 0 ? '3b' : '1b'}${digits.padStart(16, '0')}`), n);
      if (digits.length <= 8) assert.equal(cbor(`${n < 0 ? '3a' : '1a'}${digits.padStart(8, '0')}`), n);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test('lists and maps of indefinite length arrive whole, whatever they hold', () => {
  const decoy = '[object Object]';
  assert.deepEqual(cbor(`9f ${hexOf(decoy)} 01 ff`), [decoy, 1]);
  assert.deepEqual(cbor(`bf ${hexOf(decoy)} 01 ff`), { [decoy]: 1 });
  assert.deepEqual(cbor('9f f93e00 f98001 fa3fc00000 ff'), [1.5, -(2 ** -24), 1.5]);
  fc.assert(
    fc.property(value, (sent) => assert.deepEqual(cbor(`9f${hexOf(sent)}ff`), [sent])),
    { seed: 4, numRuns: 500 },
  );
});

test('a call with no arguments is still a valid frame when it arrives', () => {
  const call = {
    kind: 'client.capability.call',
    invocationId: 'i',
    registrationId: 'r',
    offerId: 'o',
    tool: 't',
  };
  assert.deepEqual(hostFrameSchema.parse(roundTrip('cbor', { ...call, args: undefined })), call);
});

test('a small byte string does not keep its whole message alive', () => {
  assert.equal(roundTrip('cbor', [Uint8Array.of(1), 'x'.repeat(9000)])[0].buffer.byteLength, 1);
});

test('JSON that is outside the data model, or is no frame, is refused', () => {
  const bad = [
    '{',
    '7',
    '[{}]',
    '{"kind":"k","__proto__":1}',
    '{"kind":"k","n":1e999}',
    '{"kind":"k","b":{"$bytes":"*"}}',
    '['.repeat(9999) + ']'.repeat(9999),
  ];
  for (const json of bad)
    assert.throws(() => decodeMessage('json', Buffer.from(json), 64), { name: 'ConnectionError' });
});

test('a value that cannot be sent is named by its path', () => {
  const loop = { a: {} };
  loop.a.back = loop;
  const deep = JSON.parse('['.repeat(70) + ']'.repeat(70));
  const cases = [
    [{ list: [0, () => {}] }, /^value\.list\[1\] is a function/],
    [{ n: 1n }, /^value\.n is a bigint/],
    [[Number.NaN], /^value\[0\] is NaN/],
    [{ m: new Map() }, /^value\.m is of type Map/],
    [loop, /^value\.a\.back is a circular/],
    [JSON.parse('{"__proto__":1}'), /^value has a "__proto__"/],
    [deep, /maxDepth \(64\)/],
  ];
  for (const [sent, message] of cases)
    assert.throws(() => roundTrip('cbor', sent), { name: 'UnsendableError', message });
});
