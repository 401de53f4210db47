import type { ChildProcess } from 'node:child_process';
import { systemClock, waitAtMost } from '#protocol';

/** A child and all that it starts, held so that none can outlive the host. */
export interface ProcessGroup {
  /** Whether the child must be spawned `detached`, to lead a group of its own. */
  readonly detached: boolean;
  adopt(child: ChildProcess): void;
  /** Ends every process in it. Call it once. */
  end(): Promise<void>;
}

/** These waits are on the operating system, so they use its clock: an injected one that stood still would leave processes behind. */
export const within = (ms: number, work: Promise<unknown>) => waitAtMost(systemClock, work, ms, 'shutdown');

/** Resolves when a process that was just spawned has exited, or has failed to start. */
export const gone = (child: ChildProcess) =>
  new Promise((resolve) => child.once('exit', resolve).once('error', resolve));

export const isRunning = ({ pid, exitCode, signalCode }: ChildProcess) =>
  pid !== undefined && exitCode === null && signalCode === null;
