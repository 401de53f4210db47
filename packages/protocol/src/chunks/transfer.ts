import type { FrameOf } from '../frames.js';

/** How much of a chunked result has arrived. */
export interface Transfer {
  /** The length that `result_start` promised, if it did. */
  readonly declared: number | undefined;
  readonly chunkCount: number;
  readonly byteLength: number;
}

/** These functions return a string to say which rule a frame broke. */
export function startTransfer({ byteLength, attachments = [] }: FrameOf<'result_start'>): Transfer | string {
  const attached = attachments.reduce((sum, attachment) => sum + attachment.byteLength, 0);
  if (attached > (byteLength ?? 0)) return 'the attachments are longer than the whole result';
  return { declared: byteLength, chunkCount: 0, byteLength: 0 };
}

export function addChunk(transfer: Transfer, { index, data }: FrameOf<'result_chunk'>): Transfer | string {
  const { declared, chunkCount } = transfer;
  const byteLength = transfer.byteLength + data.length;
  if (index !== chunkCount) return `chunk ${index} came where chunk ${chunkCount} was due`;
  // An empty chunk would restart the timer without bringing the end any nearer.
  if (data.length === 0) return `chunk ${index} is empty`;
  if (declared !== undefined && byteLength > declared)
    return `the chunks exceed the declared ${declared} bytes`;
  return { declared, chunkCount: chunkCount + 1, byteLength };
}

export function checkEnd(transfer: Transfer, end: FrameOf<'result_end'>): string | undefined {
  const { chunkCount, byteLength, declared = byteLength } = transfer;
  if (end.chunkCount !== chunkCount)
    return `${chunkCount} chunks came, but result_end counts ${end.chunkCount}`;
  if (end.byteLength !== byteLength)
    return `${byteLength} bytes came, but result_end counts ${end.byteLength}`;
  return declared === byteLength ? undefined : `${byteLength} bytes came, but ${declared} were declared`;
}
