// Without its native addon, cbor-x drops a byte order mark from the start of a long text, which changes
// values and can merge two keys. Such text goes through it behind one extra character, taken off afterwards.
import { isRecord } from '../values.js';
import { detached, encodeText } from './bytes.js';

/** Where a text item and its content start, and how many bytes the content has. */
export interface MarkedText {
  readonly head: number;
  readonly content: number;
  readonly length: number;
}

const SHIELD = '\ufffe';
const SHIELD_BYTES = encodeText(SHIELD);
const MARKS = [encodeText('\ufeff'), SHIELD_BYTES];
/** The head of a text whose length follows in four bytes. */
const LONG_TEXT = 0x7a;
const HEAD_BYTES = 5;

/** Text that begins with the shield gets one too, so that taking one off is never wrong. */
export function needsShield(text: Uint8Array): boolean {
  return MARKS.some((mark) => mark.every((byte, at) => text[at] === byte));
}

/** A copy of guarded CBOR with the shield in front of each marked text. */
export function shield(bytes: Uint8Array, texts: readonly MarkedText[]): Uint8Array {
  const copy = new Uint8Array(bytes.length + texts.length * (HEAD_BYTES + SHIELD_BYTES.length));
  const view = new DataView(copy.buffer);
  let from = 0;
  let at = 0;
  const append = (part: Uint8Array) => {
    copy.set(part, at);
    at += part.length;
  };
  for (const { head, content, length } of texts) {
    append(bytes.subarray(from, head));
    view.setUint8(at, LONG_TEXT);
    view.setUint32(at + 1, length + SHIELD_BYTES.length);
    at += HEAD_BYTES;
    append(SHIELD_BYTES);
    from = content;
  }
  append(bytes.subarray(from));
  return copy.subarray(0, at);
}

/** The value that the bytes held before `shield`. */
export function unshield(value: unknown): unknown {
  if (typeof value === 'string') return value.startsWith(SHIELD) ? value.slice(1) : value;
  if (value instanceof Uint8Array) return detached(value);
  if (Array.isArray(value)) return value.map(unshield);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [unshield(key), unshield(item)]));
}
