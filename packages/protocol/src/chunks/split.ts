import type { Encoding } from '../codec/codec.js';
import { codecs } from '../codec/messages.js';
import type { FrameOf } from '../frames.js';
import type { Limits } from '../limits.js';
import type { ToolResult } from '../results.js';
import { toWireValue } from '../values.js';

interface SplitResult {
  readonly start: FrameOf<'result_start'>;
  /** The bytes to send, in order. Binary blocks are the tool's own buffers, not copies. */
  readonly parts: readonly Uint8Array[];
}

/** The chunk size to use. Half a message leaves room for base64 and the rest of the frame. */
export function chunkSize(limits: Limits): number {
  return Math.min(limits.chunkBytes, Math.floor(limits.maxMessageBytes / 2));
}

/** Lays a result out for chunking: binary blocks raw, then the result without them, encoded. */
export function splitResult(
  invocationId: string,
  result: ToolResult,
  format: Encoding,
  maxDepth: number,
): SplitResult {
  const parts: Uint8Array[] = [];
  const attachments: { block: number; byteLength: number }[] = [];
  const content = result.content.map((item, block) => {
    if (!(item.data instanceof Uint8Array)) return item;
    parts.push(item.data);
    attachments.push({ block, byteLength: item.data.length });
    return { ...item, data: undefined };
  });
  parts.push(codecs[format].encode(toWireValue({ ...result, content }, maxDepth)));
  const byteLength = parts.reduce((sum, part) => sum + part.length, 0);
  return {
    start: { kind: 'client.capability.result_start', invocationId, format, byteLength, attachments },
    parts,
  };
}

export function* slices(bytes: Uint8Array, size: number): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
