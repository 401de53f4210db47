import * as z from 'zod';
import type { Database } from './database.js';
import type { SessionTable } from './session-table.js';

const idRow = z.object({ session_id: z.string() }).transform((row) => row.session_id);

/** Which sessions end with their client, and which of those have. */
export class GuestTable {
  constructor(
    private readonly db: Database,
    private readonly sessions: SessionTable,
  ) {}

  present(): string[] {
    return this.db.all(idRow, 'SELECT session_id FROM guests WHERE NOT has_left');
  }

  arrive(id: string): void {
    this.db.run('INSERT INTO guests VALUES (NULL, ?, 0)', id);
  }

  /** A session that made no call is deleted, and so are all but the `most` that ended last. */
  leave(id: string, most: number | undefined): void {
    const { db, sessions } = this;
    if (db.number('SELECT 1 FROM calls WHERE session_id = ? LIMIT 1', id))
      db.run('INSERT OR REPLACE INTO guests VALUES (NULL, ?, 1)', id);
    else sessions.delete(id);
    if (most === undefined) return;
    const beyond = 'SELECT session_id FROM guests WHERE has_left ORDER BY place DESC LIMIT -1 OFFSET ?';
    for (const old of db.all(idRow, beyond, most)) sessions.delete(old);
  }
}
