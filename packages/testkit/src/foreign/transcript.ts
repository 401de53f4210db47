import * as z from 'zod';

export const SAMPLES = ['plain', 'null', 'numbers', 'text', 'bytes', 'dollar_keys', 'deep'] as const;
/** Characters that take 1 to 6 bytes each, and so tell apart the ways to count a size. */
export const FILLERS = ['ascii', 'accents', 'emoji', 'quotes', 'controls'] as const;
export const FLAWS = ['no_args', 'text', 'fraction', 'boolean'] as const;
export const ANSWERS = ['accept', 'long', 'decline', 'cancel', 'unattended', 'timed_out'] as const;
export const QUIRKS = ['floats', 'escapes', 'blank_lines', 'unknown_fields'] as const;

const label = z.int().min(1).max(99);
/** Text that brings the `call` frame to within `spare` bytes of `maxMessageBytes`. */
const fill = z.object({ with: z.enum(FILLERS), spare: z.int().min(0).max(4_000) });
const length = z.int().min(0).max(100_000);
/**
 * `list` puts the step's frame in one message with the next. `glued` puts its message in one write with the
 * next. `split` writes it in pieces.
 */
const write = z.enum(['list', 'glued', 'split']).optional();

const order = <Name extends string, Shape extends z.ZodRawShape>(tool: Name, shape: Shape) =>
  z.object({ do: z.literal('call'), call: label, tool: z.literal(tool), ...shape, write });
const move = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ do: z.literal(name), ...shape, write });

const orderSchema = z.discriminatedUnion('tool', [
  order('echo', { value: z.union([z.enum(SAMPLES), fill]), admitted: z.boolean() }),
  order('count', {}),
  order('fail', { message: fill.optional() }),
  order('refuse', { message: fill.optional(), forms: z.int().min(0).max(20) }),
  order('wait', {}),
  order('ask', { forms: z.int().min(0).max(20) }),
  order('withdraw', {}),
  order('bytes', { length }),
  order('stream', { length }),
  /** `count`, with arguments that do not fit. */
  order('unfit', { flaw: z.enum(FLAWS) }),
  /** A tool that was never registered. */
  order('unknown', {}),
]);

const stepSchema = z.discriminatedUnion('do', [
  orderSchema,
  move('admit', { call: label }),
  move('answer', { call: label, with: z.enum(ANSWERS) }),
  /** Answers the form that `withdraw` withdraws. */
  move('answer_withdrawn', { call: label }),
  move('credit', { call: label, chunks: z.int().min(0).max(1_000) }),
  /** Gives a stream credit, a chunk at a time, for its bytes and no more. */
  move('drain', { call: label }),
  move('cancel', { call: label }),
  /** Cancels, and then sends the admission, answer or credit that the call was waiting for. */
  move('overtake', { call: label }),
  move('release', { call: label }),
  /** Waits for all that the provider owes this call, and reads its counter if it has one. */
  move('check', { call: label }),
  /** A frame of a kind that does not exist, about this call or about none. */
  move('novelty', { call: label.optional() }),
  move('ping', {}),
  /** Closes the provider's input without waiting for anything, which ends the run. */
  move('close', {}),
]);

const setupSchema = z.object({ layer: z.literal('command'), quirks: z.array(z.enum(QUIRKS)) });
export const commandTranscriptSchema = z.object({ setup: setupSchema, steps: z.array(stepSchema) });

export type Step = z.output<typeof stepSchema>;
/** The step that makes a call. */
export type Order = z.output<typeof orderSchema>;
export type Fill = z.output<typeof fill>;
export type Write = z.output<typeof write>;
export type Quirk = (typeof QUIRKS)[number];
export type AnswerName = (typeof ANSWERS)[number];
/** One run against a provider's process, as plain JSON. It does not say what to start. */
export type CommandTranscript = z.output<typeof commandTranscriptSchema>;

export const labelOf = (step: Step) => ('call' in step ? step.call : undefined);
