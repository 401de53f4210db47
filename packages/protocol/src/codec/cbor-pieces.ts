import { cborCodec, cborList } from './cbor.js';
import { CborCursor, INDEFINITE } from './cbor-cursor.js';
import { malformed, type PieceDecoder, type Steps, tooDeep } from './codec.js';

const [BYTES, TEXT, LIST, MAP] = [2, 3, 4, 5];

/** Finds where items end. It checks only the containers that it opens, since the codec checks each piece. */
class Cutter extends CborCursor {
  /** Steps over one item, unless that would take it past `limit`. */
  fits(room: number, limit: number): boolean {
    const first = this.head();
    const major = first >> 5;
    const length = this.argument(first);
    if (major === BYTES || major === TEXT) this.skip(length);
    else if (major === LIST || major === MAP) {
      if (room === 0) throw tooDeep();
      for (let done = 0; this.hasMore(done, length); done++)
        if (!this.fits(room - 1, limit) || (major === MAP && !this.fits(room - 1, limit))) return false;
    }
    return this.at <= limit;
  }

  /** Decodes the next items of a container, as many as fit in a piece. That is none if the first is too long. */
  run(most: number, room: number, pieceBytes: number): unknown[] {
    const start = this.at;
    let count = 0;
    for (; count !== most; count++) {
      const { at, values } = this;
      if (this.hasMore(count, most) && this.fits(room, start + pieceBytes)) continue;
      this.at = at;
      this.values = values;
      break;
    }
    const piece = cborList([this.bytes.subarray(start, this.at)], count);
    const items = cborCodec.decode(piece, room + 1, Infinity);
    return Array.isArray(items) ? items : [];
  }

  *item(room: number, pieceBytes: number): Steps<unknown> {
    const start = this.at;
    const major = (this.bytes[start] ?? 0) >> 5;
    if (major !== LIST && major !== MAP) {
      this.fits(room, Infinity);
      return cborCodec.decode(this.bytes.subarray(start, this.at), room);
    }
    if (room === 0) throw tooDeep();
    const length = this.argument(this.head());
    const total = major === MAP && length !== INDEFINITE ? 2 * length : length;
    const list: unknown[] = [];
    const map: Record<string, unknown> = {};
    let [done, key] = [0, ''];
    while (this.hasMore(done, total)) {
      const items = this.run(total === INDEFINITE ? total : total - done, room - 1, pieceBytes);
      yield;
      if (items.length === 0) items.push(yield* this.item(room - 1, pieceBytes));
      for (const item of items) {
        if (major === LIST) list.push(item);
        else if (done % 2 === 1) map[key] = item;
        else key = checkedKey(item, map);
        done++;
      }
    }
    if (major === MAP && done % 2 === 1) throw malformed('a map key has no value');
    return major === MAP ? map : list;
  }
}

function checkedKey(key: unknown, map: object): string {
  if (typeof key !== 'string') throw malformed('map keys must be text');
  if (key === '__proto__') throw malformed('"__proto__" is not allowed as a key');
  if (Object.hasOwn(map, key)) throw malformed('a map repeats a key');
  return key;
}

export const cborInPieces: PieceDecoder = function* (bytes, { maxDepth, maxValues }, pieceBytes) {
  const cutter = new Cutter(bytes, maxValues);
  const value = yield* cutter.item(maxDepth, pieceBytes);
  cutter.expectEnd();
  return value;
};
