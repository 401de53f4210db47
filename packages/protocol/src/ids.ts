export const LONGEST_ID = 256;

/** Unguessable hex. */
export function randomId(bytes: number): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** What all the ids of one source begin with. It is random, and of fixed width. */
export const newEpoch = (): string => Number.parseInt(randomId(5), 16).toString(36).padStart(8, '0');

/** Ids that never repeat, here or after a restart: an epoch and a counter. Short strings hash fast. */
export function createIdSource(epoch = newEpoch()): () => string {
  let count = 0;
  return () => epoch + (++count).toString(36);
}
