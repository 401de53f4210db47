import { messageOf } from '../errors.js';
import { defaultLimits } from '../limits.js';
import { isRecord } from '../values.js';
import { allocate, decodeText, encodeText, fromBase64, toBase64 } from './bytes.js';
import { type Codec, MalformedBytes, malformed, tooDeep, tooManyValues } from './codec.js';
import { hasTooManyValues } from './value-count.js';

// Bytes are written {"$bytes": base64}. Data that happens to look like that gains one more "$".
const BYTES_KEY = /^\$+bytes$/;

export function soleBytesKey(keys: readonly string[]): string | undefined {
  const [key] = keys;
  return keys.length === 1 && key !== undefined && BYTES_KEY.test(key) ? key : undefined;
}

/** A wire value as plain JSON, with its bytes spelled out. */
export function toJson(value: unknown): unknown {
  if (value instanceof Uint8Array) return { $bytes: toBase64(value) };
  if (Array.isArray(value)) return value.map(toJson);
  if (!isRecord(value)) return value;
  const keys = Object.keys(value);
  const prefix = soleBytesKey(keys) ? '$' : '';
  const json: Record<string, unknown> = {};
  for (const key of keys) json[prefix + key] = toJson(value[key]);
  return json;
}

/** The reverse of `toJson`, in place, for untrusted input. */
export function fromJson(value: unknown, room: number): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw malformed('numbers must be finite');
  if (Array.isArray(value)) {
    if (room === 0) throw tooDeep();
    for (let at = 0; at < value.length; at++) value[at] = fromJson(value[at], room - 1);
    return value;
  }
  if (!isRecord(value)) return value;
  const keys = Object.keys(value);
  const bytesKey = soleBytesKey(keys);
  if (bytesKey === '$bytes') {
    const bytes = typeof value.$bytes === 'string' ? fromBase64(value.$bytes) : undefined;
    if (!bytes) throw malformed('"$bytes" must be padded base64', MalformedBytes);
    return bytes;
  }
  if (room === 0) throw tooDeep();
  if (bytesKey) return { [bytesKey.slice(1)]: fromJson(value[bytesKey], room - 1) };
  for (const key of keys) {
    if (key === '__proto__') throw malformed('"__proto__" is not allowed as a key');
    value[key] = fromJson(value[key], room - 1);
  }
  return value;
}

/** Plain JSON, from bytes and whatever must be put around them. */
export function parseJson(bytes: Uint8Array, before = '', after = ''): unknown {
  const text = decodeText(bytes);
  if (text === undefined) throw malformed('text must be UTF-8');
  try {
    return JSON.parse(before + text + after);
  } catch (error) {
    // The parser's own message quotes the input, which may hold a token. A place within a piece would mislead.
    throw malformed(`it is not JSON${(!before && / at position \d+/.exec(messageOf(error))?.[0]) || ''}`);
  }
}

const [SPACE, OPEN, COMMA, CLOSE] = [0x20, 0x5b, 0x2c, 0x5d];

export const jsonCodec: Codec = {
  encode: (value) => encodeText(JSON.stringify(toJson(value))),

  checkCount(bytes, maxValues) {
    if (hasTooManyValues(bytes, maxValues)) throw tooManyValues(maxValues);
  },

  decode(bytes, maxDepth, maxValues = defaultLimits.maxValues) {
    jsonCodec.checkCount(bytes, maxValues);
    return fromJson(parseJson(bytes), maxDepth);
  },

  isList: (bytes) => bytes.find((byte) => byte > SPACE) === OPEN,

  join(items) {
    const list = allocate(
      Math.max(
        2,
        items.reduce((length, item) => length + item.length + 1, 1),
      ),
    );
    let at = 0;
    for (const item of items) {
      list[at] = COMMA;
      list.set(item, at + 1);
      at += item.length + 1;
    }
    list[0] = OPEN;
    list[list.length - 1] = CLOSE;
    return list;
  },
};
