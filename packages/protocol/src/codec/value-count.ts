import { isRecord } from '../values.js';

/** What each kind of value counts toward `maxValues`. They are roughly in proportion to its size in memory. */
export const COUNTS = { scalar: 1, text: 2, container: 4, bytes: 16 } as const;

/** Whether this many bytes, in either encoding, are too few to hold more than `maxValues`. */
export const isSurelyWithin = (length: number, maxValues: number): boolean =>
  length * COUNTS.bytes <= maxValues;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const DOLLAR = 0x24;
const NEWLINE = 0x0a;
const CLOSE_LIST = 0x5d;
const CLOSE_OBJECT = 0x7d;
const OPEN_OBJECT = 0x7b;
const COLON = 0x3a;
const SPACE = 0x20;
/** The key and its closing quote. Any of its letters may be written as an escape of six. */
const BYTES_KEY = '$bytes"';
const LONGEST_BYTES_KEY = 6 * BYTES_KEY.length;
const unescaped = (text: string) =>
  text.replace(/\\u([\da-f]{4})/gi, (_escape, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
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
  /** How much of `{"$bytes": "…"}` the last tokens were. Only the whole of it is a byte string. */
  #matched: 'nothing' | 'brace' | 'key' | 'text' = 'nothing';
  /** What has come of an object's first key, while that may yet be `$bytes`. */
  #key = '';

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
        this.count += COUNTS.text;
        if (this.#matched !== 'brace') this.#matched = this.#matched === 'key' ? 'text' : 'nothing';
        this.#key = '';
        this.#inText = true;
        return at + 1;
      }
      const kind = KINDS[byte];
      if (kind === OPENER) this.count += COUNTS.container;
      else if (kind === OTHER && !this.#inScalar) this.count += COUNTS.scalar;
      this.#inScalar = kind === OTHER;
      if (byte === CLOSE_OBJECT && this.#matched === 'text') this.count += BYTES_SURCHARGE;
      if (byte > SPACE && byte !== COLON) this.#matched = byte === OPEN_OBJECT ? 'brace' : 'nothing';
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
    if (this.#matched === 'brace') this.#readKey(bytes, from, at);
    return at;
  }

  #readKey(bytes: Uint8Array, from: number, to: number): void {
    const mayMatch = this.#key !== '' || bytes[from] === DOLLAR || bytes[from] === BACKSLASH;
    if (!mayMatch || this.#key.length + to - from > LONGEST_BYTES_KEY) {
      this.#matched = 'nothing';
      return;
    }
    for (let at = from; at < to; at++) this.#key += String.fromCharCode(bytes[at] ?? 0);
    if (!this.#inText) this.#matched = unescaped(this.#key) === BYTES_KEY ? 'key' : 'nothing';
  }
}

/** Whether JSON holds more than `maxValues`. Ask before parsing it. */
export function hasTooManyValues(json: Uint8Array, maxValues: number): boolean {
  return !isSurelyWithin(json.length, maxValues) && new JsonCounter().add(json) > maxValues;
}

/** Far more than the `jsonrpc`, `id` and `method` of a message take. */
const LONGEST_OUTLINE = 4_096;

/** JSON with every list and object inside the outermost one left empty. Undefined if that is long, or not JSON. */
function outlineOf(json: Uint8Array): unknown {
  const kept: number[] = [];
  let [depth, inText, escaped] = [0, false, false];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at] ?? 0;
    const before = depth;
    if (byte === QUOTE && !escaped) inText = !inText;
    else if (!inText && KINDS[byte] === OPENER) depth++;
    else if (!inText && (byte === CLOSE_LIST || byte === CLOSE_OBJECT)) depth--;
    escaped = byte === BACKSLASH && !escaped;
    if ((before <= 1 || depth <= 1) && kept.push(byte) > LONGEST_OUTLINE) return undefined;
  }
  try {
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(kept)));
  } catch {
    return undefined;
  }
}

/** Whose a JSON-RPC message is, when it holds too many values to be parsed. Only requests and replies have an id. */
export function rpcHeadOf(json: Uint8Array): { readonly id?: string | number; readonly isReply: boolean } {
  const outline = outlineOf(json);
  if (!isRecord(outline) || outline.jsonrpc !== '2.0') return { isReply: false };
  const { id, method } = outline;
  const isReply = method === undefined;
  return typeof id === 'string' || typeof id === 'number' ? { id, isReply } : { isReply };
}
