import * as z from 'zod';
import { type SessionInfo, sessionInfoSchema } from '#contract';
import { type Database, encode, json } from './database.js';
import type { EventLog } from './event-log.js';

type Settings = Omit<SessionInfo, 'lastEventId'>;

/** How many deleted sessions have their last event id kept. */
const DELETED_REMEMBERED = 100_000;

const sessionRow = z
  .object({ record: json(sessionInfoSchema.omit({ lastEventId: true })), last_event_id: z.number() })
  .transform(({ record, last_event_id }): SessionInfo => ({ ...record, lastEventId: last_event_id }));

export class SessionTable {
  constructor(
    private readonly db: Database,
    private readonly log: EventLog,
  ) {}

  /** Less those whose guest has left, in which nothing runs. */
  all(): SessionInfo[] {
    const sql = `SELECT record, last_event_id FROM sessions
      WHERE id NOT IN (SELECT session_id FROM guests WHERE has_left) ORDER BY rowid`;
    return this.db.all(sessionRow, sql);
  }

  get(id: string): SessionInfo | undefined {
    return this.db.get(sessionRow, 'SELECT record, last_event_id FROM sessions WHERE id = ?', id);
  }

  /** Its ids go on past those of an earlier session of the same id, and skip one, so that every old cursor is a gap. */
  insert(session: Settings): void {
    const base = this.db.number('SELECT last_event_id + 1 FROM deleted_sessions WHERE id = ?', session.id);
    this.db.run(
      'INSERT INTO sessions VALUES (?, ?, ?, ?, ?, 0)',
      session.id,
      encode(session),
      base,
      base,
      base,
    );
  }

  configure({ id, createdAt, owner, cwd, config }: Settings): void {
    this.db.run(
      'UPDATE sessions SET record = ? WHERE id = ?',
      encode({ id, createdAt, owner, cwd, config }),
      id,
    );
    this.log.append(id, { type: 'config_changed', config });
  }

  /** Its events, calls, turns and prompts go with it. */
  delete(id: string): void {
    const { rowId } = this.db.run(
      'INSERT OR REPLACE INTO deleted_sessions VALUES (NULL, ?, ?)',
      id,
      this.log.exit(id),
    );
    this.db.run('DELETE FROM deleted_sessions WHERE position <= ?', rowId - DELETED_REMEMBERED);
    this.db.run('DELETE FROM sessions WHERE id = ?', id);
  }
}
