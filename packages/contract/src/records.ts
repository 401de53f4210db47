// What the sessions API returns, and its store keeps. Times are milliseconds since the Unix epoch.
import * as z from 'zod';
import type { AuditEntry, Grant } from '#protocol';
import { answerSchema, DECIDERS, fieldSchema, refusedToolSchema, resultSchema } from '#protocol';
import { grantScopeSchema, permissionModeSchema } from './requests.js';
import { promptBlockSchema } from './turns.js';

const text = z.string();
const jsonSchema = z.record(text, z.unknown());

export const apiErrorSchema = z.object({
  error: z.object({
    code: text,
    message: text,
    /** For an invalid answer: what is wrong with each field. */
    issues: z.array(z.object({ field: text.optional(), message: text })).optional(),
  }),
});

export const failureSchema = z.object({
  code: text,
  message: text,
  ran: z.enum(['no', 'yes', 'maybe']).optional(),
  reason: text.optional(),
});

export const progressSchema = z.object({
  current: z.number().optional(),
  total: z.number().optional(),
  message: text.optional(),
});

export const interactionSchema = z.object({
  interactionId: text,
  sessionId: text,
  callId: text,
  turnId: text.optional(),
  at: z.number(),
  form: z.object({
    message: text,
    requester: z.object({ name: text, provider: text, tool: text }),
    fields: z.array(fieldSchema).readonly(),
    url: text.optional(),
  }),
});

export const permissionSchema = z.object({
  requestId: text,
  sessionId: text,
  callId: text,
  turnId: text.optional(),
  at: z.number(),
  provider: text,
  tool: text,
  description: text.optional(),
  args: z.unknown(),
  /** Who asked for the call. */
  caller: text.optional(),
  /** The ids or roles of those whose yes counts, if its rule names any. */
  approvers: z.array(text).readonly().optional(),
  /** The rule or the mode that asks. */
  reason: text.optional(),
});

export const inboxSchema = z.object({
  interactions: z.array(interactionSchema),
  permissions: z.array(permissionSchema),
});

/** What a provider has since said of a call that ended as `outcome_unknown`. */
export const reconciledSchema = z.object({
  at: z.number(),
  ran: z.enum(['yes', 'no']),
  isError: z.boolean().optional(),
  error: failureSchema.optional(),
});

/** The `sessionId` under which an admin finds the calls that no session keeps. Its last character is one that no session's id may have. */
export const NO_SESSION = 'none\u2060';
export const MOST_FORMS_SHOWN = 20;

export const callSummarySchema = z.object({
  callId: text,
  sessionId: text,
  /** For a call that no session keeps: the session that the app named, if it named one. */
  appSessionId: text.optional(),
  turnId: text.optional(),
  /** Its place among the calls of all sessions. */
  position: z.int(),
  tool: text,
  provider: text.optional(),
  /** Who asked for it. */
  caller: text.optional(),
  /** `completed` means that there is a result, even one with `isError`. */
  state: z.enum(['running', 'completed', 'failed']),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  phases: z.array(z.object({ phase: text, timer: z.enum(['running', 'off']), at: z.number() })),
  progress: progressSchema.optional(),
  isError: z.boolean().optional(),
  error: failureSchema.optional(),
  /** It stands beside the first outcome, which is never rewritten. */
  reconciled: reconciledSchema.optional(),
  /** Set if its arguments and result are not kept, as once `retain` has dropped them. */
  dropped: z.boolean().optional(),
});

const askedFormSchema = interactionSchema.pick({ interactionId: true, at: true, form: true }).extend({
  /** `answered`, `timed_out` or `withdrawn`. There is none while it waits. */
  ending: text.optional(),
  answer: answerSchema.optional(),
  approver: text.optional(),
  surface: text.optional(),
});

const approvalSchema = permissionSchema.pick({ reason: true, approvers: true }).extend({
  /** There is none while it waits. */
  decision: z.enum(['allow', 'deny']).optional(),
  by: text.optional(),
  approver: text.optional(),
  surface: text.optional(),
  /** The reason that was given for the decision. */
  note: text.optional(),
});

export const callSchema = callSummarySchema.extend({
  args: z.unknown(),
  result: resultSchema.optional(),
  reconciled: reconciledSchema.extend({ result: resultSchema.optional() }).optional(),
  /** Its latest forms, oldest first, with secret answers masked. A list of calls leaves this out. */
  forms: z.array(askedFormSchema).optional(),
  /** Set if it needed a person's yes or a grant. A list of calls leaves this out. */
  approval: approvalSchema.optional(),
});

export const stopReasonSchema = z.enum([
  'end_turn',
  'max_tokens',
  'max_steps',
  'refusal',
  'cancelled',
  'error',
]);

export const turnSchema = z.object({
  turnId: text,
  state: z.enum(['running', 'ended']),
  /** Empty for a turn that was cancelled before its prompt arrived. */
  content: z.array(promptBlockSchema),
  model: text.optional(),
  /** What it has said, and thought, so far. */
  text,
  thought: text,
  stopReason: stopReasonSchema.optional(),
  error: failureSchema.optional(),
});

export const configSchema = z.object({
  model: text.optional(),
  /** The models on offer. */
  models: z.array(text).readonly(),
  permissionMode: permissionModeSchema,
  /** Grows with each change, so that a late copy can be told from a new one. */
  revision: z.int(),
});

export const sessionInfoSchema = z.object({
  id: text,
  createdAt: z.number(),
  /** The id of the user who made it. With none, it is for admins alone. */
  owner: text.optional(),
  cwd: text.optional(),
  config: configSchema,
  lastEventId: z.int(),
});

export const snapshotSchema = z.object({
  ...sessionInfoSchema.shape,
  ...inboxSchema.shape,
  /** Those that have no `call_ended` event yet, oldest first. An earlier server leaves this out. */
  calls: z.array(callSummarySchema).default([]),
  turn: turnSchema.nullable(),
  /** Set if its background calls go on after the server restarts, and so are worth waiting for. */
  durable: z.boolean().optional(),
});

export const toolSchema = z.object({
  name: text,
  provider: text,
  description: text.optional(),
  inputSchema: jsonSchema,
  outputSchema: jsonSchema.optional(),
  readOnly: z.boolean().optional(),
  idempotent: z.boolean().optional(),
  /** The paths of the arguments that the host's `secrets` setting marks, such as `users.*.pin`. */
  secretArgs: z.array(text).optional(),
  meta: z.record(text, z.unknown()).optional(),
});

export const providerSchema = z.object({
  name: text,
  instance: text,
  sessionId: text.optional(),
  link: z.enum(['up', 'down']),
  tools: z.array(text).readonly(),
  refused: z.array(refusedToolSchema).readonly(),
});

export const healthSchema = z.object({
  name: text,
  state: z.enum(['starting', 'up', 'restarting', 'failed']),
  reason: text.optional(),
  sessionId: text.optional(),
});

const decided = { at: z.number(), provider: text, tool: text, digest: text, sessionId: text.optional() };

export const grantSchema = z.object({
  id: text,
  ...decided,
  providerId: text.optional(),
  caller: text.optional(),
  sameArgs: z.boolean().optional(),
  scope: z.enum(['session', 'always']),
  approver: text.optional(),
  surface: text.optional(),
}) satisfies z.ZodType<Grant>;

const auditOutcomeSchema = z.object({
  at: z.number(),
  state: z.enum(['completed', 'failed']),
  ran: z.enum(['no', 'maybe', 'yes']),
  code: text.optional(),
  isError: z.boolean().optional(),
});

export const auditEntrySchema = z.object({
  id: z.int(),
  ...decided,
  invocationId: text,
  callId: text.optional(),
  turnId: text.optional(),
  caller: text.optional(),
  rule: text.optional(),
  approvers: z.array(text).readonly().optional(),
  decision: z.enum(['allow', 'deny']),
  by: z.enum(DECIDERS),
  approver: text.optional(),
  surface: text.optional(),
  scope: grantScopeSchema.optional(),
  sameArgs: z.boolean().optional(),
  reason: text.optional(),
  grantId: text.optional(),
  revoked: text.optional(),
  outcome: auditOutcomeSchema.optional(),
  reconciled: auditOutcomeSchema.optional(),
  args: z.unknown().optional(),
  argsDropped: z.boolean().optional(),
}) satisfies z.ZodType<AuditEntry>;

/** Why a call or a turn failed. A call's has the `code`, `ran` and `reason` of its `CapabilityError`. */
export type FailureRecord = z.output<typeof failureSchema>;
/** A form that waits for an answer. */
export type PendingInteraction = z.output<typeof interactionSchema>;
/** A call that waits for a yes or a no. */
export type PendingPermission = z.output<typeof permissionSchema>;
/** The forms and permission requests that wait. */
export type Inbox = z.output<typeof inboxSchema>;
/** A call without its arguments and result. */
export type CallSummary = z.output<typeof callSummarySchema>;
/** A call with its arguments, and its outcome once it has one. */
export type CallRecord = z.output<typeof callSchema>;
/** Why a turn ended. */
export type StopReason = z.output<typeof stopReasonSchema>;
/** A turn, with what it has said so far. */
export type TurnRecord = z.output<typeof turnSchema>;
/** A session's model and permission mode. */
export type SessionConfig = z.output<typeof configSchema>;
/** A session, without what is waiting in it. */
export type SessionInfo = z.output<typeof sessionInfoSchema>;
/** A session exactly as the events up to `lastEventId` leave it. */
export type Snapshot = z.output<typeof snapshotSchema>;
/** A tool that can be called. */
export type ToolRecord = z.output<typeof toolSchema>;
/** How a provider that the host starts or dials is doing. */
export type HealthRecord = z.output<typeof healthSchema>;
/** One connected instance of a provider. */
export type ProviderRecord = z.output<typeof providerSchema>;

/** The id of a form or of a permission request, from its record or from an event about it. */
export const idOfRequest = (
  one: { readonly interactionId: string } | { readonly requestId: string },
): string => ('interactionId' in one ? one.interactionId : one.requestId);
