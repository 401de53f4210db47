import { type CancelTimer, type Clock, type Log, messageOf } from '#protocol';
import { Refusal } from '../refusal.js';
import type { Database } from './database.js';
import { outageOf } from './open.js';

interface Change {
  /** Returns what to do once it is committed. It may be run again after a rollback. */
  write(): () => void;
  fail(error: unknown): void;
  readonly outlastsOutage: boolean;
}

const RETRY_MS = 1_000;

/**
 * The only way to write. All changes of one turn of the event loop share a transaction and a sync to disk,
 * and no transaction is open between turns, so whatever is read elsewhere is already safe.
 */
export class Writer {
  /** Set while the store cannot be written. */
  outage: Refusal | undefined;
  readonly #db: Database;
  readonly #clock: Clock;
  readonly #log: Log;
  #queue: Change[] = [];
  #committed: (() => void)[] = [];
  #soon: NodeJS.Immediate | undefined;
  #cancelRetry: CancelTimer | undefined;
  #closed = false;

  constructor(db: Database, clock: Clock, log: Log) {
    this.#db = db;
    this.#clock = clock;
    this.#log = log;
  }

  /** A change that can be refused. If it rejects, nothing of it was kept. */
  request<Result>(write: () => Result): Promise<Result> {
    return new Promise((resolve, fail) => {
      const change = () => {
        const result = write();
        return () => resolve(result);
      };
      this.#add({ write: change, fail, outlastsOutage: false });
    });
  }

  /** Something that has already happened. It waits out a full disk, and never rejects. */
  record(write: () => unknown): Promise<void> {
    return new Promise((resolve) => {
      const fail = (error: unknown) => {
        if (!this.#closed) this.#log('error', `a record was not stored: ${messageOf(error)}`);
        resolve();
      };
      const change = () => {
        write();
        return resolve;
      };
      this.#add({ write: change, fail, outlastsOutage: true });
    });
  }

  /** For use within a write. The callback is dropped if that write is. */
  afterCommit(callback: () => void): void {
    this.#committed.push(callback);
  }

  close(): void {
    this.#flush();
    this.#closed = true;
    clearImmediate(this.#soon);
    this.#cancelRetry?.();
    for (const change of this.#queue.splice(0)) this.#add(change);
  }

  #add(change: Change): void {
    if (this.#closed) {
      change.fail(new Refusal('shutting_down', 'The session server has closed.'));
      return;
    }
    this.#queue.push(change);
    if (!(this.outage && change.outlastsOutage)) this.#soon ??= setImmediate(() => this.#flush());
  }

  #flush(): void {
    clearImmediate(this.#soon);
    this.#soon = undefined;
    this.#cancelRetry?.();
    const batch = this.#queue;
    this.#queue = [];
    this.#committed = [];
    try {
      this.#db.run('BEGIN IMMEDIATE');
      for (const change of batch) this.#apply(change);
      this.#db.run('COMMIT');
    } catch (error) {
      this.#onOutage(batch, error);
      return;
    }
    this.outage = undefined;
    for (const callback of this.#committed.splice(0)) {
      try {
        callback();
      } catch (error) {
        this.#log('error', `after a write: ${messageOf(error)}`);
      }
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

  #onOutage(batch: readonly Change[], error: unknown): void {
    if (this.#db.inTransaction) this.#db.run('ROLLBACK');
    const outage = new Refusal(
      'store_failed',
      `The store cannot be written: ${outageOf(error) ?? messageOf(error)}.`,
    );
    if (!this.outage) this.#log('error', outage.message);
    this.outage = outage;
    this.#queue = batch.filter((change) => change.outlastsOutage);
    for (const change of batch) if (!change.outlastsOutage) change.fail(outage);
    if (this.#queue.length > 0)
      this.#cancelRetry = this.#clock.scheduleTimeout(() => this.#flush(), RETRY_MS, { purpose: 'flush' });
  }
}
