import type { OwnerContext } from 'capbroker/host';
import { describeLimit, onAbort } from '#protocol';

/** Gives `work` a signal that aborts with the context's own, or once `what` has taken `startupMs`. */
export async function withinStartup<Value>(
  { signal, clock, limits }: OwnerContext,
  what: string,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  const limit = new AbortController();
  const expire = () => limit.abort(new Error(`${what} took more than ${describeLimit(limits, 'startupMs')}`));
  const cancel = clock.scheduleTimeout(expire, limits.startupMs, { purpose: 'startup' });
  const unwatch = onAbort(signal, () => limit.abort(signal.reason));
  try {
    return await work(limit.signal);
  } finally {
    cancel();
    unwatch();
  }
}

/** Rejects with the signal's own reason, which the SDK would reword, and does not wait for work that ignores it. */
export function unlessAborted<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    const unwatch = onAbort(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(unwatch);
  });
}
