import { closeSync, constants, openSync } from 'node:fs';
import { isatty } from 'node:tty';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** One Ctrl-C arrives twice under `npx`: from the terminal, and passed on by npm. */
const ECHO_MS = 500;
/** A terminal may go a moment after its SIGHUP has come. */
const TERMINAL_LOOK_MS = 200;

function hasControllingTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', constants.O_RDONLY | constants.O_NONBLOCK));
    return true;
  } catch {
    return false;
  }
}

/** Each of these ends when its terminal is closed. */
const tiesToTerminal = () => [hasControllingTerminal(), ...[0, 1, 2].map(isatty)].filter(Boolean).length;

/**
 * Runs work with a signal that aborts at Ctrl-C or a request to terminate. A second Ctrl-C, a moment later, ends the
 * process at once. With `onHangUp`, SIGHUP calls that instead, unless it means that the terminal has been closed.
 */
export async function withStopSignal<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  onHangUp?: () => void,
): Promise<Result> {
  const stop = new AbortController();
  // On Windows it has no other meaning.
  const ties = onHangUp && process.platform !== 'win32' ? tiesToTerminal() : Infinity;
  const isOrphan = () => ties === Infinity || tiesToTerminal() < ties;
  let looking: NodeJS.Timeout | undefined;
  const unwatch = () => {
    clearInterval(looking);
    for (const name of SIGNALS) process.off(name, onSignal);
  };
  const halt = (name: string) => {
    setTimeout(unwatch, ECHO_MS).unref();
    stop.abort(new Error(`Stopped by ${name}.`));
  };
  const onSignal = (name: string) => {
    if (name !== 'SIGHUP' || isOrphan()) return halt(name);
    if (ties > 0) looking ??= setInterval(() => isOrphan() && halt(name), TERMINAL_LOOK_MS).unref();
    onHangUp?.();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work(stop.signal);
  } finally {
    if (!stop.signal.aborted) unwatch();
  }
}
