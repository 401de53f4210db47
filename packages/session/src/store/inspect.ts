// Decides whether a store's files may be opened. Nothing here changes a file that is refused.
import { closeSync, existsSync, openSync, readSync, renameSync, rmSync, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { type Log, randomId } from '#protocol';
import type { Connect } from './driver.js';
import { BUSY, DAMAGED, DAMAGED_WAL, EMPTIED, sqliteCodeOf } from './faults.js';
import { APPLICATION_ID, JSON_COLUMNS, LATER_JSON_COLUMNS, SCHEMA_VERSION } from './schema.js';
import { readWal } from './wal.js';

/** Gives the one value of a query. */
type Ask = (query: string) => unknown;

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

function isJson(text: string): number {
  try {
    JSON.parse(text);
    return 1;
  } catch {
    return 0;
  }
}

/**
 * Looks into the file. With a log beside it the connection is read-only, since closing any other would fold the
 * log in. It prepares no statement, since one that the driver had not let go of would keep the file locked.
 */
function look(path: string, connect: Connect, work: (ask: Ask) => void): void {
  const hadIndex = existsSync(`${path}-shm`);
  const connection = connect(path, { readOnly: existsSync(`${path}-wal`) });
  try {
    let answer: unknown;
    connection.function('answer', (value: unknown) => {
      answer = value;
      return null;
    });
    connection.function('is_json', isJson);
    connection.function('crc32', (data: Uint8Array) => crc32(data));
    work((query) => {
      connection.exec(`SELECT answer((${query}))`);
      return answer;
    });
  } finally {
    connection.close();
    if (!hadIndex) rmSync(`${path}-shm`, { force: true });
  }
}

/** Comes before the file is read directly, since closing any handle on it would drop this process's locks. */
function checkNotInUse(path: string, connect: Connect): void {
  try {
    look(path, connect, (ask) => ask('SELECT count(*) FROM sqlite_schema'));
  } catch (error) {
    if (sqliteCodeOf(error) === BUSY) throw error;
  }
}

function readHeader(path: string): { pageBytes: number; wasClosed: boolean } {
  const header = Buffer.alloc(20);
  const file = openSync(path, 'r');
  try {
    readSync(file, header);
  } finally {
    closeSync(file);
  }
  // A store leaves WAL mode when it is closed.
  return { pageBytes: header.readUInt16BE(16), wasClosed: header[19] === 1 };
}

function checkContent(ask: Ask): void {
  const version = Number(ask('SELECT * FROM pragma_user_version'));
  if (version === 0 && ask('SELECT count(*) FROM sqlite_schema') === 0) return;
  if (ask('SELECT * FROM pragma_application_id') !== APPLICATION_ID) throw new Error(DAMAGED);
  if (version > SCHEMA_VERSION)
    throw new Error(
      `it has schema version ${version}, and this release reads up to ${SCHEMA_VERSION}. Upgrade capbroker`,
    );
  if (ask('SELECT * FROM pragma_integrity_check LIMIT 1') !== 'ok') throw new Error(DAMAGED);
  // SQLite checks how rows are filed, and not what is in them. Its own test of JSON is quick, but refuses deep nesting.
  const tables = [JSON_COLUMNS, version > 1 ? LATER_JSON_COLUMNS : {}].flatMap(Object.entries<string[]>);
  const faults = tables.flatMap(([table, columns]) =>
    columns.map(
      (column) => `SELECT 1 FROM ${table} WHERE NOT json_valid(${column}) AND NOT is_json(${column})`,
    ),
  );
  if (version > 1) faults.push('SELECT 1 FROM pieces WHERE crc != crc32(data)');
  if (faults.some((fault) => ask(fault))) throw new Error(DAMAGED);
}

/** A log whose store was moved away or replaced. SQLite would delete it, or apply it to the wrong file. */
export function setAside(wal: string, log: Log): void {
  const aside = `${wal}.${randomId(4)}`;
  renameSync(wal, aside);
  log('warn', `${wal} belongs to an earlier store of that name, and has been renamed ${aside}`);
}

/**
 * Throws unless the file is missing, new, or a whole store of ours that this release can read. Returns whether its
 * last changes may be missing. `onStrayLog` must see to a log that is not this file's.
 */
export function inspect(path: string, connect: Connect, onStrayLog: (wal: string) => void): boolean {
  const wal = `${path}-wal`;
  if (!sizeOf(path)) {
    if (sizeOf(wal) && existsSync(path)) throw new Error(EMPTIED);
    if (sizeOf(wal)) onStrayLog(wal);
    return false;
  }
  if (!statSync(path).isFile()) throw new Error('it is not a file');
  checkNotInUse(path, connect);
  const { pageBytes, wasClosed } = readHeader(path);
  if (wasClosed && sizeOf(wal)) onStrayLog(wal);
  const logged = sizeOf(wal) ? readWal(wal) : undefined;
  if (logged?.isDamaged) throw new Error(DAMAGED_WAL);
  // A full disk can cut short a page that is being copied out of the log, which then still has it.
  const pages = (sizeOf(path) ?? 0) / pageBytes;
  if (!Number.isInteger(pages) && !logged?.pages.has(Math.ceil(pages))) throw new Error(DAMAGED);
  look(path, connect, checkContent);
  return logged?.isTorn ?? !wasClosed;
}
