// Inputs that are made to cost time, memory or stack. Whether they are refused does not matter here.
import { ConnectionError, decodeMessage } from '#protocol';
import { Deframer } from '../../packages/transport/src/byte-stream/framing.js';

const SIZE = 2 * 1024 * 1024;
/** The least that a host may allow. */
const MAX_VALUES = 1_000_000;
const filled = (unit, encoding, size = SIZE) =>
  Buffer.alloc(size - (size % Buffer.byteLength(unit, encoding)), unit, encoding);
const cbor = (before, unit, after = '', size = SIZE) =>
  Buffer.concat([Buffer.from(before, 'hex'), filled(unit, 'hex', size), Buffer.from(after, 'hex')]);
const json = (before, unit, after = '', size = SIZE) =>
  Buffer.from(before + filled(unit, 'utf8', size) + after);
const keys = (count, spell) => Array.from({ length: count }, (_, at) => spell(String(at).padStart(8, '0')));

const decoding = (encoding, make) => () => {
  try {
    decodeMessage(encoding, make(), 64, MAX_VALUES);
  } catch (error) {
    if (!(error instanceof ConnectionError)) throw error;
  }
};

const reading =
  (encoding, make, pieceBytes = 65_536) =>
  () => {
    const stream = make();
    const deframer = new Deframer(SIZE, { message() {}, noise() {}, fault() {} }, encoding);
    for (let at = 0; at < stream.length; at += pieceBytes)
      deframer.push(stream.subarray(at, at + pieceBytes));
    deframer.end();
  };

export const burdens = {
  'cbor: lists in lists': decoding('cbor', () => cbor('', '81', '00')),
  'cbor: open maps in maps': decoding('cbor', () => cbor('', 'bf6161')),
  'cbor: a list that claims 2^64 items': decoding('cbor', () => cbor('9bffffffffffffffff', '00')),
  'cbor: bytes that claim 4 GiB': decoding('cbor', () => cbor('5affffffff', '00')),
  'cbor: a bignum': decoding('cbor', () => cbor('c25a00200000', 'ff')),
  'cbor: too many empty maps': decoding('cbor', () => cbor('9f', 'a0', 'ff')),
  'cbor: as many byte strings as are allowed': decoding('cbor', () => cbor('9f', '40', 'ff', 62_000)),
  'cbor: texts with a byte order mark': decoding('cbor', () => cbor('9f', '63efbbbf', 'ff', 400_000)),
  'cbor: compact frames': decoding('cbor', () => cbor('9f', '8101', 'ff', 390_000)),
  'cbor: many keys': decoding('cbor', () =>
    Buffer.concat([
      Buffer.of(0xbf),
      Buffer.from(keys(100_000, (key) => `h${key}\0`).join('')),
      Buffer.of(0xff),
    ]),
  ),
  'json: lists in lists': decoding('json', () => json('', '[', ']'.repeat(240_000), 240_000)),
  'json: too many empty objects': decoding('json', () => json('[', '{},', '0]')),
  'json: too many byte strings, escaped': decoding('json', () => json('[', '{"\\u0024bytes":""},', '0]')),
  'json: padding without end': decoding('json', () => json('{"$bytes":"', '=', 'AAAA"}')),
  'json: dollars without end': decoding('json', () => json('{"', '$', '":0}')),
  'json: digits without end': decoding('json', () => json('0.', '1')),
  'json: many keys': decoding('json', () => Buffer.from(`{${keys(100_000, (key) => `"k${key}":0`)}}`)),
  'framing: a log with no line break': reading('json', () => filled('x', 'utf8', 16 * SIZE)),
  'framing: kinds and spaces': reading('json', () => json('{"a":', `"kind"${' '.repeat(5_000)}`, '\n')),
  'framing: false starts of a record': reading('cbor', () => cbor('', '78ff', '', SIZE / 2), SIZE),
  'framing: a line that comes a byte at a time': reading(
    'json',
    () => json('{"kind":"link.x"', ' ', '}\n', SIZE - 20),
    1,
  ),
  'framing: empty records': reading('cbor', () => cbor('', 'ff43423100000000')),
  'framing: a record that comes a byte at a time': reading('cbor', () => cbor('ff43423100200000', '00'), 1),
};
