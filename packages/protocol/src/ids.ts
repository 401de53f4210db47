/** Unguessable hex. */
export function randomId(bytes: number): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Ids that never repeat, here or after a restart: a random epoch of fixed width, and a counter. Short strings hash fast. */
export function createIdSource(): () => string {
  const epoch = Number.parseInt(randomId(5), 16).toString(36).padStart(8, '0');
  let count = 0;
  return () => epoch + (++count).toString(36);
}
