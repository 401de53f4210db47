import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { CapabilityError, messageOf } from '#protocol';
import { Database, release, sqliteCodeOf } from './database.js';
import { APPLICATION_ID, SCHEMA, SCHEMA_VERSION } from './schema.js';

const DAMAGED = 'it is damaged, or is not a capbroker store. Restore a copy, or move it away to start afresh';
const NO_ROOM = 'the disk is full or failing. Make room and try again';
const reasonByCode: Record<number, string> = {
  5: 'another server is using it. Stop that one, or choose another file',
  8: 'it is read-only. Check its permissions',
  10: NO_ROOM,
  11: DAMAGED,
  13: NO_ROOM,
  14: 'it cannot be opened. Check that it is a file, and that you may write to it and its folder',
  26: DAMAGED,
};

/** Why the store cannot be used, if that is what the error says, rather than that one statement was wrong. */
export const outageOf = (error: unknown): string | undefined => reasonByCode[sqliteCodeOf(error) ?? 0];

/** Answers and arguments are kept here, so only the owner may read it. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    // Exclusive, since closing any handle on an existing file would drop this process's locks on it.
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'EEXIST')) throw error;
  }
}

/** Nothing is written until the file is known to be ours, whole and not from a later release. */
function prepare(connection: DatabaseSyncInstance): void {
  const first = (sql: string): unknown => Object.values(connection.prepare(sql).get() ?? {})[0];
  // The lock is held until the process closes the file or dies.
  connection.exec('PRAGMA locking_mode = EXCLUSIVE');
  const version = Number(first('PRAGMA user_version'));
  const isNew = version === 0 && first('SELECT count(*) FROM sqlite_schema') === 0;
  if (!isNew && first('PRAGMA application_id') !== APPLICATION_ID) throw new Error(DAMAGED);
  if (version > SCHEMA_VERSION)
    throw new Error(
      `it has schema version ${version}, and this release reads up to ${SCHEMA_VERSION}. Upgrade capbroker`,
    );
  if (first('PRAGMA quick_check(1)') !== 'ok') throw new Error(DAMAGED);
  connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON');
  connection.exec('PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216; BEGIN EXCLUSIVE');
  if (isNew)
    connection.exec(
      `${SCHEMA} PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${SCHEMA_VERSION}`,
    );
  connection.exec('COMMIT');
}

export function cannotUse(file: string | undefined, cause: unknown): CapabilityError {
  const message = `The store ${file ?? 'in memory'} cannot be used: ${outageOf(cause) ?? messageOf(cause)}.`;
  return new CapabilityError('store_failed', message, { ran: 'no', cause });
}

/** Opens a store's file, or with none a database in memory. */
export async function openDatabase(file: string | undefined): Promise<Database> {
  const { DatabaseSync } = await import('@photostructure/sqlite');
  const path = file === undefined || file === ':memory:' ? undefined : resolve(file);
  let connection: DatabaseSyncInstance | undefined;
  try {
    if (path) createPrivately(path);
    connection = new DatabaseSync(path ?? ':memory:');
    prepare(connection);
    return new Database(connection);
  } catch (cause) {
    if (connection) release(connection);
    throw cannotUse(file, cause);
  }
}
