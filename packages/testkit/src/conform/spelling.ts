import { type Encoding, isRecord, type RawFrame, toJson, toWireValue } from '#protocol';

/**
 * A lawful way to write a frame that our own encoders never take. `floats` writes each whole number with a
 * fraction. `roundabout` turns the keys around, and has spaces and escapes in JSON, and in CBOR the longest heads,
 * open-ended lists and maps, and short floats.
 */
export type Spelling = 'floats' | 'roundabout';

const escapeOf = (unit: string) =>
  unit === '/' ? '\\/' : `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

function inJson(value: unknown, spelling: Spelling): string {
  const plain = spelling === 'floats';
  const spell = (part: unknown) => inJson(part, spelling);
  if (Array.isArray(value)) return `[${value.map(spell).join(plain ? ',' : ' , ')}]`;
  if (isRecord(value)) {
    const members = Object.entries(value).map(([key, item]) => [spell(key), spell(item)]);
    if (plain) return `{${members.map((member) => member.join(':'))}}`;
    return `{ ${members.reverse().map((member) => member.join(' :\t'))} }`;
  }
  const text = JSON.stringify(value);
  if (!plain) return text.replace(/[^ -~]|\//g, escapeOf);
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}

const MAJOR = { whole: 0, negative: 1, bytes: 2, text: 3, list: 4, map: 5, simple: 7 };
const [FOUR_BYTES, EIGHT_BYTES, OPEN_ENDED] = [26, 27, 31];
const [FALSE, TRUE, NULL, BREAK] = [0xf4, 0xf5, 0xf6, 0xff];

function head(major: number, argument: number, longest: boolean): Buffer {
  if (argument < 24 && !longest) return Buffer.of((major << 5) | argument);
  const width = longest ? 8 : argument < 2 ** 8 ? 1 : argument < 2 ** 16 ? 2 : 4;
  const digits = Buffer.alloc(8);
  digits.writeBigUInt64BE(BigInt(argument));
  return Buffer.of((major << 5) | (24 + Math.log2(width)), ...digits.subarray(-width));
}

function float(value: number, short: boolean): Buffer {
  const digits = Buffer.alloc(short ? 4 : 8);
  if (short) digits.writeFloatBE(value);
  else digits.writeDoubleBE(value);
  return Buffer.of((MAJOR.simple << 5) | (short ? FOUR_BYTES : EIGHT_BYTES), ...digits);
}

function inCbor(value: unknown, spelling: Spelling): Uint8Array[] {
  const odd = spelling === 'roundabout';
  const holding = (major: number, count: number, parts: readonly unknown[]) => [
    odd ? Buffer.of((major << 5) | OPEN_ENDED) : head(major, count, false),
    ...parts.flatMap((part) => inCbor(part, spelling)),
    odd ? Buffer.of(BREAK) : Buffer.of(),
  ];
  if (typeof value === 'number') {
    if (!odd || !Number.isSafeInteger(value)) return [float(value, odd && Math.fround(value) === value)];
    return [value < 0 ? head(MAJOR.negative, -1 - value, true) : head(MAJOR.whole, value, true)];
  }
  if (typeof value === 'string') return [head(MAJOR.text, Buffer.byteLength(value), odd), Buffer.from(value)];
  if (value instanceof Uint8Array) return [head(MAJOR.bytes, value.length, odd), value];
  if (Array.isArray(value)) return holding(MAJOR.list, value.length, value);
  if (!isRecord(value)) return [Buffer.of(value === null ? NULL : value ? TRUE : FALSE)];
  const entries = Object.entries(value);
  return holding(MAJOR.map, entries.length, (odd ? entries.reverse() : entries).flat());
}

export function spell(encoding: Encoding, frame: RawFrame, spelling: Spelling, maxDepth: number): Uint8Array {
  const value = toWireValue(frame, maxDepth);
  if (encoding === 'json') return Buffer.from(inJson(toJson(value), spelling));
  return Buffer.concat(inCbor(value, spelling));
}
