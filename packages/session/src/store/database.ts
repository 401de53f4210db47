import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';
import * as z from 'zod';
import { ANY_DEPTH, fromJson, toJson } from '#protocol';

type Parameter = string | number | null;

export const encode = (value: unknown): string => JSON.stringify(toJson(value) ?? null);

/** Reads a column that `encode` wrote. */
export function json<Schema extends z.ZodType>(schema: Schema) {
  return z
    .string()
    .transform((text) => fromJson(JSON.parse(text), ANY_DEPTH))
    .transform((value) => schema.parse(value));
}

/** SQLite's primary result code, if that is where the error came from. */
export function sqliteCodeOf(error: unknown): number | undefined {
  const code = error instanceof Error && 'errcode' in error ? error.errcode : undefined;
  return typeof code === 'number' ? code & 0xff : undefined;
}

/**
 * Closes a connection and unlocks its file. The driver cannot finalize a statement, so `close` alone would
 * hold the lock until they had all been garbage collected.
 */
export function release(connection: DatabaseSyncInstance, first = ''): void {
  try {
    connection.exec(`${first} PRAGMA locking_mode = NORMAL; PRAGMA user_version`);
  } catch {
    // The file is damaged or the disk is full. The lock then goes with the process.
  }
  connection.close();
}

/** A connection that prepares each statement once and checks each row it reads. */
export class Database {
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  constructor(connection: DatabaseSyncInstance) {
    this.#connection = connection;
  }

  get inTransaction(): boolean {
    return this.#connection.isTransaction;
  }

  run(sql: string, ...parameters: Parameter[]): { changes: number; rowId: number } {
    const { changes, lastInsertRowid } = this.#prepare(sql).run(...parameters);
    return { changes, rowId: Number(lastInsertRowid) };
  }

  all<Row>(row: z.ZodType<Row>, sql: string, ...parameters: Parameter[]): Row[] {
    const rows: unknown[] = this.#prepare(sql).all(...parameters);
    return rows.map((found) => row.parse(found));
  }

  get<Row>(row: z.ZodType<Row>, sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.all(row, sql, ...parameters)[0];
  }

  close(): void {
    // Out of WAL mode the store is one file again, and its lock can be let go.
    release(this.#connection, 'PRAGMA journal_mode = DELETE;');
  }

  #prepare(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
