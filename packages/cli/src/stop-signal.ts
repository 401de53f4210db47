const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Runs work with a signal that aborts at Ctrl-C or a request to terminate. Only the first is caught: a
 * second Ctrl-C ends the process at once.
 */
export async function withStopSignal<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const unwatch = () => {
    for (const name of SIGNALS) process.off(name, onSignal);
  };
  const onSignal = (name: string) => {
    unwatch();
    stop.abort(new Error(`Stopped by ${name}.`));
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work(stop.signal);
  } finally {
    unwatch();
  }
}
