import * as z from 'zod';
import {
  type Inbox,
  idOfRequest,
  interactionSchema,
  type PendingInteraction,
  type PendingPermission,
  permissionSchema,
  type SessionEvent,
  sessionEventSchema,
} from '#contract';
import { type Database, json } from './database.js';
import type { EventLog, NewEvent } from './event-log.js';

/** A form or a permission request. */
export type Prompt = PendingInteraction | PendingPermission;
export type Resolution = Extract<NewEvent, { type: 'interaction_resolved' | 'permission_resolved' }>;

const promptRow = z.object({
  record: json(z.union([interactionSchema, permissionSchema])),
  resolution: json(sessionEventSchema).nullable(),
});
const openRow = z.object({ event_id: z.number() });

/** The event that closes a prompt which nobody answered. */
export function unanswered(prompt: Prompt, ending: 'withdrawn' | 'timed_out'): Resolution {
  const { callId, turnId } = prompt;
  return 'form' in prompt
    ? { type: 'interaction_resolved', interactionId: prompt.interactionId, callId, turnId, ending }
    : { type: 'permission_resolved', requestId: prompt.requestId, callId, turnId, ending, decision: 'deny' };
}

export class PromptTable {
  constructor(
    private readonly db: Database,
    private readonly log: EventLog,
  ) {}

  get(id: string): { record: Prompt; resolution: SessionEvent | null } | undefined {
    return this.db.get(promptRow, 'SELECT record, resolution FROM prompts WHERE id = ?', id);
  }

  /** What waits in one session, or in all, oldest first. */
  inbox(sessionId?: string): Inbox {
    const pending =
      'SELECT record, resolution FROM prompts INDEXED BY pending_prompts WHERE resolution IS NULL';
    const rows =
      sessionId === undefined
        ? this.db.all(promptRow, `${pending} ORDER BY rowid`)
        : this.db.all(promptRow, `${pending} AND session_id = ? ORDER BY event_id`, sessionId);
    const prompts = rows.map(({ record }) => record);
    return {
      interactions: prompts.filter((prompt) => 'form' in prompt),
      permissions: prompts.filter((prompt) => 'requestId' in prompt),
    };
  }

  raise(prompt: Prompt): void {
    const event: NewEvent =
      'form' in prompt
        ? { type: 'interaction_request', ...prompt }
        : { type: 'permission_request', ...prompt };
    const { id, data } = this.log.append(prompt.sessionId, event);
    this.db.run(
      'INSERT INTO prompts VALUES (?, ?, ?, ?, NULL)',
      idOfRequest(prompt),
      prompt.sessionId,
      id,
      data,
    );
  }

  /** Does nothing if it is already resolved. */
  resolve(prompt: Prompt, resolution: Resolution): void {
    const open = this.db.get(
      openRow,
      'SELECT event_id FROM prompts WHERE id = ? AND resolution IS NULL',
      idOfRequest(prompt),
    );
    if (!open) return;
    const { data } = this.log.append(prompt.sessionId, resolution);
    this.db.run('UPDATE prompts SET resolution = ? WHERE id = ?', data, idOfRequest(prompt));
    this.log.unpin(prompt.sessionId, open.event_id);
  }
}
