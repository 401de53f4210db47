import { systemClock } from '#protocol';
import { type LogFlags, leaveUnreadLog, stderrLog } from '../stderr-logger.js';
import { withStopSignal } from '../stop-signal.js';
import { logCalls, logCutShort, logUnrouted } from './call-log.js';
import type { LiveConfig } from './live-config.js';

/** How long after the process's start its first reply may wait, so that the instructions of quick servers are in it. */
const GREETING_MS = 2_000;

export const untilGreeting = (): number => Math.max(0, GREETING_MS - 1000 * process.uptime());

/** Has a command follow its config and log its calls from now on. */
export type Follow = (live: LiveConfig) => void;

/** Runs a command that serves a config until it is stopped. SIGHUP reloads that config. */
export function keepRunning(
  flags: LogFlags,
  work: (signal: AbortSignal, follow: Follow) => Promise<void>,
): Promise<void> {
  let followed: LiveConfig | undefined;
  const follow: Follow = (live) => {
    followed = live;
    if (flags.log !== 'quiet') {
      const log = stderrLog(flags);
      logCalls(live.host, log, systemClock);
      live.onUnrouted = (call) => logUnrouted(log, call);
      live.onCutShort = (call) => logCutShort(log, call);
    }
    void live.watch();
  };
  // An edit that is made during the start is found by the first look.
  const onHangUp = () => void followed?.reload();
  return withStopSignal((signal) => work(signal, follow), onHangUp).finally(leaveUnreadLog);
}
