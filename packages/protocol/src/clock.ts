import { onAbort } from './abortable.js';

/** What a timer is for, so that a test or a trace can tell them apart. */
export type TimerPurpose =
  | 'execution'
  | 'withdrawal'
  | 'interaction'
  | 'permission'
  | 'deadline'
  | 'drain'
  | 'handshake'
  | 'heartbeat'
  | 'resume_grace'
  | 'reattach'
  | 'reconnect'
  | 'flush'
  | 'startup'
  | 'restart'
  | 'shutdown'
  | 'request'
  | 'idle'
  | 'probe'
  | 'slow_consumer';

/** Stops a timer, if it has not fired. */
export type CancelTimer = () => void;

/** Runs `callback` once after `ms`, unless the returned function is called first. */
export type ScheduleTimeout = (
  callback: () => void,
  ms: number,
  info: { readonly purpose: TimerPurpose },
) => CancelTimer;

/** Time, as something that can be passed in. */
export interface Clock {
  readonly scheduleTimeout: ScheduleTimeout;
  /** Milliseconds since the Unix epoch. */
  readonly now: () => number;
}

/** `setTimeout` fires at once when given more than this. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const scheduleTimeout: ScheduleTimeout = (callback, ms, info) => {
  if (ms <= LONGEST_TIMEOUT_MS) {
    const timer = setTimeout(callback, ms);
    // Looking in on a peer is no reason for a process to stay.
    if (info.purpose === 'probe') timer.unref?.();
    return () => clearTimeout(timer);
  }
  const rest = () => {
    cancel = scheduleTimeout(callback, ms - LONGEST_TIMEOUT_MS, info);
  };
  let cancel = scheduleTimeout(rest, LONGEST_TIMEOUT_MS, info);
  return () => cancel();
};

export const systemClock: Clock = { scheduleTimeout, now: () => Date.now() };

/** A timer this late means that our own process was stalled or asleep. */
const STALL_MS = 1_000;

/**
 * A timeout on a peer. If it fires late, the peer's answer may be waiting unread, so the peer gets
 * the whole time once more.
 */
export function schedulePeerTimeout(
  clock: Clock,
  callback: () => void,
  ms: number,
  purpose: TimerPurpose,
): CancelTimer {
  const due = clock.now() + ms;
  const fired = () => {
    if (clock.now() - due > STALL_MS) cancel = clock.scheduleTimeout(callback, ms, { purpose });
    else callback();
  };
  let cancel = clock.scheduleTimeout(fired, ms, { purpose });
  return () => cancel();
}

/** Waits for `work` to end either way, but for no longer than `ms`. Resolves true if it ended in time. */
export function waitAtMost(
  clock: Pick<Clock, 'scheduleTimeout'>,
  work: Promise<unknown>,
  ms: number,
  purpose: TimerPurpose,
): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = Number.isFinite(ms)
      ? clock.scheduleTimeout(() => resolve(false), ms, { purpose })
      : undefined;
    const ended = () => {
      cancel?.();
      resolve(true);
    };
    work.then(ended, ended);
  });
}

/** The wait before retry number `attempt` (from 0): doubling up to `mostMs`, with its upper half random. */
export function backoffMs(attempt: number, firstMs: number, mostMs: number, random: number): number {
  return Math.round((Math.min(mostMs, firstMs * 2 ** attempt) * (1 + random)) / 2);
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function pause(clock: Clock, ms: number, purpose: TimerPurpose, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const done = () => {
      cancel();
      unwatch();
      resolve();
    };
    const cancel = clock.scheduleTimeout(done, ms, { purpose });
    const unwatch = onAbort(signal, done);
  });
}
