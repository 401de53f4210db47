/** The kinds that every model which sees images takes, by their first bytes in hex. */
const HEADS = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
] as const;

export const isModelImageType = (mediaType: string): boolean => HEADS.some(([type]) => type === mediaType);

/** Which of those kinds the bytes are, if any. A name or a stated type may be wrong. */
export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const head = Array.from(bytes.subarray(0, 12), (byte) => byte.toString(16).padStart(2, '0')).join('');
  return HEADS.find(([, pattern]) => pattern.test(head))?.[0];
}
