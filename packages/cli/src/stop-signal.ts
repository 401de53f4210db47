const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** One Ctrl-C arrives twice under `npx`: from the terminal, and passed on by npm. */
const ECHO_MS = 500;

/**
 * Runs work with a signal that aborts at Ctrl-C or a request to terminate. A second Ctrl-C,
 * a moment later, ends the process at once.
 */
export async function withStopSignal<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const unwatch = () => {
    for (const name of SIGNALS) process.off(name, onSignal);
  };
  const onSignal = (name: string) => {
    setTimeout(unwatch, ECHO_MS).unref();
    stop.abort(new Error(`Stopped by ${name}.`));
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work(stop.signal);
  } finally {
    if (!stop.signal.aborted) unwatch();
  }
}
