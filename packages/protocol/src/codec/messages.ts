import type { RawFrame } from '../frames.js';
import { isRecord, toWireValue } from '../values.js';
import { cborCodec } from './cbor.js';
import { type Codec, type Encoding, malformed } from './codec.js';
import { jsonCodec } from './json.js';

export const codecs: Readonly<Record<Encoding, Codec>> = { cbor: cborCodec, json: jsonCodec };

const isFrame = (value: unknown): value is RawFrame => isRecord(value) && typeof value.kind === 'string';

/** One frame, which is also a whole message. Throws an `UnsendableError` for a value that cannot be sent. */
export function encodeFrame(encoding: Encoding, frame: RawFrame, maxDepth: number): Uint8Array {
  return codecs[encoding].encode(toWireValue(frame, maxDepth));
}

/** The frames of one untrusted message. Throws a `ConnectionError` if it is not a frame or a list of them. */
export function decodeMessage(
  encoding: Encoding,
  message: Uint8Array,
  maxDepth: number,
): readonly RawFrame[] {
  // One level more is allowed for the list that may hold the frames.
  const codec = codecs[encoding];
  const value = codec.decode(message, codec.isList(message) ? maxDepth + 1 : maxDepth);
  const frames: unknown[] = Array.isArray(value) ? value : [value];
  if (frames.every(isFrame)) return frames;
  throw malformed('a message is a frame or a list of frames, and every frame has a "kind"');
}
