import { type ChildProcess, spawnSync } from 'node:child_process';
import { createJob, systemProgram } from './job-keeper.js';
import { isRunning, type ProcessGroup } from './process-group.js';

const TASKKILL_MS = 5_000;

/** Without a job, all that can be found is a live child and the descendants whose parents are alive too. */
function killTree(root: ChildProcess, onTrouble: (message: string) => void): void {
  // Synchronous, so that Node keeps its handle to the child meanwhile and the id cannot become another's.
  const { status, error } = spawnSync(systemProgram('taskkill.exe'), ['/pid', String(root.pid), '/T', '/F'], {
    stdio: 'ignore',
    windowsHide: true,
    timeout: TASKKILL_MS,
  });
  if (status === 0) return;
  onTrouble(
    `taskkill failed (${error?.message ?? `exit code ${status}`}); what it started may still be running`,
  );
  root.kill('SIGKILL');
}

/** Holds a child in a job object. Where there can be none, it says so and makes do with `taskkill`. */
export async function windowsGroup(onTrouble: (message: string) => void): Promise<ProcessGroup> {
  const job = createJob();
  // Awaited first, so that the child is in its job before it has had time to start much.
  const unready = await job.ready;
  let root: ChildProcess | undefined;
  let held = Promise.resolve(false);
  const hold = async (child: ChildProcess, pid: number) => {
    const refusal = unready ?? (await job.hold(pid));
    if (refusal && isRunning(child))
      onTrouble(`no job object (${refusal}); what it starts may outlive it, or a host that is killed`);
    return !refusal;
  };
  return {
    detached: false,
    adopt(child) {
      root = child;
      if (child.pid !== undefined) held = hold(child, child.pid);
    },
    async end() {
      const wasHeld = await held;
      const refusal = await job.end();
      if (wasHeld && !refusal) return;
      if (wasHeld) onTrouble(`its job object could not be ended (${refusal})`);
      if (root && isRunning(root)) killTree(root, onTrouble);
    },
  };
}
