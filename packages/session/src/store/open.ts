import { closeSync, existsSync, mkdirSync, openSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { contain, type Log, messageOf } from '#protocol';
import { Database } from './database.js';
import { loadDriver } from './driver.js';
import { cannotUse } from './faults.js';
import { inspect, setAside } from './inspect.js';
import { migrateFromVersion1 } from './migrate.js';
import { APPLICATION_ID, SCHEMA, SCHEMA_VERSION } from './schema.js';

const INCREMENTAL = 2;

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

/** One transaction, so that a crash or a full disk leaves the store as it was. */
async function bringUpToDate(db: Database, version: number): Promise<void> {
  db.exec('PRAGMA foreign_keys = OFF; BEGIN EXCLUSIVE');
  if (version === 0) db.exec(SCHEMA);
  else await migrateFromVersion1(db);
  db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${SCHEMA_VERSION}; COMMIT`);
}

/** An open store with no log is taken to have lost it, so the log gets a write that changes nothing. */
function beginLog(db: Database): void {
  db.exec(`BEGIN EXCLUSIVE; PRAGMA user_version = ${SCHEMA_VERSION}; COMMIT`);
}

/** Lets the file give pages back to the disk. A migrated one must be rewritten for that, which can wait for room. */
export function makeShrinkable(db: Database, log: Log): void {
  if (db.number('PRAGMA auto_vacuum') === INCREMENTAL) return;
  try {
    db.exec('PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM');
  } catch (error) {
    log('warn', `the store could not be compacted, and will be at a later start: ${messageOf(error)}`);
  }
  contain(() => db.exec('PRAGMA temp_store = MEMORY; PRAGMA wal_checkpoint(TRUNCATE)'));
  contain(() => beginLog(db));
}

/** Returns the schema version that the file had. */
async function prepare(db: Database): Promise<number> {
  // The lock is held until the process closes the file or dies.
  db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL');
  const version = db.number('PRAGMA user_version');
  if (version === 0) db.exec('PRAGMA auto_vacuum = INCREMENTAL');
  db.exec('PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 4194304');
  if (version < SCHEMA_VERSION) await bringUpToDate(db, version);
  db.exec('PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY');
  beginLog(db);
  return version;
}

/** Opens a store's file, or with none a database in memory. */
export async function openDatabase(
  file: string | undefined,
  log: Log,
): Promise<{ db: Database; mayLackChanges: boolean }> {
  let db: Database | undefined;
  try {
    const connect = await loadDriver();
    const given = file === undefined || file === ':memory:' ? undefined : resolve(file);
    // SQLite keeps its log beside the file itself, and not beside a link to it.
    const path = given && existsSync(given) ? realpathSync(given) : given;
    const mayLackChanges = path !== undefined && inspect(path, connect, (wal) => setAside(wal, log));
    if (path) createPrivately(path);
    db = new Database(connect(path ?? ':memory:', { readOnly: false }), path);
    // In an older file, a write that is not whole is what an interrupted migration leaves.
    const wasCurrent = (await prepare(db)) === SCHEMA_VERSION;
    return { db, mayLackChanges: mayLackChanges && wasCurrent };
  } catch (cause) {
    db?.close();
    throw cannotUse(file, cause);
  }
}
