import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { undecidedInVersion1 } from './audit-rows.js';
import { RETAINED_BYTES } from './call-table.js';
import { type Database, decode, encode } from './database.js';
import { bulkOf } from './event-log.js';
import { JSON_COLUMNS, SCHEMA } from './schema.js';
import { type Packed, Payloads } from './values/payloads.js';

const TABLES = Object.keys(JSON_COLUMNS);
const INDEXES = [
  'calls_by_turn',
  'running_calls',
  'running_turns',
  'chunks_by_session',
  'prompts_by_session',
  'pending_prompts',
  'audit_by_session',
];
/** JSON this short is copied as it is. */
const SHORT = 1_024;

/** The tables that need no payloads. */
const COPY = `
INSERT INTO sessions SELECT id, record, 0, last_event_id, trimmed_to, log_bytes FROM old_sessions ORDER BY rowid;
INSERT INTO grants SELECT * FROM old_grants ORDER BY rowid;
INSERT INTO audit (id, session_id, record) SELECT * FROM old_audit;
INSERT INTO sqlite_sequence SELECT 'calls', seq FROM sqlite_sequence WHERE name = 'old_calls';
-- Without it, each chunk would be held against every turn of its session.
CREATE INDEX old_running_turns ON old_turns (session_id) WHERE NOT ended;
INSERT INTO chunks SELECT old_chunks.position, session_id, turn_id, old_chunks.record, NULL
  FROM old_chunks CROSS JOIN old_turns INDEXED BY old_running_turns USING (session_id) WHERE NOT ended;`;

const [text, count] = [z.string(), z.number()];
const callRow = z.object({ args: text, result: text.nullable() });
const eventRow = z.object({ session_id: text, data: text });
const promptRow = z.object({ session_id: text, record: text, resolution: text.nullable() });
const turnRow = z.object({ record: text });
const sharedRow = z.object({ args: count.nullable(), result: count.nullable() });
const anyRecord = z.record(text, z.unknown());

/** Takes a table's rows one at a time, since one can be hundreds of megabytes, and lets other work run between. */
async function eachRow<Row>(
  db: Database,
  table: string,
  row: z.ZodType<Row>,
  take: (row: Row, rowId: number) => void,
): Promise<void> {
  const next = (after: number) => db.number(`SELECT min(rowid) FROM ${table} WHERE rowid > ?`, after);
  let restedAt = db.written;
  for (let rowId = next(0); rowId > 0; rowId = next(rowId)) {
    for (const found of db.all(row, `SELECT * FROM ${table} WHERE rowid = ?`, rowId)) take(found, rowId);
    if (db.written - restedAt < 256 * SHORT) continue;
    restedAt = db.written;
    await setImmediate();
  }
}

/** An event, pointing to the payload that its call has for the same value, if it has one. */
function packEvent(db: Database, payloads: Payloads, sessionId: string, data: string): Packed {
  if (data.length <= SHORT) return { data, payload: null };
  const event = anyRecord.parse(JSON.parse(data));
  const field = bulkOf(String(event.type));
  const sql =
    'SELECT args_payload AS args, result_payload AS result FROM calls WHERE session_id = ? AND call_id = ?';
  const shared =
    (field === 'args' || field === 'result') &&
    db.get(sharedRow, sql, sessionId, String(event.callId))?.[field];
  if (!shared) return payloads.pack(anyRecord.parse(decode(data)), field);
  return { data: JSON.stringify({ ...event, [field]: undefined }), payload: shared };
}

async function copyCalls(db: Database, payloads: Payloads): Promise<void> {
  const columnsOf = (field: string, data: string | null) =>
    data === null || data.length <= SHORT
      ? [data, null]
      : payloads.columnsOf(payloads.keep(field, decode(data)));
  const sql = `INSERT INTO calls SELECT position, session_id, call_id, turn_id, admitted, ended, record, NULL, ?, ?, NULL, ?, ?, NULL, NULL, NULL, NULL, 0
    FROM old_calls WHERE position = ?`;
  await eachRow(db, 'old_calls', callRow, ({ args, result }, position) => {
    db.run(sql, ...columnsOf('args', args), ...columnsOf('result', result), position);
  });
}

async function copyEvents(db: Database, payloads: Payloads): Promise<void> {
  const sql = 'INSERT INTO events SELECT session_id, id, bytes, ?, ? FROM old_events WHERE rowid = ?';
  await eachRow(db, 'old_events', eventRow, ({ session_id, data }, rowId) => {
    const packed = packEvent(db, payloads, session_id, data);
    db.run(sql, packed.data, packed.payload, rowId);
  });
}

async function copyPrompts(db: Database, payloads: Payloads): Promise<void> {
  const sql =
    'INSERT INTO prompts SELECT id, session_id, ?, event_id, ?, ?, resolution, NULL FROM old_prompts WHERE rowid = ?';
  await eachRow(db, 'old_prompts', promptRow, ({ session_id, record }, rowId) => {
    const { data, payload } = packEvent(db, payloads, session_id, record);
    db.run(sql, String(anyRecord.parse(JSON.parse(data)).callId), data, payload, rowId);
  });
}

async function copyTurns(db: Database, payloads: Payloads): Promise<void> {
  const sql = `INSERT INTO turns SELECT position, session_id, turn_id, json_array_length(record, '$.content') > 0, ended, ?, ?
    FROM old_turns WHERE position = ?`;
  await eachRow(db, 'old_turns', turnRow, ({ record }, position) => {
    const { data, payload } = payloads.pack(anyRecord.parse(decode(record)), 'content');
    db.run(sql, data, payload, position);
  });
}

/** A call whose last event has left the log has none to drop with it. */
const RETAIN = `
CREATE TEMP TABLE ends (session_id TEXT, call_id TEXT, id INTEGER, PRIMARY KEY (session_id, call_id));
INSERT OR IGNORE INTO ends SELECT session_id, data ->> 'callId', id FROM events
  WHERE CASE WHEN json_valid(data) THEN data ->> 'type' = 'call_ended' END;
INSERT INTO retained SELECT NULL, position, coalesce(record ->> 'endedAt', 0) AS at, coalesce(ends.id, 0), ${RETAINED_BYTES}
  FROM calls LEFT JOIN ends USING (session_id, call_id) WHERE ended ORDER BY at, position;
DROP TABLE ends;`;

/** For use within one transaction. Version 1 kept a value as JSON in every row that had it, with its bytes in base64. */
export async function migrateFromVersion1(db: Database): Promise<void> {
  const payloads = new Payloads(db);
  for (const index of INDEXES) db.exec(`DROP INDEX ${index}`);
  for (const table of TABLES) db.exec(`ALTER TABLE ${table} RENAME TO old_${table}`);
  db.exec(SCHEMA + COPY);
  for (const copy of [copyCalls, copyEvents, copyPrompts, copyTurns]) await copy(db, payloads);
  db.exec(RETAIN);
  for (const { invocation_id, record, position } of undecidedInVersion1(db))
    db.run('INSERT INTO undecided VALUES (?, ?, ?, NULL, NULL)', invocation_id, encode(record), position);
  for (const table of TABLES) db.exec(`DROP TABLE old_${table}`);
}
