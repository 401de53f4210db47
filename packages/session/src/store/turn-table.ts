import * as z from 'zod';
import { type TurnRecord, turnSchema } from '#contract';
import type { Database } from './database.js';
import type { EventLog } from './event-log.js';
import { joinTexts, type Kept, kept } from './values/deferred.js';
import { type Payloads, packedRow } from './values/payloads.js';

export type Ending = Required<Pick<TurnRecord, 'stopReason'>> & Pick<TurnRecord, 'error'>;
/** A note is for later turns alone, and is no event. */
const CHUNK_TYPES = ['message_chunk', 'thought_chunk', 'note'] as const;
export type ChunkType = (typeof CHUNK_TYPES)[number];

const recordSchema = turnSchema.extend({ content: kept(turnSchema.shape.content) });
const chunkSchema = z.object({ type: z.enum(CHUNK_TYPES), text: kept(z.string()) });

/** A turn, whose prompt and words may still be in the store. */
type StoredTurn = Omit<z.output<typeof recordSchema>, 'text' | 'thought'> &
  Record<'text' | 'thought', Kept<string>>;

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

  notesOf(sessionId: string, turnId: string): Kept<string>[] {
    return this.#runsOf(sessionId, turnId).note;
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
    if (type !== 'note') this.log.append(sessionId, { type, turnId, text });
    this.#insertChunk(sessionId, turnId, type, text);
  }

  /** A model writes a chunk for each word, so they are joined here, once, and not at every read. */
  end(sessionId: string, ending: Ending): void {
    const [turn] = this.#records(RUNNING, sessionId);
    if (!turn) return;
    const { turnId } = turn;
    const runs = this.#runsOf(sessionId, turnId);
    const { data } = this.payloads.pack({ ...turn, state: 'ended', ...ending }, 'content');
    this.db.run(
      'UPDATE turns SET ended = 1, record = ? WHERE session_id = ? AND turn_id = ?',
      data,
      sessionId,
      turnId,
    );
    this.db.run('DELETE FROM chunks WHERE session_id = ? AND turn_id = ?', sessionId, turnId);
    for (const type of CHUNK_TYPES)
      for (const text of runs[type]) this.#insertChunk(sessionId, turnId, type, text);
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

  #insertChunk(sessionId: string, turnId: string, type: ChunkType, text: unknown): void {
    const { data, payload } = this.payloads.pack({ type, text }, 'text');
    this.db.run('INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?)', sessionId, turnId, data, payload);
  }

  #records(clause: string, ...parameters: (string | number)[]) {
    const rows = this.db.all(packedRow, `SELECT record AS data, payload FROM turns ${clause}`, ...parameters);
    return rows.map((row) => recordSchema.parse(this.payloads.unpack(row)));
  }

  /** What a turn has said, thought and noted. Small chunks of words that follow one another are joined. */
  #runsOf(sessionId: string, turnId: string): Record<ChunkType, Kept<string>[]> {
    const runs: Record<ChunkType, Kept<string>[]> = { message_chunk: [], thought_chunk: [], note: [] };
    const sql =
      'SELECT record AS data, payload FROM chunks WHERE session_id = ? AND turn_id = ? ORDER BY position';
    for (const row of this.db.all(packedRow, sql, sessionId, turnId)) {
      const { type, text } = chunkSchema.parse(this.payloads.unpack(row));
      const last = runs[type].at(-1);
      if (type !== 'note' && typeof last === 'string' && typeof text === 'string')
        runs[type].splice(-1, 1, last + text);
      else runs[type].push(text);
    }
    return runs;
  }

  /** A turn from a version 1 store has its words in its record. */
  #read(clause: string, sessionId: string, ...parameters: (string | number)[]): StoredTurn[] {
    return this.#records(clause, sessionId, ...parameters).map((turn) => {
      const { message_chunk: said, thought_chunk: thought } = this.#runsOf(sessionId, turn.turnId);
      return {
        ...turn,
        text: joinTexts([turn.text, ...said]),
        thought: joinTexts([turn.thought, ...thought]),
      };
    });
  }
}
