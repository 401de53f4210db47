import * as z from 'zod';
import { type TurnRecord, turnSchema } from '#contract';
import { type Database, encode, json } from './database.js';
import type { EventLog } from './event-log.js';

export type Ending = Required<Pick<TurnRecord, 'stopReason'>> & Pick<TurnRecord, 'error'>;
export type ChunkType = 'message_chunk' | 'thought_chunk';

const turnRow = z.object({ record: json(turnSchema) }).transform(({ record }) => record);
const chunkRow = z
  .object({ record: json(z.object({ type: z.string(), text: z.string() })) })
  .transform(({ record }) => record);

export class TurnTable {
  constructor(
    private readonly db: Database,
    private readonly log: EventLog,
  ) {}

  get(sessionId: string, turnId: string): TurnRecord | undefined {
    return this.#read(sessionId, 'AND turn_id = ?', turnId)[0];
  }

  running(sessionId: string): TurnRecord | undefined {
    return this.#read(sessionId, 'AND NOT ended')[0];
  }

  /** The latest turns that really started, oldest first. */
  latest(sessionId: string, limit: number): TurnRecord[] {
    const started = "AND json_array_length(record, '$.content') > 0";
    return this.#read(sessionId, `${started} ORDER BY position DESC LIMIT ?`, limit).reverse();
  }

  /** Returns false if the id has been used. */
  start(
    sessionId: string,
    { turnId, content, model }: Pick<TurnRecord, 'turnId' | 'content' | 'model'>,
  ): boolean {
    if (!this.#insert(sessionId, { turnId, state: 'running', content, model, text: '', thought: '' }))
      return false;
    this.log.append(sessionId, { type: 'turn_started', turnId, content, model });
    return true;
  }

  /** Uses up the id of a turn that has not started, so that its prompt starts nothing if it comes late. */
  forestall(sessionId: string, turnId: string): void {
    this.#insert(sessionId, {
      turnId,
      state: 'ended',
      content: [],
      text: '',
      thought: '',
      stopReason: 'cancelled',
    });
  }

  addChunk(sessionId: string, turnId: string, type: ChunkType, text: string): void {
    this.log.append(sessionId, { type, turnId, text });
    this.db.run('INSERT INTO chunks (session_id, record) VALUES (?, ?)', sessionId, encode({ type, text }));
  }

  end(sessionId: string, ending: Ending): void {
    const turn = this.running(sessionId);
    if (!turn) return;
    const record = encode({ ...turn, state: 'ended', ...ending });
    this.db.run(
      'UPDATE turns SET ended = 1, record = ? WHERE session_id = ? AND NOT ended',
      record,
      sessionId,
    );
    this.db.run('DELETE FROM chunks WHERE session_id = ?', sessionId);
    this.log.append(sessionId, { type: 'turn_ended', turnId: turn.turnId, ...ending });
  }

  #insert(sessionId: string, turn: TurnRecord): boolean {
    const sql =
      'INSERT INTO turns (session_id, turn_id, ended, record) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING';
    return this.db.run(sql, sessionId, turn.turnId, Number(turn.state === 'ended'), encode(turn)).changes > 0;
  }

  #read(sessionId: string, clause: string, ...parameters: (string | number)[]): TurnRecord[] {
    const turns = this.db.all(
      turnRow,
      `SELECT record FROM turns WHERE session_id = ? ${clause}`,
      sessionId,
      ...parameters,
    );
    return turns.map((turn) =>
      turn.state === 'running' ? { ...turn, ...this.#saidSoFar(sessionId) } : turn,
    );
  }

  #saidSoFar(sessionId: string): Pick<TurnRecord, 'text' | 'thought'> {
    const chunks = this.db.all(
      chunkRow,
      'SELECT record FROM chunks WHERE session_id = ? ORDER BY position',
      sessionId,
    );
    const joined = (wanted: ChunkType) =>
      chunks.map(({ type, text }) => (type === wanted ? text : '')).join('');
    return { text: joined('message_chunk'), thought: joined('thought_chunk') };
  }
}
