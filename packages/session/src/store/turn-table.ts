import * as z from 'zod';
import { type TurnRecord, turnSchema } from '#contract';
import { weigh } from '#protocol';
import type { Database } from './database.js';
import type { EventLog } from './event-log.js';
import { joinTexts, type Kept, kept } from './values/deferred.js';
import type { Payloads } from './values/payloads.js';

export type Ending = Required<Pick<TurnRecord, 'stopReason'>> & Pick<TurnRecord, 'error'>;
export type ChunkType = 'message_chunk' | 'thought_chunk';

const recordSchema = turnSchema.extend({ content: kept(turnSchema.shape.content) });
const chunkSchema = z.object({ type: z.string(), text: kept(z.string()) });
const packedRow = z.object({ data: z.string(), payload: z.number().nullable() });

/** A turn, whose prompt and words may still be in the store. */
export type StoredTurn = Omit<z.output<typeof recordSchema>, 'text' | 'thought'> &
  Record<'text' | 'thought', Kept<string>>;

/** What a turn said moves into its record if it is no longer than this. */
const SHORT = 64 * 1024;
const RUNNING = 'INDEXED BY running_turns WHERE session_id = ? AND NOT ended';

export class TurnTable {
  constructor(
    private readonly db: Database,
    private readonly payloads: Payloads,
    private readonly log: EventLog,
  ) {}

  has(sessionId: string, turnId: string): boolean {
    return (
      this.db.number('SELECT 1 FROM turns WHERE session_id = ? AND turn_id = ?', sessionId, turnId) === 1
    );
  }

  get(sessionId: string, turnId: string): StoredTurn | undefined {
    return this.#read('WHERE session_id = ? AND turn_id = ?', sessionId, turnId)[0];
  }

  running(sessionId: string): StoredTurn | undefined {
    return this.#read(RUNNING, sessionId)[0];
  }

  /** The latest turns that really started, oldest first. */
  latest(sessionId: string, limit: number): StoredTurn[] {
    return this.#read(
      'WHERE session_id = ? AND started ORDER BY position DESC LIMIT ?',
      sessionId,
      limit,
    ).reverse();
  }

  /** Returns false if the id has been used. `content` is small, or a payload. */
  start(
    sessionId: string,
    { turnId, model }: Pick<TurnRecord, 'turnId' | 'model'>,
    content: unknown,
  ): boolean {
    if (!this.#insert(sessionId, { turnId, state: 'running', content, model })) return false;
    this.log.append(sessionId, { type: 'turn_started', turnId, content, model });
    return true;
  }

  /** Uses up the id of a turn that has not started, so that its prompt starts nothing if it comes late. */
  forestall(sessionId: string, turnId: string): void {
    this.#insert(sessionId, { turnId, state: 'ended', content: [], stopReason: 'cancelled' });
  }

  /** `text` is small, or a payload. */
  addChunk(sessionId: string, turnId: string, type: ChunkType, text: unknown): void {
    const { data, payload } = this.payloads.pack({ type, text }, 'text');
    this.log.append(sessionId, { type, turnId, text });
    this.db.run('INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?)', sessionId, turnId, data, payload);
  }

  end(sessionId: string, ending: Ending): void {
    const turn = this.running(sessionId);
    if (!turn) return;
    const { turnId, text, thought } = turn;
    const isShort =
      typeof text === 'string' && typeof thought === 'string' && weigh([text, thought], SHORT) <= SHORT;
    const said = isShort ? { text, thought } : { text: '', thought: '' };
    const { data } = this.payloads.pack({ ...turn, state: 'ended', ...said, ...ending }, 'content');
    this.db.run(
      'UPDATE turns SET ended = 1, record = ? WHERE session_id = ? AND turn_id = ?',
      data,
      sessionId,
      turnId,
    );
    if (isShort) this.db.run('DELETE FROM chunks WHERE session_id = ? AND turn_id = ?', sessionId, turnId);
    this.log.append(sessionId, { type: 'turn_ended', turnId, ...ending });
  }

  #insert(
    sessionId: string,
    turn: Pick<TurnRecord, 'turnId' | 'state' | 'model' | 'stopReason'> & { content: unknown },
  ): boolean {
    const { data, payload } = this.payloads.pack({ ...turn, text: '', thought: '' }, 'content');
    const started = Number(turn.state === 'running');
    const sql = 'INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING';
    return this.db.run(sql, sessionId, turn.turnId, started, 1 - started, data, payload).changes > 0;
  }

  #read(clause: string, sessionId: string, ...parameters: (string | number)[]): StoredTurn[] {
    const rows = this.db.all(
      packedRow,
      `SELECT record AS data, payload FROM turns ${clause}`,
      sessionId,
      ...parameters,
    );
    return rows.map((row) => {
      const turn = recordSchema.parse(this.payloads.unpack(row));
      const sql =
        'SELECT record AS data, payload FROM chunks WHERE session_id = ? AND turn_id = ? ORDER BY position';
      const chunks = this.db
        .all(packedRow, sql, sessionId, turn.turnId)
        .map((chunk) => chunkSchema.parse(this.payloads.unpack(chunk)));
      const said = (first: string, wanted: ChunkType) =>
        joinTexts([first, ...chunks.filter(({ type }) => type === wanted).map(({ text }) => text)]);
      return {
        ...turn,
        text: said(turn.text, 'message_chunk'),
        thought: said(turn.thought, 'thought_chunk'),
      };
    });
  }
}
