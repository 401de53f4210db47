import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import * as z from 'zod';

/** The command as it ships, from the repository's root. */
export const CLI = 'dist/cli/src/main.js';

const address = z.object({ url: z.string(), token: z.string() });

/** Starts `capbroker serve` or `capbroker mcp --http`, and waits until it is ready. */
export async function startCommand(args: readonly string[]) {
  const child = spawn(process.execPath, [CLI, ...args, '--json'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'exit').then(() => process.off('exit', kill));
  const stop = async (signal: NodeJS.Signals = 'SIGTERM') => void (child.kill(signal) && (await exited));
  for await (const line of createInterface(child.stdout))
    return {
      ...address.extend({ providers: address.optional() }).parse(JSON.parse(line)),
      pid: child.pid,
      stop,
    };
  throw new Error(`capbroker ${args[0]} exited before it was ready.`);
}
