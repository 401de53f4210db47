import * as z from 'zod';
import { type SessionInfo, sessionInfoSchema } from '#contract';
import { type Database, encode, json } from './database.js';
import type { EventLog } from './event-log.js';

type Settings = Omit<SessionInfo, 'lastEventId'>;

const sessionRow = z
  .object({ record: json(sessionInfoSchema.omit({ lastEventId: true })), last_event_id: z.number() })
  .transform(({ record, last_event_id }): SessionInfo => ({ ...record, lastEventId: last_event_id }));

export class SessionTable {
  constructor(
    private readonly db: Database,
    private readonly log: EventLog,
  ) {}

  all(): SessionInfo[] {
    return this.db.all(sessionRow, 'SELECT record, last_event_id FROM sessions ORDER BY rowid');
  }

  get(id: string): SessionInfo | undefined {
    return this.db.get(sessionRow, 'SELECT record, last_event_id FROM sessions WHERE id = ?', id);
  }

  insert(session: Settings): void {
    this.db.run('INSERT INTO sessions (id, record) VALUES (?, ?)', session.id, encode(session));
  }

  configure({ id, createdAt, cwd, config }: Settings): void {
    this.db.run('UPDATE sessions SET record = ? WHERE id = ?', encode({ id, createdAt, cwd, config }), id);
    this.log.append(id, { type: 'config_changed', config });
  }

  /** Its events, calls, turns and prompts go with it. */
  delete(id: string): void {
    this.log.exit(id);
    this.db.run('DELETE FROM sessions WHERE id = ?', id);
  }
}
