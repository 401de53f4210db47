import { serveFront } from '#mcp';
import { logTo, systemClock } from '#protocol';
import { withInput } from '../app-input.js';
import { type LogFlags, leaveUnreadLog, stderrLogger } from '../stderr-logger.js';
import { withStopSignal } from '../stop-signal.js';

/** Stands in for a running server's `/mcp` on standard input and output, until the app leaves. */
export function runFront(server: { url: string; token: string }, flags: LogFlags): Promise<void> {
  const around = { output: process.stdout, clock: systemClock, log: logTo(stderrLogger(flags)) };
  return withStopSignal((stop) =>
    withInput(stop, (input, signal) => serveFront({ ...server, ...around, input: input(), signal })),
  ).finally(leaveUnreadLog);
}
