import { decodeText, isText } from './bytes.js';
import { CborCursor, INDEFINITE } from './cbor-cursor.js';
import { type MarkedText, needsShield } from './cbor-shield.js';
import { malformed, tooDeep } from './codec.js';
import { COUNTS } from './value-count.js';

/** What a scan found that needs attention after decoding. */
interface CborScan {
  readonly hasBytes: boolean;
  /** An integer below -2^53, which cbor-x would round twice. */
  readonly hasVastNegative: boolean;
  /** The keys and text values that must be shielded from cbor-x, in the order they come. */
  readonly markedTexts: readonly MarkedText[];
}

/** Up to here, comparing each key with those before it is cheaper than building a set. */
const FEW_KEYS = 12;
const PROTO = new TextEncoder().encode('__proto__');

class Scanner extends CborCursor implements CborScan {
  hasBytes = false;
  hasVastNegative = false;
  readonly markedTexts: MarkedText[] = [];
  /** Start and length of each key of the maps now open. */
  readonly #keys: number[] = [];
  #keyCount = 0;

  item(room: number): void {
    const head = this.at;
    const first = this.head();
    const major = first >> 5;
    if (major === 7) {
      this.#simple(first);
      return;
    }
    if (major === 6) throw malformed('CBOR tags are not allowed');
    const argument = this.argument(first);
    if (major === 4 || major === 5) {
      if (room === 0) throw tooDeep();
      if (major === 5) this.#map(argument, room - 1);
      else for (let done = 0; this.hasMore(done, argument); done++) this.item(room - 1);
    } else if (argument === INDEFINITE) {
      throw malformed('only CBOR arrays and maps may have an indefinite length');
    } else if (major === 2) {
      this.hasBytes = true;
      this.skip(argument);
    } else if (major === 3) {
      this.#text(head, argument);
    } else if (major === 1 && argument > Number.MAX_SAFE_INTEGER) {
      this.hasVastNegative = true;
    }
  }

  #simple(first: number): void {
    if (first >= 0xf4 && first <= 0xf6) return;
    if (first < 0xf9 || first > 0xfb) throw malformed('the only CBOR simple values are false, true and null');
    const exponentMask = first === 0xf9 ? 0x7c00 : first === 0xfa ? 0x7f80 : 0x7ff0;
    const leading = (this.byte() << 8) | this.byte();
    if ((leading & exponentMask) === exponentMask) throw malformed('numbers must be finite');
    this.skip((2 << (first - 0xf9)) - 2);
  }

  /** Steps over valid UTF-8. Short ASCII is checked in place. */
  #text(head: number, length: number): void {
    const { bytes, at: start } = this;
    this.skip(length);
    if (length <= 256) {
      let bits = 0;
      for (let at = start; at < start + length; at++) bits |= bytes[at] ?? 0;
      if (bits < 0x80) return;
    }
    const text = bytes.subarray(start, this.at);
    if (!isText(text)) throw malformed('text must be UTF-8');
    if (needsShield(text)) this.markedTexts.push({ head, content: start, length });
  }

  #map(length: number, room: number): void {
    const base = this.#keyCount;
    for (let done = 0; this.hasMore(done, length); done++) {
      const head = this.at;
      const first = this.byte();
      const size = first >> 5 === 3 ? this.argument(first) : INDEFINITE;
      if (size === INDEFINITE) throw malformed('map keys must be text');
      const start = this.at;
      this.#text(head, size);
      if (size === PROTO.length && this.#matches(start, PROTO, 0, size)) {
        throw malformed('"__proto__" is not allowed as a key');
      }
      this.#keys[this.#keyCount++] = start;
      this.#keys[this.#keyCount++] = size;
      this.values += COUNTS.text;
      this.item(room);
    }
    if (this.#repeatsKey(base)) throw malformed('a map repeats a key');
    this.#keyCount = base;
  }

  #matches(start: number, other: Uint8Array, otherStart: number, size: number): boolean {
    for (let at = 0; at < size; at++) if (this.bytes[start + at] !== other[otherStart + at]) return false;
    return true;
  }

  #repeatsKey(base: number): boolean {
    const keys = this.#keys;
    const seen = this.#keyCount - base > 2 * FEW_KEYS ? new Set<string | undefined>() : undefined;
    for (let key = base; key < this.#keyCount; key += 2) {
      const start = keys[key] ?? 0;
      const size = keys[key + 1] ?? 0;
      if (seen) {
        if (seen.size === seen.add(decodeText(this.bytes.subarray(start, start + size))).size) return true;
        continue;
      }
      for (let earlier = base; earlier < key; earlier += 2) {
        if (keys[earlier + 1] === size && this.#matches(start, this.bytes, keys[earlier] ?? 0, size))
          return true;
      }
    }
    return false;
  }
}

/**
 * Checks that untrusted bytes are one CBOR item in the wire's data model, in time linear in their length.
 * cbor-x must see nothing else: it honours tags (which build cycles, RegExps and slow bignums), recurses
 * without bound, and silently repairs bad UTF-8, repeated keys and `__proto__`.
 */
export function guardCbor(bytes: Uint8Array, maxDepth: number, maxValues: number): CborScan {
  const scanner = new Scanner(bytes, maxValues);
  scanner.item(maxDepth);
  scanner.expectEnd();
  return scanner;
}
