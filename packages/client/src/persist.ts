import { Abortable, backoffMs, type Clock, pause, systemClock } from '#protocol';
import { isPassing } from './errors.js';

/**
 * Repeats a request until the server gives a reply that will not change, or `signal` aborts. Only for requests
 * that are safe to repeat: reads, answers, cancels, and prompts and calls that carry their own id.
 */
export function persist<Reply>(
  request: () => Promise<Reply>,
  signal: AbortSignal,
  clock: Clock = systemClock,
): Promise<Reply> {
  return persistUntil(request, { signal }, clock);
}

/** The same for an `Abortable`, whose signal is built only if a try fails. */
export async function persistUntil<Reply>(
  request: () => Promise<Reply>,
  until: { readonly signal: AbortSignal },
  clock: Clock,
): Promise<Reply> {
  for (let failures = 0; ; failures++) {
    if (Abortable.isAborted(until)) throw until.signal.reason;
    try {
      return await request();
    } catch (error) {
      if (!isPassing(error)) throw error;
    }
    await pause(clock, backoffMs(failures, 50, 2_000, Math.random()), 'reconnect', until.signal);
  }
}
