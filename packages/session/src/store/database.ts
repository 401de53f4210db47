import * as z from 'zod';
import { ANY_DEPTH, fromJson, isRecord, toJson } from '#protocol';
import { type Applied, Batch, type BatchSpec } from './batch.js';
import type { Connection, Parameter, Statement } from './driver.js';

/** Whether `toJson` would only copy it. */
function isPlain(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (Array.isArray(value)) return value.every(isPlain);
  if (!isRecord(value)) return false;
  for (const key in value) if (key[0] === '$' || !isPlain(value[key])) return false;
  return true;
}

export const encode = (value: unknown): string =>
  JSON.stringify((isPlain(value) ? value : toJson(value)) ?? null);

/** Only bytes, and what could be taken for them, are spelt otherwise than in plain JSON. */
export const decode = (text: string): unknown =>
  text.includes('$bytes') ? fromJson(JSON.parse(text), ANY_DEPTH) : JSON.parse(text);

/** Reads a column that `encode` wrote. */
export function json<Schema extends z.ZodType>(schema: Schema) {
  return z.string().transform((text) => schema.parse(decode(text)));
}

/** A connection that prepares each statement once and checks each row it reads. */
export class Database {
  /** Undefined in memory. */
  readonly path: string | undefined;
  /** Roughly how many bytes its statements have been given to write, ever. */
  written = 0;
  /** How many writes it has been given, ever. */
  writes = 0;
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();
  readonly #batches: Pick<Batch<unknown>, 'flush' | 'discard'>[] = [];
  #isGathering = false;
  #hasGathered = false;
  /** Kept, since the statement that set off the failed flush may have caught it. */
  #flushFailure: { readonly error: unknown } | undefined;

  constructor(connection: Connection, path: string | undefined) {
    this.#connection = connection;
    this.path = path;
  }

  get inTransaction(): boolean {
    return this.#connection.isTransaction;
  }

  /** Batches are written in the order that they were made, which must be the order that one call comes to them. */
  batch<Item>(spec: BatchSpec<Item>): Batch<Item> {
    const holds = () => {
      this.writes++;
      this.#hasGathered = this.#isGathering;
      return this.#isGathering;
    };
    const batch = new Batch({ run: (...statement) => this.run(...statement), holds }, spec);
    this.#batches.push(batch);
    return batch;
  }

  /**
   * Within `work`, what is added to batches waits until any other statement is run, so no statement can tell. If this
   * throws, the fault may be that of any write within it, and the transaction must be rolled back.
   */
  gather(work: () => void): void {
    this.#isGathering = true;
    try {
      work();
      this.#flush();
      if (this.#flushFailure) throw this.#flushFailure.error;
    } finally {
      this.#isGathering = this.#hasGathered = false;
      this.#flushFailure = undefined;
      for (const batch of this.#batches) batch.discard();
    }
  }

  /** For several statements, or one that is rarely run. */
  exec(sql: string): void {
    this.writes++;
    this.#flush();
    this.#connection.exec(sql);
  }

  /** Folds the log into the file, after which the log starts over. Throws if the file cannot take it. */
  checkpoint(): void {
    this.exec('PRAGMA wal_checkpoint(PASSIVE)');
  }

  run(sql: string, ...parameters: Parameter[]): Applied {
    this.writes++;
    for (const parameter of parameters)
      if (parameter && typeof parameter !== 'number') this.written += parameter.length;
    const { changes, lastInsertRowid } = this.#prepare(sql).run(...parameters);
    return { changes: Number(changes), rowId: Number(lastInsertRowid) };
  }

  all<Row>(row: z.ZodType<Row>, sql: string, ...parameters: Parameter[]): Row[] {
    const rows: unknown[] = this.#prepare(sql).all(...parameters);
    return rows.map((found) => row.parse(found));
  }

  get<Row>(row: z.ZodType<Row>, sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.all(row, sql, ...parameters)[0];
  }

  /** As `get`, for a row that no gathered write changes. Those go on waiting. */
  peek<Row>(row: z.ZodType<Row>, sql: string, ...parameters: Parameter[]): Row | undefined {
    const [found]: unknown[] = this.#compiled(sql).all(...parameters);
    return found === undefined ? undefined : row.parse(found);
  }

  /** The first column of the first row, as a number. It is 0 if there is none. */
  number(sql: string, ...parameters: Parameter[]): number {
    const [row]: unknown[] = this.#prepare(sql).all(...parameters);
    return Number(Object.values(row ?? {})[0] ?? 0);
  }

  /**
   * Out of WAL mode the store is one file again. The native driver cannot finalize a statement, so closing alone
   * would hold the lock until they had all been garbage collected.
   */
  close(): void {
    try {
      if (this.inTransaction) this.exec('ROLLBACK');
      this.exec('PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA user_version');
    } catch {
      // The file is damaged or the disk is full. The lock then goes with the process.
    }
    this.#connection.close();
  }

  #flush(): void {
    if (!this.#hasGathered) return;
    this.#isGathering = this.#hasGathered = false;
    try {
      for (const batch of this.#batches) batch.flush();
    } catch (error) {
      this.#flushFailure ??= { error };
      throw error;
    } finally {
      this.#isGathering = true;
    }
  }

  #prepare(sql: string): Statement {
    this.#flush();
    return this.#compiled(sql);
  }

  #compiled(sql: string): Statement {
    const known = this.#statements.get(sql);
    if (known) return known;
    const statement = this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
