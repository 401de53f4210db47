/** What each kind of value counts toward `maxValues`. They are roughly in proportion to its size in memory. */
export const COUNTS = { scalar: 1, text: 2, container: 4, bytes: 16 } as const;

/** Whether this many bytes, in either encoding, are too few to hold more than `maxValues`. */
export const isSurelyWithin = (length: number, maxValues: number): boolean =>
  length * COUNTS.bytes <= maxValues;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const DOLLAR = 0x24;
const NEWLINE = 0x0a;
const BYTES_KEY = new TextEncoder().encode('$bytes"');
/** With its object, its key and its text, this makes `{"$bytes": "…"}` count as a byte string. */
const BYTES_SURCHARGE = COUNTS.bytes - COUNTS.container - 2 * COUNTS.text;

const [OTHER, SEPARATOR, OPENER] = [0, 1, 2];
const KINDS = new Uint8Array(256).fill(SEPARATOR, 0, 0x21);
for (const char of ',:]}') KINDS[char.charCodeAt(0)] = SEPARATOR;
for (const char of '[{') KINDS[char.charCodeAt(0)] = OPENER;

/** Counts the values in JSON as its bytes arrive, and builds none of them. It does not check the syntax. */
export class JsonCounter {
  count = 0;
  #inText = false;
  #escaped = false;
  #inScalar = false;

  /** Returns the count so far. */
  add(bytes: Uint8Array): number {
    for (let at = 0; at < bytes.length; )
      at = this.#inText ? this.#skipText(bytes, at) : this.#countUpToText(bytes, at);
    return this.count;
  }

  #countUpToText(bytes: Uint8Array, from: number): number {
    for (let at = from; at < bytes.length; at++) {
      const byte = bytes[at] ?? 0;
      if (byte === QUOTE) {
        const isBytes =
          bytes[at + 1] === DOLLAR && BYTES_KEY.every((one, index) => bytes[at + 1 + index] === one);
        this.count += COUNTS.text + (isBytes ? BYTES_SURCHARGE : 0);
        this.#inText = true;
        return at + 1;
      }
      const kind = KINDS[byte];
      if (kind === OPENER) this.count += COUNTS.container;
      else if (kind === OTHER && !this.#inScalar) this.count += COUNTS.scalar;
      this.#inScalar = kind === OTHER;
    }
    return bytes.length;
  }

  /** No text holds a line break, so one ends it: a stray quote cannot hide the lines that follow. */
  #skipText(bytes: Uint8Array, from: number): number {
    let escaped = this.#escaped;
    let at = from;
    while (at < bytes.length && this.#inText) {
      const byte = bytes[at++];
      if (byte === NEWLINE || (byte === QUOTE && !escaped)) this.#inText = false;
      escaped = byte === BACKSLASH && !escaped;
    }
    this.#escaped = escaped;
    return at;
  }
}

/** Whether JSON holds more than `maxValues`. Ask before parsing it. */
export function hasTooManyValues(json: Uint8Array, maxValues: number): boolean {
  return !isSurelyWithin(json.length, maxValues) && new JsonCounter().add(json) > maxValues;
}
