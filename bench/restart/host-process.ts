import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as z from 'zod';

/** From the repository's root. */
export const HOST_PROGRAM = 'bench/restart/dist/host.js';

const reportSchema = z.object({ providers: z.string(), sessions: z.string(), cpuMs: z.number() });
type Report = z.output<typeof reportSchema>;

/** A durable host in a child, which has the same store, token and ports in each of its lives. */
export class HostProcess {
  readonly token = randomUUID();
  #ports = ['0', '0'];
  #child: ChildProcess | undefined;

  constructor(private readonly store: string) {}

  /** Begins a life, and does not wait for it. */
  spawn(): void {
    const child = fork(HOST_PROGRAM, [this.store, this.token, ...this.#ports], { execArgv: [] });
    child.on('exit', (code) => {
      if (!child.killed) throw new Error(`The host exited by itself, with code ${code}.`);
    });
    this.#child = child;
  }

  /** Begins a life, and waits until it serves. */
  async start(): Promise<Report> {
    this.spawn();
    const report = await this.#nextReport();
    this.#ports = [report.providers, report.sessions].map((url) => new URL(url).port);
    return report;
  }

  /** The processor time that this life has used, on all its threads. */
  async cpuMs(): Promise<number> {
    this.#child?.send('report');
    return (await this.#nextReport()).cpuMs;
  }

  async kill(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  async #nextReport(): Promise<Report> {
    if (!this.#child) throw new Error('The host is not running.');
    return reportSchema.parse((await once(this.#child, 'message'))[0]);
  }
}
