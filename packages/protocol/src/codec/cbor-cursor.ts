import { malformed, tooManyValues } from './codec.js';
import { COUNTS } from './value-count.js';

export const INDEFINITE = -1;
const BREAK = 0xff;
const { scalar, bytes: byteString, text, container } = COUNTS;
const COUNT_BY_MAJOR = [scalar, scalar, byteString, text, container, container, scalar, scalar];

/** A place in untrusted CBOR, with a count of the values before it. It never moves past the end. */
export class CborCursor {
  at = 0;
  values = 0;

  constructor(
    readonly bytes: Uint8Array,
    readonly maxValues: number,
  ) {}

  /** The first byte of an item, which is then counted. */
  head(): number {
    const first = this.byte();
    this.values += COUNT_BY_MAJOR[first >> 5] ?? scalar;
    if (this.values > this.maxValues) throw tooManyValues(this.maxValues);
    return first;
  }

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw malformed('the CBOR ends early');
    return byte;
  }

  skip(length: number): void {
    if (length === INDEFINITE) throw malformed('only CBOR arrays and maps may have an indefinite length');
    if (length > this.bytes.length - this.at) throw malformed('the CBOR ends early');
    this.at += length;
  }

  argument(first: number): number {
    const info = first & 0x1f;
    if (info < 24) return info;
    if (info === 31) return INDEFINITE;
    if (info > 27) throw malformed('the CBOR has a reserved length code');
    let value = 0;
    for (let left = 1 << (info - 24); left > 0; left--) value = value * 256 + this.byte();
    return value;
  }

  /** Steps over the break that ends a container of indefinite length. */
  hasMore(done: number, length: number): boolean {
    if (length !== INDEFINITE) return done < length;
    if (this.bytes[this.at] !== BREAK) return true;
    this.at++;
    return false;
  }

  expectEnd(): void {
    if (this.at !== this.bytes.length) throw malformed('bytes follow the CBOR item');
  }
}
