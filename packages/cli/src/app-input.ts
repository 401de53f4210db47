import { PassThrough, type Readable } from 'node:stream';

/** An app that has closed our input may still be reading, so a quick start is let finish. */
const GRACE_MS = 3_000;

/**
 * Runs `work` with standard input, which is read from now on and held until it is wanted. The signal aborts
 * with `stop`, or soon after the input ends, so that a slow start cannot outlive the app that asked for it.
 */
export async function withInput(
  stop: AbortSignal,
  work: (input: Readable, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const input = process.stdin.pipe(new PassThrough({ highWaterMark: 2 ** 20 }));
  const left = new AbortController();
  process.stdin.once('end', () => setTimeout(() => left.abort(), GRACE_MS).unref());
  const signal = AbortSignal.any([stop, left.signal]);
  try {
    await work(input, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    process.stdin.destroy();
  }
}
