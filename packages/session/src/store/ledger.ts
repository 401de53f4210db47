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
    audit({ sessionId, person, before = Number.MAX_SAFE_INTEGER, limit }) {
      const where = ['id < ?'];
      if (sessionId !== undefined) where.push('session_id = ?');
      if (person !== undefined) where.push("? IN (record ->> 'caller', record ->> 'approver')");
      const values = [sessionId, person].filter((value) => value !== undefined);
      const sql = `SELECT id, record FROM audit WHERE ${where.join(' AND ')} ORDER BY id DESC LIMIT ?`;
      return db.all(auditRow, sql, before, ...values, limit);
    },
  };
}
