import { backoffMs, type Clock, pause, systemClock } from '#protocol';
import { isPassing } from './errors.js';

/**
 * Repeats a request until the server gives a reply that will not change, or `signal` aborts. Only for requests
 * that are safe to repeat: reads, answers, cancels, and prompts and calls that carry their own id.
 */
export async function persist<Reply>(
  request: () => Promise<Reply>,
  signal: AbortSignal,
  clock: Clock = systemClock,
): Promise<Reply> {
  signal.throwIfAborted();
  try {
    return await request();
  } catch (error) {
    return persistAfter(error, request, signal, clock);
  }
}

/** The same, for a request whose first try has failed with `first`. */
export async function persistAfter<Reply>(
  first: unknown,
  request: () => Promise<Reply>,
  signal: AbortSignal,
  clock: Clock,
): Promise<Reply> {
  if (!isPassing(first)) throw first;
  for (let failures = 0; ; failures++) {
    await pause(clock, backoffMs(failures, 50, 2_000, Math.random()), 'reconnect', signal);
    signal.throwIfAborted();
    try {
      return await request();
    } catch (error) {
      if (!isPassing(error)) throw error;
    }
  }
}
