import * as z from 'zod';

export const SESSIONS = ['s', 't'] as const;
/** The replies to `bob` are slow, so events overtake them. */
export const CLIENTS = ['ann', 'bob'] as const;
/** `look` is allowed and read-only, `edit` and `send` ask, and `wipe` is denied. */
export const TOOLS = ['look', 'edit', 'send', 'wipe'] as const;
export const MODES = ['default', 'ask', 'allow', 'read_only'] as const;
/** One that stays in its row, one that becomes a payload, and one that is written in steps. */
export const SIZES = ['small', 'medium', 'large'] as const;
export const SCOPES = ['once', 'session', 'always'] as const;
export const LINK_ACTS = ['stall', 'mute', 'deafen', 'cut', 'leave', 'back'] as const;

const count = z.int().min(0).max(10_000);
const session = z.enum(SESSIONS);
const client = z.enum(CLIENTS);
const size = z.enum(SIZES);
/** The server carries the request out, and its reply never arrives. */
const lost = z.boolean().optional();

const setupSchema = z.strictObject({
  layer: z.literal('sessions'),
  store: z.enum(['memory', 'file']),
  /** Whether the host's own handlers are asked too. */
  handlers: z.boolean(),
  log: z.enum(['whole', 'few', 'light']),
  retain: z.enum(['all', 'bytes', 'days']),
  /** Calls outlive their host, on a provider that does too. Its store is a file, whatever `store` says. */
  durable: z.boolean().optional(),
});

function step<Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) {
  // With `ticks`, the next step comes after that many turns of the event loop. Without, all comes to rest first.
  return z.strictObject({ do: z.literal(name), ...shape, ticks: z.int().min(0).max(20).optional() });
}

const stepSchema = z.discriminatedUnion('do', [
  step('open', { session }),
  step('delete', { session, client }),
  step('mode', { session, client, mode: z.enum(MODES) }),
  step('call', {
    call: count,
    session,
    client,
    via: z.enum(['call', 'run', 'app', 'turn']),
    /** Only a client can choose a `callId`. Two calls with one are in conflict. */
    id: count.optional(),
    tool: z.enum(TOOLS),
    size,
    script: z.enum(['returns', 'asks', 'waits']),
    /** Its tool goes on when it is told to stop. */
    stubborn: z.boolean().optional(),
    lost,
  }),
  step('repeat', { call: count, client, via: z.enum(['call', 'run']), lost }),
  step('cancel', { call: count, by: z.enum([...CLIENTS, 'caller']) }),
  step('tool', { call: count, act: z.enum(['ask', 'progress', 'return', 'throw', 'refuse']), size }),
  step('answer', {
    call: count,
    form: count,
    by: z.enum([...CLIENTS, 'app']),
    with: z.enum(['one', 'two', 'long', 'decline', 'invalid']),
    /** Sent to the other session. */
    astray: z.boolean().optional(),
    lost,
  }),
  step('decide', {
    call: count,
    by: z.enum([...CLIENTS, 'app']),
    with: z.enum([...SCOPES, 'deny']),
    astray: z.boolean().optional(),
    lost,
  }),
  step('revoke', { grant: count }),
  step('redefine', {}),
  step('prompt', { session, client, turn: count, size, stubborn: z.boolean(), lost }),
  step('turn', { session, act: z.enum(['say', 'think', 'return', 'throw']), size }),
  step('stop', { session, client, turn: count.optional() }),
  step('reader', { session, act: z.enum(['start', 'stop', 'pause']) }),
  step('dashboard', {}),
  step('await', { call: count, client }),
  step('cut', {}),
  step('wait', { ms: z.int().min(0).max(15_000) }),
  step('disk', {
    writable: z.boolean(),
    /** Only the writes that need more room fail, partway through their transaction. */
    full: z.boolean().optional(),
  }),
  step('restart', {
    crash: z.boolean(),
    // The rest are for a durable run.
    /** The crash comes this many turns of the event loop into an orderly stop. */
    stopping: z.int().min(0).max(20).optional(),
    /** The frames that the host had written by its crash still arrive. */
    heard: z.boolean().optional(),
    /** In an orderly stop, only the sessions close, and they open again on the same host. */
    sameHost: z.boolean().optional(),
    /** The provider is back before the store opens, or not until a step says so. Otherwise, soon after it opens. */
    back: z.enum(['first', 'later']).optional(),
  }),
  /** `mute` stalls the provider's frames, `deafen` the host's, and `stall` both, until all comes to rest. */
  step('link', { act: z.enum(LINK_ACTS) }),
]);

export const sessionsTranscriptSchema = z.strictObject({ setup: setupSchema, steps: z.array(stepSchema) });

export type SessionsTranscript = z.output<typeof sessionsTranscriptSchema>;
export type Setup = z.output<typeof setupSchema>;
export type Step = z.output<typeof stepSchema>;
export type StepOf<Name extends Step['do']> = Extract<Step, { do: Name }>;
export type SessionName = (typeof SESSIONS)[number];
export type ToolName = (typeof TOOLS)[number];
export type Size = (typeof SIZES)[number];
