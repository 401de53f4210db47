import { check } from '../check.js';
import { allocateOwn, detached } from '../codec/bytes.js';
import { cborInPieces } from '../codec/cbor-pieces.js';
import { isTooManyValues, type Steps } from '../codec/codec.js';
import { jsonInPieces } from '../codec/json-pieces.js';
import { codecs } from '../codec/messages.js';
import { type Failure, messageOf } from '../errors.js';
import type { FrameOf } from '../frames.js';
import { describeIssues } from '../issues.js';
import type { Limits } from '../limits.js';
import { resultSchema, type ToolResult } from '../results.js';
import { isRecord } from '../values.js';
import { fillsLargeBuffer, free } from './spent.js';

/** The buffer is never more than this many times what has arrived, whatever length was declared. */
const GROWTH = 8;

/** Up to this much is decoded in one go: a few milliseconds of work. */
const PIECE_BYTES = 256 * 1024;
const inPieces = { cbor: cborInPieces, json: jsonInPieces };

type Bounds = Pick<Limits, 'maxDepth' | 'maxValues'>;

/** Steps down from the declared length, so that the last growth lands exactly on it and copies little. */
function capacityFor(needed: number, declared: number | undefined): number {
  if (declared === undefined) return needed * 2;
  let capacity = declared;
  while (capacity >= needed * GROWTH) capacity = Math.ceil(capacity / GROWTH);
  return capacity;
}

const invalid = (problem: string): Failure => ({
  code: 'protocol_violation',
  ran: 'maybe',
  detail: `the chunked result is not valid: ${problem}`,
});

/** Gathers chunks, already checked against their `Transfer`, back into a result. */
export class Assembly {
  readonly #start: FrameOf<'result_start'>;
  #buffer: Uint8Array = new Uint8Array(0);
  #length = 0;

  constructor(start: FrameOf<'result_start'>) {
    this.#start = start;
  }

  add(data: Uint8Array): void {
    const needed = this.#length + data.length;
    if (needed > this.#buffer.length) {
      const { byteLength: declared } = this.#start;
      const capacity = capacityFor(needed, declared);
      // A buffer of the declared length will be filled to its end, so it need not be cleared first.
      const grown = capacity === declared ? allocateOwn(capacity) : new Uint8Array(capacity);
      grown.set(this.#buffer.subarray(0, this.#length));
      if (fillsLargeBuffer(this.#buffer)) free(this.#buffer);
      this.#buffer = grown;
    }
    this.#buffer.set(data, this.#length);
    this.#length = needed;
  }

  /** The result, or why the bytes are not one. */
  finish(limits: Bounds): ToolResult | Failure {
    for (const steps = this.finishInSteps(limits); ; ) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }

  /** The same, with pauses if there is much to decode. */
  *finishInSteps(limits: Bounds): Steps<ToolResult | Failure> {
    const { format, attachments = [] } = this.#start;
    const bytes = this.#buffer.subarray(0, this.#length);
    if (format === 'stream') return { content: [{ type: 'blob', data: bytes }] };

    const attached = attachments.reduce((sum, { byteLength }) => sum + byteLength, 0);
    let result: unknown;
    try {
      const encoded = bytes.subarray(attached);
      result =
        encoded.length > PIECE_BYTES
          ? yield* inPieces[format](encoded, limits, PIECE_BYTES)
          : codecs[format].decode(encoded, limits.maxDepth, limits.maxValues);
    } catch (error) {
      if (!isTooManyValues(error)) return invalid(messageOf(error));
      return { code: 'limit_exceeded', ran: 'yes', detail: `the result is too large: ${messageOf(error)}` };
    }
    const blocks: unknown[] = isRecord(result) && Array.isArray(result.content) ? result.content : [];
    let at = 0;
    for (const { block, byteLength } of attachments) {
      const owner = blocks[block];
      if (!isRecord(owner) || 'data' in owner)
        return invalid(`content block ${block} cannot take an attachment`);
      owner.data = detached(bytes.subarray(at, at + byteLength));
      at += byteLength;
    }
    const checked = check(resultSchema, result);
    return checked.success ? checked.data : invalid(describeIssues(checked.error.issues));
  }
}
