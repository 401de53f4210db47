import { HEAD_ROOM } from '../chunks/spent.js';
import { allocateOwn } from '../codec/bytes.js';
import { type Encoding, isTooManyValues } from '../codec/codec.js';
import { codecs, encodeCompactFrame, encodeFrame } from '../codec/messages.js';
import { messageOf, UnsendableError } from '../errors.js';
import type { RawFrame } from '../frames.js';
import { describeLimit, type Limits } from '../limits.js';

export interface EncodingTerms {
  readonly encoding: Encoding;
  /** Whether the peer has agreed to be sent compact frames. */
  readonly compact?: boolean;
  readonly limits: Limits;
}

/** Smaller chunks are not worth a buffer of their own. */
export const SMALLEST_RECYCLED = 32 * 1024;
const NO_BYTES = new Uint8Array(0);
/** CBOR's head for a byte string with a four-byte length. */
const LONG_BYTES = 0x5a;

/**
 * Encodes one link's frames. Large chunks go into buffers that are used again once the peer has them: V8
 * answers every few MiB of fresh buffers with a full collection, which would halve the rate of bulk.
 */
export class FrameEncoder {
  readonly #terms: EncodingTerms;
  readonly #lent = new WeakSet<Uint8Array>();
  #spare: ArrayBufferLike[] = [];

  constructor(terms: EncodingTerms) {
    this.#terms = terms;
  }

  /** Throws only an `UnsendableError`. */
  encode(frame: RawFrame): Uint8Array {
    const { limits } = this.#terms;
    const isCall = frame.kind === 'client.capability.call' || frame.kind === 'client.capability.service_call';
    const limit =
      isCall && limits.maxArgumentBytes < limits.maxMessageBytes ? 'maxArgumentBytes' : 'maxMessageBytes';
    const bytes =
      frame.kind === 'client.capability.result_chunk' ? this.#encodeChunk(frame) : this.#encodeAny(frame);
    if (bytes.length <= limits[limit]) return bytes;
    throw new UnsendableError(
      'limit_exceeded',
      `${bytes.length} bytes is over ${describeLimit(limits, limit)}`,
    );
  }

  /** Takes back a frame that nothing will read again. True if its buffer is kept for another. */
  recycle(frame: Uint8Array): boolean {
    return frame.length > SMALLEST_RECYCLED && this.#lent.delete(frame) && this.#spare.push(frame.buffer) > 0;
  }

  dropSpares(): void {
    if (this.#spare.length > 0) this.#spare = [];
  }

  #encodeAny(frame: RawFrame): Uint8Array {
    const { encoding, compact, limits } = this.#terms;
    try {
      const bytes = compact
        ? encodeCompactFrame(frame, limits.maxDepth)
        : encodeFrame(encoding, frame, limits.maxDepth);
      // The peer would end the link for it, and with it every other call.
      codecs[encoding].checkCount(bytes, limits.maxValues);
      return bytes;
    } catch (error) {
      if (error instanceof UnsendableError) throw error;
      throw new UnsendableError(isTooManyValues(error) ? 'limit_exceeded' : 'unencodable', messageOf(error));
    }
  }

  #encodeChunk(frame: RawFrame): Uint8Array {
    const { kind, invocationId, index, data } = frame;
    if (this.#terms.encoding !== 'cbor' || !(data instanceof Uint8Array) || data.length < SMALLEST_RECYCLED) {
      return this.#encodeAny(frame);
    }
    // The data comes last, so the frame is this with its final byte, an empty byte string, replaced.
    const head = this.#encodeAny({ kind, invocationId, index, data: NO_BYTES });
    const length = head.length + 4 + data.length;
    const spare = this.#spare.pop();
    const buffer = spare && spare.byteLength >= length ? spare : allocateOwn(length + HEAD_ROOM).buffer;
    const bytes = new Uint8Array(buffer, 0, length);
    bytes.set(head);
    bytes[head.length - 1] = LONG_BYTES;
    new DataView(buffer).setUint32(head.length, data.length);
    bytes.set(data, head.length + 4);
    this.#lent.add(bytes);
    return bytes;
  }
}
