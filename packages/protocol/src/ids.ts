/** Unguessable hex. */
export function randomId(bytes: number): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Ids that never repeat, here or after a restart: a random epoch and a counter. */
export function createIdSource(): () => string {
  const epoch = `${randomId(5)}-`;
  let count = 0;
  return () => epoch + ++count;
}
