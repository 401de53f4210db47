import { bytesOf, openSource } from '#protocol';

export const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value && !bytesOf(value);

/** A tool's stream, with each read and the closing run through `work`. It closes as the SDK would close the original. */
export function watchedStream(
  stream: AsyncIterable<unknown>,
  work: <Value>(task: () => Promise<Value>) => Promise<Value>,
  onClosed: () => void,
): AsyncIterable<unknown> {
  const source = openSource(stream);
  const iterator: AsyncIterator<unknown> = {
    async next() {
      const { done, value } = await work(source.next);
      return done ? { done, value: undefined } : { value };
    },
    async return() {
      await work(source.close).finally(onClosed);
      return { done: true, value: undefined };
    },
  };
  return { [Symbol.asyncIterator]: () => iterator };
}
