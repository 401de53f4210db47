import type { Encoding } from '#protocol';
import type { Quirk } from './transcript.js';

const JSON_INTEGER = /("(?:add|forms|length|chunks)":\d+)(?=[,}])/g;
/** A CBOR key, after the byte that gives its length. */
const CBOR_KEYS = ['cadd', 'eforms', 'flength', 'fchunks'];
const CBOR_SMALL_INTEGERS = 24;
const CBOR_FLOAT_64 = 0xfb;

function cborFloats(message: Buffer): Buffer {
  const keyed = new RegExp(`(${CBOR_KEYS.join('|')})(.)`, 'gs');
  const text = message.toString('latin1').replace(keyed, (whole, key: string, head: string) => {
    const value = head.charCodeAt(0);
    if (value >= CBOR_SMALL_INTEGERS) return whole;
    const float = Buffer.alloc(9, CBOR_FLOAT_64);
    float.writeDoubleBE(value, 1);
    return key + float.toString('latin1');
  });
  return Buffer.from(text, 'latin1');
}

const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The same message as another encoder might write it: `1.0` for `1`, and `\u00e9` for `é`. */
export function respell(encoding: Encoding, message: Uint8Array, quirks: readonly Quirk[]): Uint8Array {
  const bytes = Buffer.from(message);
  if (encoding === 'cbor') return quirks.includes('floats') ? cborFloats(bytes) : bytes;
  let text = bytes.toString();
  if (quirks.includes('floats')) text = text.replace(JSON_INTEGER, '$1.0');
  if (quirks.includes('escapes')) text = text.replace(/[\u0080-\uffff]/g, escaped);
  return Buffer.from(text);
}

/** Cuts a write where a reader is likeliest to trip: in a CBOR header, inside a character, and before the last byte. */
export function piecesOf(bytes: Uint8Array): Uint8Array[] {
  const insideCharacter = bytes.findIndex((byte) => byte >> 6 === 0b10);
  const cuts = [6, insideCharacter, bytes.length - 1].filter((at) => at > 0 && at < bytes.length);
  const ends = [...new Set([...cuts, bytes.length])].sort((one, other) => one - other);
  return ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
}
