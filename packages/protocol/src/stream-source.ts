/** A tool's stream, of whatever kind, in a form that can be closed while a read is waiting. */
interface Source {
  next(): Promise<{ readonly done?: boolean; readonly value?: unknown }>;
  close(): Promise<unknown>;
}

export function openSource(stream: AsyncIterable<unknown>): Source {
  if (stream instanceof ReadableStream) {
    // Its iterator would queue `return` behind a waiting read, which a quiet stream never finishes.
    const reader = stream.getReader();
    return { next: () => reader.read(), close: () => reader.cancel() };
  }
  // Until its first read nothing hears a Node stream's error, which would end the process. That read throws it.
  if ('on' in stream && typeof stream.on === 'function' && 'pipe' in stream) stream.on('error', () => {});
  const iterator = stream[Symbol.asyncIterator]();
  return {
    next: () => iterator.next(),
    async close() {
      // A Node stream's iterator hears `return` only once data arrives, and not at all before its first read.
      if ('destroy' in stream && typeof stream.destroy === 'function') stream.destroy();
      await iterator.return?.();
    },
  };
}
