// What keeps a server that never stops writing from taking the event loop, or the log.
import type { Clock, Log } from '#protocol';

const STEPS_A_TURN = 64;
const LINES_AT_ONCE = 500;
const LINES_A_SECOND = 20;

/** Counts a line or a message. True when it is time to let the event loop turn. */
export function pacer(): () => boolean {
  let steps = 0;
  return () => ++steps % STEPS_A_TURN === 0;
}

/** A log that leaves out what comes too fast, and says so. Each level has its own ration. */
export function rationed(log: Log, { now }: Pick<Clock, 'now'>): Log {
  const rations = new Map<string, { left: number; at: number; skipped: number }>();
  return (level, message) => {
    const at = now();
    const ration = rations.get(level) ?? { left: LINES_AT_ONCE, at, skipped: 0 };
    rations.set(level, ration);
    ration.left = Math.min(
      LINES_AT_ONCE,
      ration.left + (Math.max(0, at - ration.at) * LINES_A_SECOND) / 1000,
    );
    ration.at = at;
    // Once it has run out, it stays out until a second's worth has built up.
    if (ration.left < (ration.skipped > 0 ? LINES_A_SECOND : 1)) {
      if (ration.skipped++ === 0) log(level, 'it writes too fast for the log, so lines are being left out');
      return;
    }
    if (ration.skipped > 0) log(level, `${ration.skipped} lines were left out`);
    ration.skipped = 0;
    ration.left--;
    log(level, message);
  };
}
