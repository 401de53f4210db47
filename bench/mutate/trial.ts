import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { type Finder, type Message, messageSchema } from './messages.js';

export type Ending =
  | Extract<Message, { is: 'passed' | 'failed' }>
  | { readonly is: 'crashed' | 'hung'; readonly message: string };

/** The fuzzer speaks after each run, and the explorer only at its end. */
const SILENCE_MS = { fuzzer: 30_000, explorer: 90_000 };
/** Node's exit code when nothing is left to do, and the program still awaits something. */
const NEVER_SETTLED = 13;

/** Sets one finder on one mutant, or on none, in a process and a folder of its own. */
export async function trial(
  probe: string,
  finder: Finder,
  seeds: readonly number[],
  mutant?: string,
): Promise<Ending> {
  const scratch = mkdtempSync(join(dirname(probe), 'run-'));
  const child = spawn(process.execPath, ['--max-old-space-size=768', probe, finder, ...seeds.map(String)], {
    cwd: scratch,
    env: { TMPDIR: scratch, TEMP: scratch, HOME: scratch, CAPBROKER_MUTANT: mutant },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  let ending: Ending | undefined;
  let stderr = '';
  const watchdog = setTimeout(() => {
    ending ??= { is: 'hung', message: `silent for ${SILENCE_MS[finder] / 1000} s` };
    child.kill('SIGKILL');
  }, SILENCE_MS[finder]);
  child.stderr?.on('data', (chunk) => {
    stderr = `${stderr}${chunk}`.slice(-4000);
  });
  const [, , , input] = child.stdio;
  if (input instanceof Readable) {
    createInterface({ input }).on('line', (line) => {
      const message = messageSchema.parse(JSON.parse(line));
      if (message.is === 'alive') watchdog.refresh();
      else ending = message.is === 'looping' ? { is: 'hung', message: 'an endless loop' } : message;
    });
  }
  const [code, signal] = await once(child, 'close');
  clearTimeout(watchdog);
  rmSync(scratch, { recursive: true, force: true });
  if (code === NEVER_SETTLED) ending ??= { is: 'hung', message: 'it waits for what never comes' };
  return (
    ending ?? { is: 'crashed', message: /^.*(Error|ERROR).*$/m.exec(stderr)?.[0] ?? `${signal ?? code}` }
  );
}
