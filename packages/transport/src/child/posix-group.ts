import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { gone, type ProcessGroup } from './process-group.js';
import { TERMINATE_MS } from './stop-times.js';

const POLL_MS = 10;
const WATCHDOG_POLL_MS = 100;

/**
 * Reads a process group's id and waits for its pipe to close, which it does however the host dies, SIGKILL
 * included. The child need know nothing of it. The child's input has closed at the same moment, so it gets its
 * `stopMs`, counted in polls by `$1`, and then the group is ended. `command -p` finds `sleep` whatever the
 * host's PATH is.
 */
const WATCHDOG = `read group || exit; read _; polls=$1
while [ "$polls" -gt 0 ] && kill -s 0 "$group"; do command -p sleep ${WATCHDOG_POLL_MS / 1000}; polls=$((polls - 1)); done
kill -s TERM -- "-$group" || exit; command -p sleep ${TERMINATE_MS / 1000}; kill -s KILL -- "-$group"`;

function signalGroup(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-id, signal);
  } catch {
    return false;
  }
}

/** Holds a child in a process group of its own, with a shell to end that if the host dies. */
export function posixGroup(stopMs: number, onTrouble: (message: string) => void): ProcessGroup {
  // Started first, so that there is no moment at which the child exists and the watchdog does not.
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'sh', String(Math.ceil(stopMs / WATCHDOG_POLL_MS))], {
    detached: true,
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const watchdogGone = gone(watchdog);
  watchdog.on('error', ({ message }) =>
    onTrouble(`no watchdog (${message}); it may outlive the host if that is killed`),
  );
  watchdog.stdin?.on('error', () => {});
  let id: number | undefined;
  return {
    detached: true,
    adopt({ pid }) {
      id = pid;
      if (pid !== undefined) watchdog.stdin?.write(`${pid}\n`);
    },
    async end() {
      if (id !== undefined && signalGroup(id, 'SIGTERM')) {
        for (let waited = 0; waited < TERMINATE_MS && signalGroup(id, 0); waited += POLL_MS)
          await sleep(POLL_MS);
        if (signalGroup(id, 'SIGKILL')) await sleep(POLL_MS);
      }
      // Killed rather than let go, since by the time it woke the group's id could be another's.
      if (watchdog.pid !== undefined) watchdog.kill('SIGKILL');
      await watchdogGone;
    },
  };
}
