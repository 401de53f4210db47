// What the provider returns. It follows from the arguments alone, so the host can check every byte.

export const asksForm = (id: number): boolean => id % 10 === 3;

/** One receipt in twenty is long enough to go in chunks. */
export const receiptFor = (id: number, code: string): string =>
  `${id}:${code};`.repeat(id % 20 === 7 || id % 200 === 3 ? 1_200 : 1);

export const BLOCK_BYTES = 64 * 1024;

export function blockAt(index: number): Buffer {
  const block = Buffer.alloc(BLOCK_BYTES, index % 251);
  block.writeUInt32BE(index);
  return block;
}
