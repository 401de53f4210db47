import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import * as z from 'zod';
import { randomId } from '#protocol';

const urlsSchema = z.tuple([z.string(), z.string()]);

/** Runs `durable-host`, one process after another, on a store in a temporary folder. */
export class HostLives {
  readonly token = randomId(32);
  readonly #folder = mkdtempSync(join(tmpdir(), 'capbroker-demo-store-'));
  #ports: string[] = [];
  #child: ChildProcess | undefined;

  /** `onDeath` hears of a process that ended without being killed from here. */
  constructor(private readonly onDeath: (error: Error) => void) {}

  async start(signal: AbortSignal): Promise<{ pid?: number; providers: string; sessions: string }> {
    signal.throwIfAborted();
    const program = new URL(`./durable-host${extname(import.meta.url)}`, import.meta.url);
    const child = fork(program, [join(this.#folder, 'sessions.db'), ...this.#ports], {
      env: { ...process.env, CAPBROKER_TOKEN: this.token },
      // Out of the terminal's reach, so that a Ctrl-C is the demo's to deal with.
      detached: true,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#child = child;
    child.on('exit', (code, cause) => {
      if (!child.killed) this.onDeath(new Error(`the host exited with ${cause ?? `code ${code}`}`));
    });
    const [providers, sessions] = urlsSchema.parse((await once(child, 'message', { signal }))[0]);
    this.#ports = [providers, sessions].map((url) => new URL(url).port);
    return { pid: child.pid, providers, sessions };
  }

  /** Resolves with the signal that the process died of. */
  async kill(): Promise<string | undefined> {
    const child = this.#child;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
    return child?.signalCode ?? undefined;
  }

  async close(): Promise<void> {
    await this.kill();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
