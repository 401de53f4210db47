import { bytesOf } from '#protocol';

export const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value && !bytesOf(value);

/** A quiet web or Node stream hears its iterator's `return` only once data comes, so each is closed directly. */
function open(stream: AsyncIterable<unknown>) {
  if (stream instanceof ReadableStream) {
    const reader = stream.getReader();
    return { next: () => reader.read(), close: () => reader.cancel() };
  }
  // Until its first read nothing hears a Node stream's error. That read throws it.
  if ('on' in stream && typeof stream.on === 'function' && 'pipe' in stream) stream.on('error', () => {});
  const iterator = stream[Symbol.asyncIterator]();
  return {
    next: () => iterator.next(),
    async close() {
      if ('destroy' in stream && typeof stream.destroy === 'function') stream.destroy();
      await iterator.return?.();
    },
  };
}

/** A tool's stream, with each read and the closing run through `work`. It closes as the SDK would close the original. */
export function watchedStream(
  stream: AsyncIterable<unknown>,
  work: <Value>(task: () => Promise<Value>) => Promise<Value>,
  onClosed: () => void,
): AsyncIterable<unknown> {
  const source = open(stream);
  const iterator: AsyncIterator<unknown> = {
    async next() {
      const { done, value } = await work<{ done?: boolean; value?: unknown }>(source.next);
      return done ? { done, value: undefined } : { value };
    },
    async return() {
      await work(source.close).finally(onClosed);
      return { done: true, value: undefined };
    },
  };
  return { [Symbol.asyncIterator]: () => iterator };
}
