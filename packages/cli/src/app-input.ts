import { PassThrough, type Readable } from 'node:stream';

/** An app that has closed our input may still be reading, so a quick start is let finish. */
const START_GRACE_MS = 3_000;
/** And what it sent last is let be answered. */
const REPLY_GRACE_MS = 200;

/** Gives all that standard input has brought, and will. */
export type TakeInput = () => Readable;

/**
 * Runs `work` with standard input, which is read from now on and held until it is taken. The signal aborts
 * with `stop`, or soon after the input ends, so that a slow start cannot outlive the app that asked for it.
 */
export async function withInput(
  stop: AbortSignal,
  work: (input: TakeInput, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const held = process.stdin.pipe(new PassThrough({ highWaterMark: 2 ** 20 }), { end: false });
  const ended = new Promise((resolve) => process.stdin.once('end', resolve).once('error', resolve));
  const left = new AbortController();
  void ended.then(() => setTimeout(() => left.abort(), START_GRACE_MS).unref());
  const take = () => {
    void ended.then(() => setTimeout(() => held.end(), REPLY_GRACE_MS));
    return held;
  };
  const signal = AbortSignal.any([stop, left.signal]);
  try {
    await work(take, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    process.stdin.destroy();
  }
}
