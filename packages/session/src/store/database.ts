import * as z from 'zod';
import { ANY_DEPTH, fromJson, toJson } from '#protocol';
import type { Connection, Parameter, Statement } from './driver.js';

export const encode = (value: unknown): string => JSON.stringify(toJson(value) ?? null);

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
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();

  constructor(connection: Connection, path: string | undefined) {
    this.#connection = connection;
    this.path = path;
  }

  get inTransaction(): boolean {
    return this.#connection.isTransaction;
  }

  /** For several statements, or one that is rarely run. */
  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  /** Folds the log into the file, after which the log starts over. Throws if the file cannot take it. */
  checkpoint(): void {
    this.exec('PRAGMA wal_checkpoint(PASSIVE)');
  }

  run(sql: string, ...parameters: Parameter[]): { changes: number; rowId: number } {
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

  #prepare(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
