import type { OwnerContext } from 'capbroker/host';
import { type Caller, type CancelTimer, messageOf } from '#protocol';
import type { TaskRecords } from './tasks/records.js';

/** Where the sessions of a gateway's clients are kept. */
export interface SessionKeeper {
  /** Makes sure that the session is there, and is this caller's. It is called before each use. */
  open(id: string, caller: Caller | undefined): unknown;
  /** Ends the session's grants and processes. */
  close(id: string): unknown;
  /** Without it, tasks are kept in the gateway's memory. */
  readonly tasks?: TaskRecords;
}

export interface SessionTerms extends Pick<OwnerContext, 'clock' | 'log'> {
  readonly keeper: SessionKeeper;
  /** Asked again after each closing, since others may have seen the old id, and can then take it. */
  newId(): string;
  /** How long a client may be silent before it counts as gone. */
  readonly abandonedMs: number;
}

/** How long a client that has hung up has to come back. */
const RETURN_MS = 60_000;

/** One client's session on the host. It is opened when it is needed, and closed when the client has gone. */
export class ClientSession {
  #id: string;
  #attendants = 0;
  #isOpen = false;
  #hasEnded = false;
  #patienceMs: number;
  #cancelTimer: CancelTimer | undefined;
  /** Openings take turns. It never rejects. */
  #opening: Promise<unknown> = Promise.resolve();
  /** Of every id that it has had. It never rejects. */
  #closing: Promise<unknown> = Promise.resolve();
  readonly #tasks = new Set<Promise<unknown>>();

  constructor(private readonly terms: SessionTerms) {
    this.#id = terms.newId();
    this.#patienceMs = terms.abandonedMs;
  }

  get isIdle(): boolean {
    return this.#attendants === 0;
  }

  /** Whether the session that `use` gave this id for is still open. */
  isOpenAs(id: string): boolean {
    return this.#isOpen && this.#id === id;
  }

  /** The client is here until the returned function is called, with whether it hung up. Call that once. */
  attend(): (hasHungUp?: boolean) => void {
    const { clock, abandonedMs } = this.terms;
    this.#cancelTimer?.();
    this.#attendants++;
    this.#patienceMs = abandonedMs;
    return (hasHungUp) => {
      if (hasHungUp) this.#patienceMs = Math.min(RETURN_MS, abandonedMs);
      if (--this.#attendants > 0 || !this.#isOpen) return;
      this.#cancelTimer = clock.scheduleTimeout(() => void this.#close(), this.#patienceMs, {
        purpose: 'idle',
      });
    };
  }

  /** Rejects, and does not begin `work`, if the session cannot be opened. */
  async use<Result>(
    caller: Caller | undefined,
    work: (id: string) => Result | Promise<Result>,
  ): Promise<Result> {
    const leave = this.attend();
    try {
      if (!this.#hasEnded) await this.#open(caller);
      if (this.#hasEnded) throw new Error("This client's session has ended. No tool ran.");
      return await work(this.#id);
    } finally {
      leave();
    }
  }

  /** A task goes on after its client has gone, so the session is closed only after `over`, which must not reject. */
  keepFor(over: Promise<unknown>): void {
    this.#tasks.add(over);
    void over.then(() => this.#tasks.delete(over));
  }

  /** Closes it for good. It never rejects. */
  end(): Promise<unknown> {
    this.#hasEnded = true;
    return this.#close();
  }

  #open(caller: Caller | undefined): Promise<unknown> {
    const id = this.#id;
    const opened = this.#opening.then(() => this.terms.keeper.open(id, caller));
    this.#isOpen = true;
    this.#opening = opened.catch(() => {});
    return opened.catch((cause) => {
      throw new Error(`This client's session could not be opened, so no tool ran: ${messageOf(cause)}`);
    });
  }

  #close(): Promise<unknown> {
    const { keeper, log, newId } = this.terms;
    const id = this.#id;
    this.#id = newId();
    this.#cancelTimer?.();
    if (this.#isOpen) {
      const closed = Promise.all([this.#opening, ...this.#tasks])
        .then(() => keeper.close(id))
        .catch((error) => log('warn', `mcp: the session ${id} could not be closed: ${messageOf(error)}`));
      this.#closing = this.#closing.then(() => closed);
    }
    this.#tasks.clear();
    this.#isOpen = false;
    return this.#closing;
  }
}
