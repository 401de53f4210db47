import { onAbort } from '#protocol';

/** Waits for `work`, which goes on whatever happens, and rejects as soon as `signal` aborts. */
export function unlessAborted<Result>(work: Promise<Result>, signal?: AbortSignal | null): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    const unwatch = onAbort(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(unwatch);
  });
}
