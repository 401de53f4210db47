// This build is as fast for small frames as the default one. It has no native addon, whose strings keep a whole
// message's text alive, no `eval`, and settings of its own that other users of cbor-x cannot change.
import { Decoder, Encoder } from 'cbor-x/index-no-eval';
import { ANY_DEPTH, defaultLimits } from '../limits.js';
import { isRecord } from '../values.js';
import { allocate, detached } from './bytes.js';
import { guardCbor } from './cbor-guard.js';
import { shield, unshield } from './cbor-shield.js';
import type { Codec } from './codec.js';
import { isSurelyWithin } from './value-count.js';

// These options make cbor-x speak plain RFC 8949, and read 8-byte integers as JSON would.
const plain = { useRecords: false, tagUint8Array: false, variableMapSize: true, int64AsNumber: true };
const encoder = new Encoder(plain);
const decoder = new Decoder(plain);
const exact = { ...plain, int64AsNumber: false };
const exactDecoder = new Decoder(exact);

/** cbor-x writes into one shared buffer that only grows. Past this size it is swapped for a small one. */
const LARGEST_KEPT_BUFFER = 1024 * 1024;
const FRESH_BUFFER = 64 * 1024;
const MAJOR_LIST = 4;

/** Whether an item that begins with this byte is an integer of either sign, or a float of any width. */
const isNumber = (first: number) => first < 0x40 || (first >= 0xf9 && first <= 0xfb);

/** Replaces every byte string in a freshly decoded value. */
function mapBytes(value: unknown, replace: (bytes: Uint8Array) => unknown): unknown {
  if (value instanceof Uint8Array) return replace(value);
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) value[at] = mapBytes(value[at], replace);
  } else if (isRecord(value)) {
    for (const key of Object.keys(value)) value[key] = mapBytes(value[key], replace);
  }
  return value;
}

/** Turns each bigint in a freshly decoded value into the nearest number. */
function rounded(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (Array.isArray(value)) return value.map(rounded);
  if (isRecord(value)) for (const key of Object.keys(value)) value[key] = rounded(value[key]);
  return value;
}

/** The list of the `count` items that these parts hold, already encoded. */
export function cborList(parts: readonly Uint8Array[], count: number): Uint8Array {
  const head = count < 24 ? [0x80 + count] : [0x9a, count >>> 24, count >>> 16, count >>> 8, count];
  const list = allocate(parts.reduce((length, part) => length + part.length, head.length));
  list.set(head);
  let at = head.length;
  for (const part of parts) {
    list.set(part, at);
    at += part.length;
  }
  return list;
}

export const cborCodec: Codec = {
  encode(value) {
    const bytes: Uint8Array = encoder.encode(value);
    if (bytes.buffer.byteLength <= LARGEST_KEPT_BUFFER) return bytes;
    // cbor-x has this method but leaves it out of its types.
    if ('useBuffer' in encoder && typeof encoder.useBuffer === 'function')
      encoder.useBuffer(allocate(FRESH_BUFFER));
    return detached(bytes);
  },

  checkCount(bytes, maxValues) {
    if (!isSurelyWithin(bytes.length, maxValues)) guardCbor(bytes, ANY_DEPTH, maxValues);
  },

  decode(message, maxDepth, maxValues = defaultLimits.maxValues) {
    // A plain view, so that byte strings come out as Uint8Array whatever kind of buffer came in.
    const bytes = new Uint8Array(message.buffer, message.byteOffset, message.length);
    const { hasBytes, hasVastNegative, markedTexts } = guardCbor(bytes, maxDepth, maxValues);
    const safe = markedTexts.length > 0 ? shield(bytes, markedTexts) : bytes;
    const value: unknown = hasVastNegative ? rounded(exactDecoder.decode(safe)) : decoder.decode(safe);
    if (markedTexts.length > 0) return unshield(value);
    return hasBytes ? mapBytes(value, detached) : value;
  },

  isList(bytes) {
    const head = bytes[0] ?? 0;
    const info = head & 0x1f;
    const firstItem = bytes[info < 24 || info === 31 ? 1 : 1 + 2 ** (info - 24)];
    // A list that begins with a number is one compact frame.
    return head >> 5 === MAJOR_LIST && (firstItem === undefined || !isNumber(firstItem));
  },

  join: (items) => cborList(items, items.length),
};
