// Reads the audit trail of a store that no server has open, and changes nothing in it.
import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import type { AuditEntry } from '#protocol';
import {
  auditRow,
  entryAfter,
  entryOfRow,
  outcomeAfter,
  type Stop,
  undecidedInVersion1,
  undecidedRow,
} from './audit-rows.js';
import { Database } from './database.js';
import { loadDriver } from './driver.js';
import { parkedIds } from './durable-table.js';
import { BUSY, cannotUse, sqliteCodeOf } from './faults.js';
import { inspect } from './inspect.js';
import { SCHEMA_VERSION } from './schema.js';
import { Payloads } from './values/payloads.js';

const PAGE = 200;
const OF_VERSION_1 =
  'id, record, NULL AS invocation_id, 0 AS is_open, NULL AS position, NULL AS args, NULL AS args_payload';
const IN_USE = 'a server is using it. Read the trail from that server, with --url';

/** A store's audit trail, as its next server will have it. */
export interface StoredTrail {
  /** Oldest first, a few at a time. Large `args` are deferred. */
  entries(): Iterable<AuditEntry>;
}

function* entriesOf(db: Database, version: number, stop: Stop): Generator<AuditEntry> {
  const payloads = new Payloads(db);
  const sql = `SELECT ${version === 1 ? OF_VERSION_1 : '*'} FROM audit WHERE id > ? ORDER BY id LIMIT ${PAGE}`;
  // A durable call has not been cut off.
  const parked = version === 1 || stop.isInDoubt ? new Set() : parkedIds(db);
  let id = 0;
  for (let page = db.all(auditRow, sql, id); page.length > 0; page = db.all(auditRow, sql, id))
    for (const row of page) {
      const record =
        row.is_open && !parked.has(row.invocation_id)
          ? { ...row.record, outcome: outcomeAfter(stop, row, db) }
          : row.record;
      id = row.id;
      yield entryOfRow({ ...row, record, is_open: 0 }, payloads);
    }
  const undecided =
    version === 1 ? undecidedInVersion1(db) : db.all(undecidedRow, 'SELECT * FROM undecided ORDER BY rowid');
  for (const row of undecided) {
    if (parked.has(row.invocation_id)) continue;
    const record = entryAfter(stop, row, db);
    const outcome = outcomeAfter(stop, { ...row, record }, db);
    yield entryOfRow({ ...row, id: ++id, record: { ...record, outcome }, is_open: 0 }, payloads);
  }
}

function refuseStrayLog(wal: string): never {
  throw new Error(`${wal} belongs to an earlier store of that name. Move it away`);
}

/** Lends the trail to `read`. What a crash left open is shown as ending when the store was last written. */
export async function readAudit(file: string, read: (trail: StoredTrail) => Promise<void>): Promise<void> {
  try {
    if (!existsSync(file)) throw new Error('there is no such file');
    const connect = await loadDriver();
    const path = realpathSync(file);
    const [wal, index] = [`${path}-wal`, `${path}-shm`];
    const mayLackChanges = inspect(path, connect, refuseStrayLog);
    const at = Math.ceil(
      Math.max(...[path, wal].map((one) => statSync(one, { throwIfNoEntry: false })?.mtimeMs ?? 0)),
    );
    const lacked = [wal, index].filter((one) => !existsSync(one));
    const connection = connect(path, { readOnly: true });
    let made: string[] = [];
    try {
      const db = new Database(connection, path);
      const version = db.number('PRAGMA user_version');
      // SQLite makes these to read a file that is in WAL mode, and no server can take the store until it is done.
      made = lacked.filter((one) => existsSync(one));
      const stop = { at, isInDoubt: mayLackChanges && version === SCHEMA_VERSION };
      await read({ entries: () => (version === 0 ? [] : entriesOf(db, version, stop)) });
    } finally {
      connection.close();
      for (const one of made) rmSync(one, { force: true });
    }
  } catch (cause) {
    throw cannotUse(file, sqliteCodeOf(cause) === BUSY ? new Error(IN_USE, { cause }) : cause);
  }
}
