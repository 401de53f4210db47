import { type Encoding, encodeFrame, type RawFrame } from '#protocol';

/** Up to 23 items, the head of a CBOR list is this plus their number. */
const CBOR_SHORT_LIST = 0x80;
const MOST_FRAMES = 23;

/** One message of a few frames: the frame itself if it is alone, or else a list. */
export function encodeBatch(encoding: Encoding, frames: readonly RawFrame[], maxDepth: number): Uint8Array {
  if (frames.length > MOST_FRAMES) throw new RangeError(`A batch holds at most ${MOST_FRAMES} frames.`);
  const items = frames.map((frame) => Buffer.from(encodeFrame(encoding, frame, maxDepth)));
  if (items.length === 1) return Buffer.concat(items);
  if (encoding === 'json') return Buffer.from(`[${items.join(',')}]`);
  return Buffer.concat([Uint8Array.of(CBOR_SHORT_LIST + items.length), ...items]);
}
