import type { FuzzCommand } from 'capbroker/testkit';
import { UsageError } from '../usage-error.js';
import type { FuzzFlags } from './flags.js';

/** The provider that the words after `--` start, if there are any. */
export function commandFrom(
  [command, ...args]: readonly string[],
  flags: FuzzFlags,
): FuzzCommand | undefined {
  const { timeout: timeoutMs, startup: startupMs, provider, explore } = flags;
  if (command === undefined) {
    if ((timeoutMs ?? startupMs) === undefined) return undefined;
    throw new UsageError('--timeout and --startup go with a command, after "--".');
  }
  if (provider !== undefined || explore)
    throw new UsageError(`A command cannot be used with ${explore ? '--explore' : '--provider'}.`);
  return { command, args, timeoutMs, startupMs };
}

/** The words that give this command again. */
export function wordsFor({ command, args = [], timeoutMs, startupMs }: FuzzCommand): string[] {
  const limit = (flag: string, ms: number | undefined) => (ms === undefined ? [] : [flag, `${ms}ms`]);
  return [...limit('--timeout', timeoutMs), ...limit('--startup', startupMs), '--', command, ...args];
}
