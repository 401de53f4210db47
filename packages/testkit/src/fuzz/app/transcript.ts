import * as z from 'zod';

const label = z.int().min(1).max(999);
const slot = z.enum(['pool1', 'pool2', 'own', 'kept']);
const provider = z.enum(['pool', 'own', 'kept']);
const session = z.enum(['s1', 's2', 's3']);
const mode = z.enum(['default', 'ask', 'allow', 'read_only']);
/** With `hurry`, nothing is delivered before the next step. */
const move = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ do: z.literal(name), ...shape, hurry: z.boolean().optional() });

export const TRAITS = [
  'slow_policy',
  'slow_check',
  'slow_journal',
  'own_handlers',
  'own_timeouts',
  'stubborn',
  'consumer',
  'snapshot',
  'by_method',
] as const;
export const FLAWS = ['bad_args', 'unsendable', 'too_large', 'aborted', 'bad_option'] as const;
export const RETURNS = [
  'text',
  'json',
  'bytes',
  'large',
  'nothing',
  'report',
  'unsendable',
  'throw',
  'unsure',
  'refuse',
] as const;
export const ASKS = ['fields', 'schema', 'url', 'invalid'] as const;
export const SOURCES = ['iterator', 'web', 'node'] as const;
export const FEEDS = ['bytes', 'text', 'large', 'end', 'fail', 'junk'] as const;
export const REPLIES = ['once', 'session', 'always', 'no', 'junk', 'throw'] as const;
export const CALL_EVENTS = [
  'call_started',
  'call_phase',
  'call_progress',
  'call_ended',
  'interaction_request',
  'interaction_resolved',
  'permission_request',
  'permission_resolved',
] as const;
export const PROVIDER_EVENTS = [
  'provider_connected',
  'provider_link_changed',
  'provider_disconnected',
  'tools_changed',
  'health_changed',
] as const;
export const HOOKS = [
  ...CALL_EVENTS,
  ...PROVIDER_EVENTS,
  'policy',
  'journal',
  'ledger',
  'prompt',
  'prompt_aborted',
  'onProgress',
  'onChunk',
] as const;
export const REFLEXES = ['throw', 'reject', 'abort', 'cancel', 'call', 'close', 'desert'] as const;
export const INTRUSIONS = [
  'silence',
  'late_hello',
  'hang_up',
  'no_hello',
  'two_hellos',
  'huge_hello',
  'bad_hello',
  'bad_version',
  'garbage',
  'taken_name',
  'stolen_link',
  'no_registration',
  'bad_registration',
  'same_registration',
  'bad_ack',
  'huge_message',
  'later_garbage',
] as const;

const stepSchema = z.discriminatedUnion('do', [
  /** With no `provider` the name is bare. `work` is a service's method, and `broken` a tool that was refused. */
  move('call', {
    call: label,
    provider: provider.optional(),
    tool: z.enum(['look', 'act', 'typed', 'work', 'broken', 'missing']),
    session: session.optional(),
    turn: z.enum(['t1', 't2']).optional(),
    policy: z.enum(['allow', 'ask', 'deny', 'throw', 'junk']),
    traits: z.array(z.enum(TRAITS)),
    flaw: z.enum(FLAWS).optional(),
    seed: z.int().min(0),
  }),
  /** Ends whichever slow policy, check, journal or consumer the call has waited for longest. */
  move('release', { call: label, ok: z.boolean() }),
  move('reply', { call: label, with: z.enum(REPLIES) }),
  move('cancel', { call: label, by: z.enum(['signal', 'id']) }),
  move('expire', { call: label, timer: z.enum(['execution', 'interaction', 'permission', 'deadline']) }),
  move('return', { call: label, what: z.enum(RETURNS) }),
  move('progress', { call: label }),
  move('ask', { call: label, form: z.enum(ASKS) }),
  move('withdraw', { call: label, newest: z.boolean() }),
  move('stream', { call: label, source: z.enum(SOURCES) }),
  move('feed', { call: label, what: z.enum(FEEDS) }),
  /** The next time that the host runs this code of the app's, it does that. */
  move('trap', { at: z.enum(HOOKS), does: z.enum(REFLEXES) }),
  move('hold', { slot }),
  move('flow', { slot }),
  move('cut', { slot }),
  move('stop', { slot, clean: z.boolean() }),
  /** Starts it, or lets it dial again. Only a start that the host makes can fail or hang. */
  move('start', { slot, how: z.enum(['same', 'changed', 'fails', 'hangs']) }),
  move('republish', { slot }),
  move('remove', { slot }),
  move('tick', { timer: z.enum(['resume_grace', 'withdrawal', 'drain']) }),
  move('snapshot', { session: session.optional() }),
  move('let_go', {}),
  move('wait', { provider: provider.optional(), session: session.optional() }),
  move('stop_waiting', {}),
  move('revoke', {}),
  move('swap_ledger', {}),
  move('intrude', { how: z.enum(INTRUSIONS) }),
  /** The seed picks the details of these three. The last two are played beside the run's own host. */
  move('misuse', { seed: z.int().min(0) }),
  move('impostor', { seed: z.int().min(0) }),
  move('guest', { seed: z.int().min(0) }),
  move('close', { drain: z.boolean(), waitForPeople: z.boolean() }),
]);

const setupSchema = z.object({
  layer: z.literal('app'),
  encoding: z.enum(['cbor', 'json']),
  /** Those that run from the start. `pool` has two instances, `own` is one session's, and the host restarts `kept`. */
  slots: z.array(slot).min(1),
  restart: z.boolean(),
  affinity: z.enum(['call', 'session', 'turn']),
  /** Chunks of the default size, and results to match. Otherwise chunks are tiny, and few calls fit on a link. */
  roomy: z.boolean(),
  policy: z.boolean(),
  handlers: z.boolean(),
  rules: z
    .array(
      z.object({
        provider: z.string().min(1).optional(),
        tool: z.string().min(1).optional(),
        decision: z.enum(['allow', 'ask', 'deny']),
      }),
    )
    .optional(),
  /** The sink of `s1` has handlers and a journal, and that of `s2` has neither. `s3` has no sink. */
  modes: z.object({ s1: mode, s2: mode }),
});

export const appTranscriptSchema = z.object({ setup: setupSchema, steps: z.array(stepSchema) });

export type AppTranscript = z.output<typeof appTranscriptSchema>;
export type Setup = z.output<typeof setupSchema>;
export type Step = z.output<typeof stepSchema>;
export type StepOf<Name extends Step['do']> = Extract<Step, { do: Name }>;
export type Slot = z.output<typeof slot>;
export type Hook = (typeof HOOKS)[number];
export const SLOTS = slot.options;
export const MODES = mode.options;
