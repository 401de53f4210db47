import type { RawFrame } from '../frames.js';
import { isRecord, toWireValue } from '../values.js';
import { cborCodec } from './cbor.js';
import { type Codec, type Encoding, malformed } from './codec.js';
import { compact, expand } from './compact.js';
import { jsonCodec } from './json.js';

export const codecs: Readonly<Record<Encoding, Codec>> = { cbor: cborCodec, json: jsonCodec };

const isFrame = (value: unknown): value is RawFrame => isRecord(value) && typeof value.kind === 'string';

/** One frame, which is also a whole message. Throws an `UnsendableError` for a value that cannot be sent. */
export function encodeFrame(encoding: Encoding, frame: RawFrame, maxDepth: number): Uint8Array {
  return codecs[encoding].encode(toWireValue(frame, maxDepth));
}

/** The same for a CBOR link whose peer has agreed to compact frames. */
export function encodeCompactFrame(frame: RawFrame, maxDepth: number): Uint8Array {
  try {
    return cborCodec.encode(toWireValue(compact(frame) ?? frame, maxDepth));
  } catch {
    // This fails too, and says where by the names of the fields.
    return encodeFrame('cbor', frame, maxDepth);
  }
}

function frameOf(value: unknown, encoding: Encoding): RawFrame {
  if (encoding === 'cbor' && Array.isArray(value) && typeof value[0] === 'number')
    return expand(value[0], value);
  if (isFrame(value)) return value;
  throw malformed('a message is a frame or a list of frames, and every frame has a "kind"');
}

/** The frames of one untrusted message. Throws a `ConnectionError` if it is not a frame or a list of them. */
export function decodeMessage(
  encoding: Encoding,
  message: Uint8Array,
  maxDepth: number,
  maxValues?: number,
): readonly RawFrame[] {
  // One level more is allowed for the list that may hold the frames.
  const codec = codecs[encoding];
  const isList = codec.isList(message);
  const value = codec.decode(message, isList ? maxDepth + 1 : maxDepth, maxValues);
  return isList && Array.isArray(value)
    ? value.map((item) => frameOf(item, encoding))
    : [frameOf(value, encoding)];
}
