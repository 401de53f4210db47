import * as z from 'zod';
import { FORGERIES } from './forgeries.js';
import type { Recording } from './subject.js';

const label = z.int().min(1).max(99);
const provider = z.enum(['a', 'b']);
const side = z.enum(['host', 'provider']);
const move = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ do: z.literal(name), ...shape });

export const TRAITS = [
  'read_only',
  'ask',
  'deny',
  'slow_policy',
  'consumer',
  'reset_on_progress',
  'stubborn',
  'immediate',
] as const;
const TOOL_ACTS = [
  'ask',
  'withdraw',
  'progress',
  'return',
  'return_large',
  'throw',
  'refuse',
  'stream',
  'yield',
] as const;

const stepSchema = z.discriminatedUnion('do', [
  /** `stubborn`: its handlers and its tool ignore their signals. `seed` picks a tool of your own and its arguments. */
  move('call', { call: label, provider, traits: z.array(z.enum(TRAITS)), seed: z.int().optional() }),
  move('rule', { call: label }),
  move('cancel', { call: label }),
  /** `prompt` counts back from the latest of those still unanswered. */
  move('answer', {
    call: label,
    prompt: z.int().min(0),
    with: z.enum(['accept', 'decline', 'cancel', 'invalid', 'throw']),
    seed: z.int().optional(),
  }),
  move('consume', { call: label, fail: z.boolean() }),
  move('expire', { call: label, timer: z.enum(['execution', 'interaction', 'permission', 'deadline']) }),
  move('tool', { call: label, act: z.enum(TOOL_ACTS) }),
  move('forge', { call: label, frame: z.enum(FORGERIES) }),
  move('garble', {}),
  /** `age` counts back from the provider's newest socket. */
  move('deliver', { provider, to: side, age: z.int().min(0) }),
  move('deliver_all', {}),
  move('cut', { provider, noticedBy: z.enum(['both', 'host', 'provider', 'neither']) }),
  move('tick', {
    on: z.enum(['host', 'a', 'b']),
    timer: z.enum([
      'flush',
      'heartbeat',
      'handshake',
      'reconnect',
      'resume_grace',
      'reattach',
      'withdrawal',
      'drain',
    ]),
  }),
  move('republish', { provider }),
  move('restart', { provider, clean: z.boolean() }),
  move('sleep', {}),
  move('shutdown', { drain: z.boolean() }),
]);

const setupSchema = z.object({
  /** Provider `a` is always the real SDK. `b` is either another, or a rogue that sends any frame at any time. */
  b: z.enum(['honest', 'rogue', 'absent']),
  encoding: z.enum(['cbor', 'json']),
  /** Replay buffers so small that most writes must wait. */
  slowWrites: z.boolean(),
  /** Tools of your own that run until they are cancelled. Left out, any that hangs is cancelled, to see if it is one. */
  endless: z.array(z.string()).optional(),
});

export const hostTranscriptSchema = z.object({ setup: setupSchema, steps: z.array(stepSchema) });

export type Step = z.output<typeof stepSchema>;
export type StepOf<Name extends Step['do']> = Extract<Step, { do: Name }>;
export type Setup = z.output<typeof setupSchema>;
export type ProviderName = z.output<typeof provider>;
export type HostTranscript = z.output<typeof hostTranscriptSchema>;

/** One run, as plain JSON. After its last step the faults stop, and everything must come to an end. */
export type Transcript = HostTranscript | Recording;

/** JSON with a step to a line, for reading and for keeping. */
export function formatTranscript({ setup, steps }: Transcript): string {
  const lines = steps.map((step) => `    ${JSON.stringify(step)}`).join(',\n');
  return `{\n  "setup": ${JSON.stringify(setup)},\n  "steps": [\n${lines}\n  ]\n}\n`;
}
