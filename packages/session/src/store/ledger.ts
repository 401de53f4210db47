import type { Ledger } from 'capbroker/host';
import * as z from 'zod';
import { auditEntrySchema, grantSchema } from '#contract';
import { type Database, encode, json } from './database.js';
import type { Writer } from './writer.js';

const grantRow = z.object({ record: json(grantSchema) }).transform(({ record }) => record);
const auditRow = z
  .object({ id: z.number(), record: json(auditEntrySchema.omit({ id: true })) })
  .transform(({ id, record }) => ({ id, ...record }));

/** Writes keep their order, so a decision is on disk before the admission that follows from it. */
export function storedLedger(
  db: Database,
  writer: Writer,
  maxEntries: number,
  onChange: (topic: 'grants' | 'audit') => void,
): Ledger {
  const change = (topic: 'grants' | 'audit', write: () => unknown) =>
    void writer.record(write).then(() => onChange(topic));
  return {
    grants: () => db.all(grantRow, 'SELECT record FROM grants ORDER BY rowid'),
    saveGrant: (grant) =>
      change('grants', () => db.run('INSERT OR REPLACE INTO grants VALUES (?, ?)', grant.id, encode(grant))),
    deleteGrant: (id) => change('grants', () => db.run('DELETE FROM grants WHERE id = ?', id)),
    record: (entry) =>
      change('audit', () => {
        const sql = 'INSERT INTO audit (session_id, record) VALUES (?, ?)';
        const { rowId } = db.run(sql, entry.sessionId ?? null, encode(entry));
        db.run('DELETE FROM audit WHERE id <= ?', rowId - maxEntries);
      }),
    audit({ sessionId, before = Number.MAX_SAFE_INTEGER, limit }) {
      const newest = 'id < ? ORDER BY id DESC LIMIT ?';
      return sessionId === undefined
        ? db.all(auditRow, `SELECT id, record FROM audit WHERE ${newest}`, before, limit)
        : db.all(
            auditRow,
            `SELECT id, record FROM audit WHERE session_id = ? AND ${newest}`,
            sessionId,
            before,
            limit,
          );
    },
  };
}
