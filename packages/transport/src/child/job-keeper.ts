import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { inert, messageOf } from '#protocol';
import { environmentOf } from './environment.js';
import { JOB_KEEPER_SOURCE } from './job-keeper-source.js';
import { gone, within } from './process-group.js';
import { drainStderr } from './stderr-tail.js';

/** Why a request was not met, or undefined if it was. */
type Refusal = string | undefined;

/** A Windows job object: whatever a process in it starts is in it too, even after that process has died. */
interface Job {
  /** Resolves when `hold` would be acted on at once. */
  readonly ready: Promise<Refusal>;
  hold(pid: number): Promise<Refusal>;
  /** Ends every process in it, and gives the job up. Call it once. */
  end(): Promise<Refusal>;
}

/** Long enough for PowerShell's first start on a busy machine. */
const ANSWER_MS = 15_000;
const LAST_WORDS_MS = 100;

/** By its full path, since Windows would look for a bare name in the current folder first. */
export const systemProgram = (path: string) =>
  `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\${path}`;

function startPowerShell(): ChildProcessWithoutNullStreams {
  // The source goes by the environment, where it needs no quoting and no file, and no execution policy applies.
  const script = `Add-Type -TypeDefinition $env:CAPBROKER_SOURCE -ErrorAction Stop; [JobKeeper]::Serve(${process.pid})`;
  const env = { CAPBROKER_SOURCE: JOB_KEEPER_SOURCE };
  return spawn(
    systemProgram('WindowsPowerShell\\v1.0\\powershell.exe'),
    ['-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-Command', script],
    {
      cwd: systemProgram(''),
      // The host's own variables, such as LIB and PSModulePath, can break the compiler.
      env: environmentOf({ env, inheritEnv: false }, process.env, 'win32'),
      windowsHide: true,
    },
  );
}

/** A PowerShell process that makes and ends job objects, which Node cannot. It lives for as long as it has a job. */
class JobKeeper {
  readonly #process = startPowerShell();
  readonly #gone: Promise<void>;
  readonly #waiting = new Map<number, (refusal: Refusal) => void>();
  #serial = 0;
  #jobs = 0;
  #stopped: Refusal;

  constructor() {
    const { stdin, stdout, stderr } = this.#process;
    const complaints = drainStderr(stderr, () => {});
    stdin.on('error', () => {});
    this.#process.on('error', ({ message }) => this.#stop(message));
    this.#gone = gone(this.#process).then(async () => {
      // Its console can hold the pipes open after it has gone.
      if (this.isOpen) await within(LAST_WORDS_MS, once(stderr, 'close'));
      for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
      this.#stop(inert(complaints[0] ?? 'PowerShell exited'));
    });
    createInterface(stdout).on('line', (line) => {
      const [, serial, answer] = /^(\d+) (.+)/.exec(line.trim()) ?? [];
      this.#waiting.get(Number(serial))?.(answer === 'ok' ? undefined : answer);
    });
  }

  get isOpen(): boolean {
    return this.#stopped === undefined;
  }

  createJob(): Job {
    const name = ++this.#serial;
    let exists = false;
    this.#jobs++;
    return {
      ready: this.#ask('ping'),
      hold: (pid) => {
        exists = true;
        return this.#ask(`hold ${name} ${pid}`);
      },
      end: async () => {
        const refusal = exists ? await this.#ask(`end ${name}`) : undefined;
        if (--this.#jobs === 0) await this.#quit();
        return refusal;
      },
    };
  }

  async #ask(request: string): Promise<Refusal> {
    if (!this.isOpen) return this.#stopped;
    const serial = ++this.#serial;
    const answer = new Promise<Refusal>((resolve) => this.#waiting.set(serial, resolve));
    this.#process.stdin.write(`${serial} ${request}\n`);
    const answered = await within(ANSWER_MS, answer);
    this.#waiting.delete(serial);
    return answered ? answer : `PowerShell did not answer in ${ANSWER_MS} ms`;
  }

  async #quit(): Promise<void> {
    this.#stop('it has no more jobs');
    this.#process.kill('SIGKILL');
    await within(ANSWER_MS, this.#gone);
  }

  #stop(why: string): void {
    this.#stopped ??= why;
    for (const answer of this.#waiting.values()) answer(this.#stopped);
  }
}

/** One serves every child, since PowerShell is slow to start and large. */
let keeper: JobKeeper | undefined;

export function createJob(): Job {
  try {
    if (!keeper?.isOpen) keeper = new JobKeeper();
    return keeper.createJob();
  } catch (error) {
    // Where a policy forbids PowerShell, `spawn` throws.
    const refused = Promise.resolve(messageOf(error));
    return { ready: refused, hold: () => refused, end: () => refused };
  }
}
