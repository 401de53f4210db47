import { systemClock, waitAtMost } from '#protocol';
import type { Invariant, Violation } from './invariants.js';

// A user's code may use real timers and files, so every wait here is in real time.
/** How long it may work between two steps before the run goes on without it. */
const WORKING_MS = 20;
/** How long it may take once nothing else can happen. */
const FINISHING_MS = 5_000;
const LEAST_FINISHING_MS = 100;

/** How long a user's code is waited for. It learns across the runs of one fuzzing. */
export class Patience {
  /** While shrinking, a hang is taken for one much sooner. What comes of that is confirmed in full. */
  isHasty = false;
  /** Whether a handler has once waited for a person, who is never there. */
  expectsPeople = false;
  /** The tools that have been seen to run until they are cancelled. */
  readonly endless = new Set<string>();
  #slowest = 0;

  get ms(): number {
    return this.isHasty ? Math.min(FINISHING_MS, LEAST_FINISHING_MS + 3 * this.#slowest) : FINISHING_MS;
  }

  saw(ms: number): void {
    this.#slowest = Math.max(this.#slowest, ms);
  }
}

/** One piece of a user's code that has begun: a tool, a policy or a handler. */
export interface Job {
  /** Whether it is in its own code, as opposed to finished, or waiting for the simulation. */
  readonly isBusy: boolean;
  readonly invariant: Invariant;
  /** Says that it has hung. */
  describeHang(seconds: number): string;
}

/** The jobs of one run. They are waited for together, since one may be waiting for a lock that another holds. */
export class OwnWork {
  readonly #jobs: Job[] = [];
  /** Those that the run has stopped waiting for between steps. */
  readonly #slow = new Set<Job>();
  #onChange = () => {};

  constructor(readonly patience: Patience) {}

  get isBusy(): boolean {
    return this.#jobs.some(({ isBusy }) => isBusy);
  }

  add(job: Job): void {
    this.#jobs.push(job);
    this.#onChange();
  }

  /** Some job has ended or begun to wait, which may have let the slow ones go on. */
  changed(): void {
    this.#slow.clear();
    this.#onChange();
  }

  /** Gives those that are busy a moment. False if there are none. */
  async rest(): Promise<boolean> {
    const busy = this.#jobs.filter((job) => job.isBusy && !this.#slow.has(job));
    if (busy.length > 0 && !(await this.nextChange(WORKING_MS))) for (const job of busy) this.#slow.add(job);
    return busy.length > 0;
  }

  /** Waits for any job to get further. If none does, the one that began first is to blame. */
  async progress(): Promise<(Violation & { readonly job: Job }) | undefined> {
    const { ms } = this.patience;
    if (!this.isBusy || (await this.nextChange(ms))) return undefined;
    const hung = this.#jobs.find(({ isBusy }) => isBusy);
    return hung && { job: hung, invariant: hung.invariant, message: hung.describeHang(ms / 1000) };
  }

  async nextChange(ms: number): Promise<boolean> {
    const began = Date.now();
    const change = new Promise<void>((resolve) => {
      this.#onChange = resolve;
    });
    const hasChanged = await waitAtMost(systemClock, change, ms, 'execution');
    if (hasChanged) this.patience.saw(Date.now() - began);
    return hasChanged;
  }
}
