// Earlier turns, put together again from their notes and their calls, within a bound.
import { modelSafeName } from 'capbroker/host';
import type { CallRecord, PromptBlock } from '#contract';
import { MASK, mapMembers, weigh } from '#protocol';
import type { PastTurn } from '../options.js';
import { asImage, cut, type Image } from './output.js';
import {
  type Exchange,
  failure,
  type KeptStep,
  type Outcome,
  outcomeOf,
  type Step,
  stepsIn,
} from './steps.js';

/** What each text is cut to in a turn that would not fit otherwise. */
const BRIEF_CHARS = 1_000;

/** A turn, as a model is told of it. */
export interface Round {
  readonly prompt: string;
  readonly images: readonly Image[];
  readonly steps: readonly Step[];
}

interface HistoryTerms {
  readonly model: string;
  readonly maxTextChars: number;
  readonly maxHistoryChars: number;
}

export const attachedImages = (content: readonly PromptBlock[]): Image[] =>
  content.flatMap((block) =>
    block.type === 'resource' && block.resource.image
      ? asImage(Buffer.from(block.resource.image, 'base64'), block.resource.mimeType)
      : [],
  );

function outcomeOfCall({ result, error, dropped }: CallRecord): Outcome {
  if (result) return outcomeOf(result);
  if (error) return failure(error.message);
  return dropped
    ? { text: 'It ran, and its result is no longer kept.', isError: false, images: [] }
    : failure('It has not ended.');
}

/** A call that no model asked for, such as a command's, goes by the session's id for it. */
function exchangeOf(call: CallRecord): Exchange {
  const toolName = modelSafeName({ provider: call.provider ?? 'unknown', name: call.tool });
  const [input, outcome] = [call.args ?? {}, outcomeOfCall(call)];
  return { type: 'tool-call', toolCallId: call.callId, toolName, input, outcome };
}

/** Reasoning and signatures mean something only to the model that made them, and a mask breaks a signature. */
function partsFor(model: string, step: KeptStep): KeptStep['parts'] {
  if (step.model !== model)
    return step.parts.flatMap((part) =>
      part.type === 'reasoning' ? [] : [{ ...part, providerOptions: undefined }],
    );
  return step.parts.filter(
    (part) => !(part.type === 'reasoning' && part.providerOptions && part.text.includes(MASK)),
  );
}

function stepsOf({ notes = [], calls, text, stopReason }: PastTurn, model: string): Step[] {
  const kept = stepsIn(notes);
  const unclaimed = new Map(calls.map((call) => [call.callId, call]));
  const steps = kept.map((step) =>
    partsFor(model, step).map((part) => {
      if (part.type !== 'tool-call') return part;
      const call = unclaimed.get(part.callId ?? '');
      if (!call) return { ...part, input: {}, outcome: failure(part.refusal ?? 'Its outcome is not known.') };
      unclaimed.delete(call.callId);
      return { ...part, input: call.args ?? {}, outcome: outcomeOfCall(call) };
    }),
  );
  const all: Step[] = [...steps, ...[...unclaimed.values()].map((call) => [exchangeOf(call)])];
  const last = all.at(-1) ?? [];
  if (last.some(({ type }) => type === 'text') && !last.some(({ type }) => type === 'tool-call')) return all;
  const rest = text.slice(kept.reduce((sum, { said }) => sum + said, 0));
  return [...all, [{ type: 'text', text: rest || `(The turn ended: ${stopReason}.)` }]];
}

function cutStep(step: Step, most: number): Step {
  const cutAll = (value: unknown): unknown =>
    typeof value === 'string' ? cut(value, most) : mapMembers(value, cutAll);
  return step.map((part) => {
    if (part.type === 'tool-call')
      return {
        ...part,
        input: cutAll(part.input),
        outcome: { ...part.outcome, text: cut(part.outcome.text, most) },
      };
    // It may be signed.
    return part.type === 'reasoning' && part.providerOptions ? part : { ...part, text: cut(part.text, most) };
  });
}

const cutRound = ({ prompt, images, steps }: Round, most: number): Round => ({
  prompt: cut(prompt, most),
  images,
  steps: steps.map((step) => cutStep(step, most)),
});

function sizeOf({ prompt, steps }: Round, room: number): number {
  const parts = steps
    .flat()
    .map((part) => (part.type === 'tool-call' ? { ...part, outcome: part.outcome.text } : part));
  return prompt.length + weigh(parts, room);
}

/** The latest turns that fit, oldest first. A turn stays or goes whole, so that no call is parted from its result. */
export function roundsOf(history: readonly PastTurn[], terms: HistoryTerms): Round[] {
  const rounds: Round[] = [];
  let room = terms.maxHistoryChars;
  for (const past of history.toReversed()) {
    const images = attachedImages(past.content ?? []);
    const whole = { prompt: past.prompt, images, steps: stepsOf(past, terms.model) };
    const round = [terms.maxTextChars, Math.min(terms.maxTextChars, BRIEF_CHARS)]
      .map((most) => cutRound(whole, most))
      .find((one) => sizeOf(one, room) <= room);
    if (!round) break;
    room -= sizeOf(round, room);
    rounds.unshift(round);
  }
  return rounds;
}
