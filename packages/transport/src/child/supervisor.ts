import { backoffMs, type Clock, type Log, messageOf, pause } from '#protocol';

/** One life of a supervised thing. */
export interface Life {
  /** Resolves, never rejects, when nothing of it is left: with true if it should be started again. */
  readonly ended: Promise<boolean>;
  stop(): void;
}

export interface Supervised {
  /** Resolves when it has ended for the last time. */
  readonly ended: Promise<void>;
  close(): Promise<void>;
}

const FIRST_RESTART_MS = 100;
const SLOWEST_RESTART_MS = 30_000;
/** After living this long, a crash is a new misfortune and not part of a loop. */
const STEADY_MS = 10_000;

/**
 * Starts something, and starts it again with backoff whenever it ends. Only the first start may reject:
 * that is a mistake to report, where a later failure is an outage to wait out. `start` must leave nothing
 * behind when it rejects, and must give up when its signal aborts, as `first` does for the first start.
 */
export async function supervise(
  start: (signal: AbortSignal) => Promise<Life>,
  { clock, log, first }: { readonly clock: Clock; readonly log: Log; readonly first: AbortSignal },
): Promise<Supervised> {
  const closing = new AbortController();
  const { signal } = closing;
  let life: Life | undefined = await start(first);

  const keepAlive = async () => {
    for (let failures = 0; ; failures++) {
      const born = clock.now();
      if (life && !(await life.ended)) return;
      if (signal.aborted) return;
      if (clock.now() - born >= STEADY_MS) failures = 0;
      const wait = backoffMs(failures, FIRST_RESTART_MS, SLOWEST_RESTART_MS, Math.random());
      const paused = pause(clock, wait, 'restart', signal);
      log('warn', `restarting in ${wait} ms`);
      await paused;
      if (signal.aborted) return;
      life = await start(signal).catch((error) => void (signal.aborted || log('error', messageOf(error))));
      if (signal.aborted) life?.stop();
    }
  };
  const ended = keepAlive();
  return {
    ended,
    close() {
      closing.abort();
      life?.stop();
      return ended;
    },
  };
}
