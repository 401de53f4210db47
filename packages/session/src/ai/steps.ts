// A step is one reply of a model. It is remembered without the arguments and results of its calls, which stay in
// the calls' own records, where secrets are masked and `retain` applies.
import * as z from 'zod';
import type { ToolResult } from '#protocol';
import { type Image, imagesOf, textOf } from './output.js';

const providerOptions = z.record(z.string(), z.record(z.string(), z.json())).optional();
const wordsSchema = z.object({ type: z.enum(['text', 'reasoning']), text: z.string(), providerOptions });
const requestSchema = z.object({
  type: z.literal('tool-call'),
  toolCallId: z.string(),
  toolName: z.string(),
  providerOptions,
  /** The session's call, if one was started. */
  callId: z.string().optional(),
  /** Why none was. */
  refusal: z.string().optional(),
});
const stepSchema = z.object({
  model: z.string(),
  /** How much of the turn's text it accounts for. */
  said: z.int(),
  parts: z.array(z.union([wordsSchema, requestSchema])),
});

export type KeptStep = z.output<typeof stepSchema>;
export type Words = z.output<typeof wordsSchema>;
/** A model's request for a call. */
export type Request = z.output<typeof requestSchema> & {
  readonly input: unknown;
  /** More of why it was refused. It quotes arguments, which nothing has masked, so it is never remembered. */
  readonly detail?: string;
};

export interface Outcome {
  readonly text: string;
  readonly isError: boolean;
  readonly images: readonly Image[];
}

export type Exchange = Request & { readonly outcome: Outcome };
export type Step = readonly (Words | Exchange)[];

export const failure = (text: string): Outcome => ({ text, isError: true, images: [] });

export const outcomeOf = (result: ToolResult): Outcome => ({
  text: textOf(result),
  isError: result.isError === true,
  images: imagesOf(result),
});

/** Providers leave members undefined, which JSON drops. */
export const optionsOf = (metadata: unknown): Words['providerOptions'] =>
  metadata ? providerOptions.parse(JSON.parse(JSON.stringify(metadata))) : undefined;

export function noteOf(model: string, parts: readonly (Words | Request)[]): string {
  const said = parts.reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : 0), 0);
  return JSON.stringify(stepSchema.parse({ model, said, parts }));
}

/** Passes over the notes of any other `runTurn`. */
export function stepsIn(notes: readonly string[]): KeptStep[] {
  return notes.flatMap((note) => {
    try {
      return [stepSchema.parse(JSON.parse(note))];
    } catch {
      return [];
    }
  });
}
