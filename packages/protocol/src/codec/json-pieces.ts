import { isRecord } from '../values.js';
import { malformed, type PieceDecoder, type Steps, tooDeep, tooManyValues } from './codec.js';
import { fromJson, parseJson, soleBytesKey } from './json.js';
import { isSurelyWithin, JsonCounter } from './value-count.js';

const [QUOTE, COMMA, COLON, BACKSLASH] = [0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

const LETTER_U = 0x75;

const isMidCharacter = (byte = 0) => byte >> 6 === 2;
const isSpace = (byte?: number) => byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;
const isCloser = (byte?: number) => byte === CLOSE_LIST || byte === CLOSE_OBJECT;
const notJson = () => malformed('it is not JSON');

/** Finds where values end. It checks only the containers that it opens, since `JSON.parse` checks each piece. */
class Cutter {
  at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly pieceBytes: number,
  ) {}

  /** The next byte that is not white space. */
  peek(): number | undefined {
    while (isSpace(this.bytes[this.at])) this.at++;
    return this.bytes[this.at];
  }

  *value(room: number): Steps<unknown> {
    const opener = this.peek();
    if (opener === QUOTE) return yield* this.#text();
    if (opener !== OPEN_LIST && opener !== OPEN_OBJECT) return fromJson(this.#scalar(), room);
    // At the last level an object may yet prove to be bytes.
    if (room < 0 || (room === 0 && opener === OPEN_LIST)) throw tooDeep();
    const [before, after] = opener === OPEN_LIST ? '[]' : '{}';
    const list: unknown[] = [];
    const object: Record<string, unknown> = {};
    const firstKeys = new Set<string>();
    const put = (key: unknown, value: unknown) => {
      if (typeof key !== 'string') throw notJson();
      if (key === '__proto__') throw malformed('"__proto__" is not allowed as a key');
      if (firstKeys.size < 2) firstKeys.add(key);
      object[key] = value;
    };
    let isFirst = true;
    do {
      this.at++;
      const isVacant = this.peek() === COMMA || isCloser(this.peek());
      if (isVacant && !(isFirst && isCloser(this.peek()))) throw notJson();
      isFirst = false;
      const end = this.#endOfRun();
      yield;
      if (end !== undefined) {
        const run = parseJson(this.bytes.subarray(this.at, end), before, after);
        const inner = Math.max(room - 1, 0);
        if (Array.isArray(run)) for (const item of run) list.push(fromJson(item, inner));
        else if (isRecord(run)) for (const key of Object.keys(run)) put(key, fromJson(run[key], inner));
        this.at = end;
      } else if (opener === OPEN_LIST) list.push(yield* this.value(room - 1));
      else {
        const key = this.peek() === QUOTE ? yield* this.#text() : undefined;
        if (this.peek() !== COLON) throw notJson();
        this.at++;
        put(key, yield* this.value(room - 1));
      }
    } while (this.peek() === COMMA);
    if (this.bytes[this.at++] !== (opener === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT)) throw notJson();
    if (opener === OPEN_LIST) return list;
    const bytesKey = soleBytesKey([...firstKeys]);
    if (bytesKey === '$bytes') return fromJson(object, room);
    if (room === 0) throw tooDeep();
    return bytesKey ? { [bytesKey.slice(1)]: object[bytesKey] } : object;
  }

  #scalar(): unknown {
    const { bytes, at: start } = this;
    while (this.at < bytes.length && bytes[this.at] !== COMMA && !isCloser(bytes[this.at])) this.at++;
    return parseJson(bytes.subarray(start, this.at), ' ');
  }

  *#text(): Steps<string> {
    let text = '';
    for (let start = this.at + 1; ; start = this.at) {
      this.at = this.#endOfText(start, start + this.pieceBytes);
      text += parseJson(this.bytes.subarray(start, this.at), '"', '"');
      if (this.bytes[this.at] === QUOTE) break;
      yield;
    }
    this.at++;
    return text;
  }

  /** Where the closing quote is, or else the first place from `limit` on that is within no character or escape. */
  #endOfText(start: number, limit: number): number {
    const { bytes } = this;
    let at = start;
    while (at < bytes.length && bytes[at] !== QUOTE && (at < limit || isMidCharacter(bytes[at])))
      at += bytes[at] !== BACKSLASH ? 1 : bytes[at + 1] === LETTER_U ? 6 : 2;
    if (at >= bytes.length) throw notJson();
    return at;
  }

  /** The comma or bracket after the last member that fits in a piece. Undefined if the first is too long. */
  #endOfRun(): number | undefined {
    const { bytes } = this;
    const limit = Math.min(bytes.length, this.at + this.pieceBytes);
    let end: number | undefined;
    for (let at = this.at, depth = 0; at < limit; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) at = this.#endOfText(at + 1, limit);
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
      else if (isCloser(byte) && depth-- === 0) return at;
      else if (byte === COMMA && depth === 0) end = at;
    }
    return end;
  }
}

export const jsonInPieces: PieceDecoder = function* (bytes, { maxDepth, maxValues }, pieceBytes) {
  const counter = new JsonCounter();
  for (let at = 0; at < bytes.length && !isSurelyWithin(bytes.length, maxValues); at += pieceBytes) {
    if (counter.add(bytes.subarray(at, at + pieceBytes)) > maxValues) throw tooManyValues(maxValues);
    yield;
  }
  const cutter = new Cutter(bytes, pieceBytes);
  const value = yield* cutter.value(maxDepth);
  if (cutter.peek() !== undefined) throw notJson();
  return value;
};
