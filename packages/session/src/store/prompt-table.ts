import * as z from 'zod';
import { grantScopeSchema, idOfRequest, interactionSchema, permissionSchema } from '#contract';
import { answerSchema, isRecord } from '#protocol';
import type { Database } from './database.js';
import type { EventLog, NewEvent } from './event-log.js';
import { kept, loaded } from './values/deferred.js';
import { type Packed, type Payloads, packedRow } from './values/payloads.js';

type Raising = Extract<NewEvent, { type: 'interaction_request' | 'permission_request' }>;
type Resolution = Extract<NewEvent, { type: 'interaction_resolved' | 'permission_resolved' }>;

const storedFormSchema = interactionSchema.extend({ form: kept(interactionSchema.shape.form) });
const text = z.string().optional();
const resolutionSchema = z.object({
  ending: text,
  answer: kept(answerSchema).optional(),
  decision: z.enum(['allow', 'deny']).optional(),
  scope: grantScopeSchema.optional(),
  sameArgs: z.boolean().optional(),
  approver: text,
  surface: text,
  reason: text,
});

/** A form or a permission request, whose form or arguments may still be in the store. */
export type StoredPrompt = z.output<typeof storedFormSchema | typeof permissionSchema>;
/** A prompt, and how it was resolved if it has been. */
export type PromptState = { record: StoredPrompt; resolution?: z.output<typeof resolutionSchema> };
/** What names a prompt and its call. */
export type PromptRef = Pick<StoredPrompt, 'sessionId' | 'callId' | 'turnId'> &
  Parameters<typeof idOfRequest>[0];

const idRow = z.object({ id: z.string() });
const promptRow = packedRow.extend({
  resolution: z.string().nullable(),
  resolution_payload: z.number().nullable(),
});

/** The event that closes a prompt which nobody answered. */
export function unanswered(
  prompt: PromptRef,
  ending: 'withdrawn' | 'timed_out',
  reason?: string,
): Resolution {
  const { callId, turnId } = prompt;
  return 'interactionId' in prompt
    ? { type: 'interaction_resolved', interactionId: prompt.interactionId, callId, turnId, ending, reason }
    : {
        type: 'permission_resolved',
        requestId: prompt.requestId,
        callId,
        turnId,
        ending,
        decision: 'deny',
        reason,
      };
}

export class PromptTable {
  constructor(
    private readonly db: Database,
    private readonly payloads: Payloads,
    private readonly log: EventLog,
  ) {}

  has(id: string): boolean {
    return this.db.number('SELECT 1 FROM prompts WHERE id = ?', id) === 1;
  }

  get(id: string): PromptState | undefined {
    const sql = 'SELECT record AS data, payload, resolution, resolution_payload FROM prompts WHERE id = ?';
    const row = this.db.get(promptRow, sql, id);
    if (!row) return undefined;
    const record = this.#promptOf(row);
    if (row.resolution === null) return { record };
    const resolution = this.payloads.unpack({ data: row.resolution, payload: row.resolution_payload });
    return { record, resolution: resolutionSchema.parse(resolution) };
  }

  /** What waits in one session, or in all, oldest first. */
  inbox(sessionId?: string) {
    const pending =
      'SELECT record AS data, payload FROM prompts INDEXED BY pending_prompts WHERE resolution IS NULL';
    const rows =
      sessionId === undefined
        ? this.db.all(packedRow, `${pending} ORDER BY rowid`)
        : this.db.all(packedRow, `${pending} AND session_id = ? ORDER BY event_id`, sessionId);
    const prompts = rows.map((row) => this.#promptOf(row));
    return {
      interactions: prompts.filter((prompt) => 'form' in prompt),
      permissions: prompts.filter((prompt) => 'requestId' in prompt),
    };
  }

  /** A call has at most one that waits. */
  waitingFor(sessionId: string, callId: string): StoredPrompt | undefined {
    const sql = `SELECT record AS data, payload FROM prompts INDEXED BY prompts_by_call
      WHERE session_id = ? AND call_id = ? AND resolution IS NULL`;
    const row = this.db.get(packedRow, sql, sessionId, callId);
    return row && this.#promptOf(row);
  }

  /** The last `most` forms of a call, oldest first, each with how it ended. */
  formsOf(sessionId: string, callId: string, most: number) {
    const sql = `SELECT id FROM prompts INDEXED BY prompts_by_call
      WHERE session_id = ? AND call_id = ? ORDER BY rowid DESC LIMIT ?`;
    return this.db
      .all(idRow, sql, sessionId, callId, most)
      .reverse()
      .flatMap(({ id }) => {
        const { record, resolution } = this.get(id) ?? {};
        if (!record || !('form' in record)) return [];
        const { ending, answer, approver, surface } = resolution ?? {};
        return { interactionId: id, at: record.at, form: record.form, ending, answer, approver, surface };
      });
  }

  /** All that wait but these: forms first, and each kind oldest first. */
  pendingBesides(ids: ReadonlySet<string | undefined>): StoredPrompt[] {
    const sql = 'SELECT id FROM prompts INDEXED BY pending_prompts WHERE resolution IS NULL ORDER BY rowid';
    return this.db
      .all(idRow, sql)
      .flatMap(({ id }) => (ids.has(id) ? [] : (this.get(id)?.record ?? [])))
      .sort((one, other) => Number('requestId' in one) - Number('requestId' in other));
  }

  askedForSecret(sessionId: string, callId: string): boolean {
    const sql = 'SELECT record AS data, payload FROM prompts WHERE session_id = ? AND call_id = ?';
    return this.db
      .all(packedRow, sql, sessionId, callId)
      .map((row) => this.#promptOf(row))
      .some((prompt) => 'form' in prompt && loaded(prompt.form).fields.some(({ secret }) => secret));
  }

  raise(event: Raising): void {
    const { sessionId, callId } = event;
    const { id, data, payload } = this.log.append(sessionId, event);
    const sql = 'INSERT INTO prompts VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)';
    this.db.run(sql, idOfRequest(event), sessionId, callId, id, data, payload);
  }

  /** Does nothing if it is already resolved, or was never raised. */
  resolve(sessionId: string, resolution: Resolution): void {
    const id = idOfRequest(resolution);
    const eventId = this.db.number('SELECT event_id FROM prompts WHERE id = ? AND resolution IS NULL', id);
    if (eventId === 0) return;
    const { data, payload } = this.log.append(sessionId, resolution);
    this.db.run('UPDATE prompts SET resolution = ?, resolution_payload = ? WHERE id = ?', data, payload, id);
    this.log.unpin(sessionId, eventId);
  }

  dropOfCall(sessionId: string, callId: string): void {
    this.db.run('DELETE FROM prompts WHERE session_id = ? AND call_id = ?', sessionId, callId);
  }

  #promptOf(row: Packed): StoredPrompt {
    const record = this.payloads.unpack(row);
    return isRecord(record) && 'form' in record
      ? storedFormSchema.parse(record)
      : permissionSchema.parse(record);
  }
}
