import * as z from 'zod';
import { answerSchema, resultSchema } from '#protocol';
import {
  callSummarySchema,
  configSchema,
  failureSchema,
  interactionSchema,
  permissionSchema,
  progressSchema,
  stopReasonSchema,
} from './records.js';
import { answererShape, grantScopeSchema } from './requests.js';
import { promptBlockSchema } from './turns.js';

const text = z.string();
const ofCall = { callId: text, turnId: text.optional() };

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), id: z.int(), at: z.number(), ...shape });
}

export const sessionEventSchema = z.discriminatedUnion('type', [
  event('call_started', { ...ofCall, tool: text, args: z.unknown() }),
  event('call_progress', { ...ofCall, progress: progressSchema }),
  event('call_ended', { ...ofCall, result: resultSchema.optional(), error: failureSchema.optional() }),
  event('interaction_request', interactionSchema.shape),
  event('interaction_resolved', {
    interactionId: text,
    ...ofCall,
    ending: z.enum(['answered', 'timed_out', 'withdrawn']),
    answer: answerSchema.optional(),
    /** Why it was withdrawn. */
    reason: text.optional(),
    ...answererShape,
  }),
  event('permission_request', permissionSchema.shape),
  event('permission_resolved', {
    requestId: text,
    ...ofCall,
    ending: z.enum(['answered', 'timed_out', 'withdrawn']),
    decision: z.enum(['allow', 'deny']),
    scope: grantScopeSchema.optional(),
    sameArgs: z.boolean().optional(),
    reason: text.optional(),
    ...answererShape,
  }),
  event('turn_started', { turnId: text, content: z.array(promptBlockSchema), model: text.optional() }),
  event('message_chunk', { turnId: text, text }),
  event('thought_chunk', { turnId: text, text }),
  event('turn_ended', { turnId: text, stopReason: stopReasonSchema, error: failureSchema.optional() }),
  event('config_changed', { config: configSchema }),
  event('model_switch_failed', { model: text, message: text }),
  event('mcp_server_failed', { name: text, message: text }),
  event('session_exited', {}),
  event('call_reconciled', {
    ...ofCall,
    ran: z.enum(['yes', 'no']),
    result: resultSchema.optional(),
    error: failureSchema.optional(),
  }),
]);

/** What a stream says of itself. These have no id, and are not in the log. */
export const streamNoticeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('sequence_gap'), after: z.int(), next: z.int() }),
  z.object({ type: z.literal('slow_consumer') }),
  z.object({ type: z.literal('connection_closed') }),
]);

export const changeSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('stale'),
    topic: z.enum(['sessions', 'providers', 'inbox', 'grants', 'audit']),
  }),
  z.object({ type: z.literal('call'), call: callSummarySchema }),
]);

/** Tells a session from an earlier one of the same id, whose event ids mean nothing here. */
export const CREATED_AT_HEADER = 'x-session-created-at';
/** A stream is never silent for longer. */
export const KEEP_ALIVE_MS = 10_000;

/** An entry of a session's log. */
export type SessionEvent = z.output<typeof sessionEventSchema>;
export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;
export type StreamNotice = z.output<typeof streamNoticeSchema>;
/** News for a view of the whole server: a list to fetch again, or a call as it now stands. */
export type Change = z.output<typeof changeSchema>;
