import { type CancelTimer, type Clock, contain, type Log, messageOf, Queue } from '#protocol';
import { Refusal } from '../refusal.js';
import type { Database } from './database.js';
import { cannotWrite, outageOf } from './faults.js';

interface Change {
  /** Returns what to do once it is committed. It may be run again after a rollback. */
  write(): () => void;
  fail(error: unknown): void;
  readonly outlastsOutage: boolean;
  readonly needsEmptyLog?: boolean;
}

const RETRY_MS = 1_000;
/** A transaction takes no more changes once it has written this much, so that none holds the event loop for long. */
export const STEP_BYTES = 1024 * 1024;
const STEP_CHANGES = 500;
/** This many changes in one turn are likely to be part of a burst, whose rest is about to be read from a provider. */
const BURST = 8;

function refusable<Result>(
  write: () => Result,
  resolve: (result: Result) => void,
  fail: Change['fail'],
): Change {
  const change = () => {
    const result = write();
    return () => resolve(result);
  };
  return { write: change, fail, outlastsOutage: false };
}

/**
 * The only way to write. The changes of one turn of the event loop, or of one burst, share a transaction and a sync to
 * disk. No transaction is open between turns, so whatever is read elsewhere is already safe.
 */
export class Writer {
  /** Set while the store cannot be written. */
  outage: Refusal | undefined;
  closed = false;
  /** How many transactions it has begun. */
  transactions = 0;
  readonly #db: Database;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #solitary = new Queue<Change>();
  readonly #watchers: (() => void)[] = [];
  readonly #queue = new Queue<Change>();
  #committed: (() => void)[] = [];
  #isRetry = false;
  #soon: NodeJS.Immediate | undefined;
  #cancelRetry: CancelTimer | undefined;

  constructor(db: Database, clock: Clock, log: Log) {
    this.#db = db;
    this.#clock = clock;
    this.#log = log;
  }

  /** A small change that can be refused. If it rejects, nothing of it was kept. */
  request<Result>(write: () => Result): Promise<Result> {
    return new Promise((resolve, fail) => this.#add(this.#queue, refusable(write, resolve, fail)));
  }

  /** Something small that has already happened. It waits out a full disk, and never rejects. */
  record(write: () => unknown): Promise<void> {
    return new Promise((resolve) => {
      const fail = (error: unknown) => {
        if (!this.closed) this.#log('error', `a record was not stored: ${messageOf(error)}`);
        resolve();
      };
      const change = () => {
        write();
        return resolve;
      };
      this.#add(this.#queue, { write: change, fail, outlastsOutage: true });
    });
  }

  /** A request with a transaction to itself, in no order with other changes. Its failure is no outage. */
  alone<Result>(write: () => Result): Promise<Result> {
    return new Promise((resolve, fail) => this.#add(this.#solitary, refusable(write, resolve, fail)));
  }

  /**
   * The same, for a change that takes much room. A commit reaches only the log, and if the file cannot take that in,
   * the log fills and then stops every write. So this rejects if the log cannot be folded in, before or after.
   */
  async grow<Result>(write: () => Result): Promise<Result> {
    const result = await new Promise<Result>((resolve, fail) =>
      this.#add(this.#solitary, { ...refusable(write, resolve, fail), needsEmptyLog: true }),
    );
    this.#db.checkpoint();
    return result;
  }

  /** For use within a write. The callback is dropped if that write is. */
  afterCommit(callback: () => void): void {
    this.#committed.push(callback);
  }

  /** Calls back after each shared transaction. */
  onCommit(callback: () => void): void {
    this.#watchers.push(callback);
  }

  close(): void {
    do this.#writeBatch();
    while (this.#queue.length > 0 && !this.outage);
    this.closed = true;
    clearImmediate(this.#soon);
    this.#cancelRetry?.();
    for (const queue of [this.#queue, this.#solitary])
      for (let change = queue.shift(); change; change = queue.shift()) this.#add(queue, change);
  }

  #add(queue: Queue<Change>, change: Change): void {
    if (this.closed) {
      change.fail(new Refusal('shutting_down', 'The session server has closed.'));
      return;
    }
    queue.push(change);
    // An outage with nothing waiting has no try to come, and may be long over.
    if (!(this.#cancelRetry && change.outlastsOutage)) this.#flushSoon();
  }

  #retryLater(): void {
    const retry = () => {
      this.#cancelRetry = undefined;
      this.#flushSoon();
    };
    this.#cancelRetry = this.#clock.scheduleTimeout(retry, RETRY_MS, { purpose: 'flush' });
  }

  /** Waits for as long as each turn adds a burst and one transaction can take it, since a turn costs far less than a sync. */
  #flushSoon(seen = 0): void {
    this.#soon ??= setImmediate(() => {
      this.#soon = undefined;
      const { length } = this.#queue;
      if (length - seen >= BURST && length < STEP_CHANGES) {
        this.#flushSoon(length);
        return;
      }
      this.#writeBatch();
      this.#writeSolitary();
      if (this.#solitary.length > 0 || (this.#queue.length > 0 && !this.outage)) this.#flushSoon();
    });
  }

  #writeBatch(): void {
    if (this.#queue.length === 0) return;
    this.#cancelRetry?.();
    this.#cancelRetry = undefined;
    const batch: Change[] = [];
    const failure = this.#transact(() => this.#fill(batch));
    if (failure) {
      this.#onFailure(batch, failure);
      return;
    }
    this.outage = undefined;
    this.#isRetry = false;
    this.#tell([...this.#committed.splice(0), ...this.#watchers]);
  }

  /** Changes seldom fail, so they are first tried together, with no way to undo one alone. */
  #fill(batch: Change[]): void {
    const db = this.#db;
    const from = db.written;
    try {
      db.gather(() => {
        while (batch.length < STEP_CHANGES && db.written - from < STEP_BYTES) {
          const change = this.#queue.shift();
          if (!change) break;
          batch.push(change);
          this.#try(change);
        }
      });
    } catch (error) {
      if (outageOf(error) || !db.inTransaction) throw error;
      db.exec('ROLLBACK; BEGIN IMMEDIATE');
      this.#committed = [];
      for (const change of batch) this.#apply(change);
    }
  }

  /** A change that refuses before it has written has nothing to undo. */
  #try(change: Change): void {
    const [mark, writes] = [this.#committed.length, this.#db.writes];
    try {
      this.#committed.push(change.write());
    } catch (error) {
      if (outageOf(error) || this.#db.writes !== writes) throw error;
      this.#committed.splice(mark, Infinity, () => change.fail(error));
    }
  }

  #writeSolitary(): void {
    const change = this.#solitary.shift();
    if (!change) return;
    const failure = this.#transact(() => this.#apply(change), change.needsEmptyLog);
    if (failure) change.fail(failure);
    else this.#tell(this.#committed.splice(0));
  }

  #transact(work: () => void, needsEmptyLog = false): Refusal | undefined {
    this.#committed = [];
    this.transactions++;
    try {
      if (needsEmptyLog) this.#db.checkpoint();
      this.#db.run('BEGIN IMMEDIATE');
      work();
      this.#db.run('COMMIT');
      return undefined;
    } catch (error) {
      contain(() => this.#db.inTransaction && this.#db.run('ROLLBACK'));
      return cannotWrite(error);
    }
  }

  /** A change that throws is undone alone. */
  #apply(change: Change): void {
    const mark = this.#committed.length;
    this.#db.run('SAVEPOINT change');
    try {
      this.#committed.push(change.write());
    } catch (error) {
      if (outageOf(error) || !this.#db.inTransaction) throw error;
      this.#db.run('ROLLBACK TO change');
      this.#committed.splice(mark, Infinity, () => change.fail(error));
    }
    this.#db.run('RELEASE change');
  }

  #tell(callbacks: readonly (() => void)[]): void {
    for (const callback of callbacks)
      contain(callback, (error) => this.#log('error', `after a write: ${messageOf(error)}`));
  }

  /** It may be only the log that has no room. Once that is folded into the file it starts over, so the batch gets one more try. */
  #onFailure(batch: Change[], failure: Refusal): void {
    const mayRetry = !this.outage && !this.#isRetry;
    this.#isRetry = mayRetry;
    contain(() => this.#db.checkpoint());
    for (let change = this.#queue.shift(); change; change = this.#queue.shift()) batch.push(change);
    for (const change of batch) {
      if (mayRetry || change.outlastsOutage) this.#queue.push(change);
      else change.fail(failure);
    }
    if (mayRetry) return;
    if (!this.outage) this.#log('error', failure.message);
    this.outage = failure;
    if (this.#queue.length > 0) this.#retryLater();
  }
}
