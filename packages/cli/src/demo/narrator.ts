import type { Host, HostEvents } from 'capbroker/host';
import { inert } from '#protocol';

const MEANINGS: Record<HostEvents['call_phase']['phase'], string> = {
  dispatched: 'the provider is checking the arguments',
  admitting: 'waiting for permission',
  accepted: 'the tool is running',
  awaiting_interaction: 'the tool has asked a form',
  delivering_interaction_result: 'the answer is on its way',
  chunked: 'the result is arriving in chunks',
  withdrawing: 'closing the form',
};

const BAR_WIDTH = 20;
const PROGRESS_LINES = 4;

/** Tells of each phase of the host's calls, of their timers, and of their progress. */
export function narrate(host: Host, timeoutMs: number, say: (line: string) => void): void {
  const seconds = `${timeoutMs / 1000} s`;
  let timerWas: 'unset' | 'running' | 'off' = 'unset';
  let linesShown = 0;
  host.on('call_phase', ({ phase, timer }) => {
    say(`  ${phase.padEnd(30)} ${MEANINGS[phase]}`);
    if (timer === timerWas) return;
    if (timer === 'off') say("    timer paused: a person's time is not counted");
    else
      say(
        timerWas === 'unset' ? `    timer armed: ${seconds}` : `    timer rearmed: the full ${seconds} again`,
      );
    timerWas = timer;
  });
  host.on('call_progress', ({ progress: { current = 0, total = 1, message = '' } }) => {
    const share = Math.min(1, current / total);
    if (share * PROGRESS_LINES < linesShown + 1) return;
    linesShown = Math.floor(share * PROGRESS_LINES);
    const bar = '#'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '.');
    say(`    progress [${bar}] ${current}/${total} ${inert(message)}`);
  });
}
