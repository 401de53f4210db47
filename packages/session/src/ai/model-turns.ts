import type { FinishReason, LanguageModel } from 'ai';
import * as z from 'zod';
import type { StopReason } from '#contract';
import { describeIssues } from '#protocol';
import { commandOf, commandTurns } from '../command-turns.js';
import type { RunTurn, Turn } from '../options.js';
import { carryOut } from './exchanges.js';
import { attachedImages, roundsOf } from './history.js';
import { messagesOf } from './messages.js';
import { DEFAULT_TEXT_CHARS, type Image } from './output.js';
import { checkToolCount, explained, mayBeRefusal } from './refusals.js';
import { ask } from './reply.js';
import { checkModel, installedSdk } from './sdk.js';
import type { Step } from './steps.js';
import { definitionsOf } from './tools.js';
import { afterRefusal, noticeOf, type Reach, shownAt, unshownAt } from './unshown.js';

/** The model that runs a session's turns. */
export interface ModelTurnsOptions {
  /** A model, or a function from the session's choice to one. */
  readonly model: LanguageModel | ((name: string | undefined) => LanguageModel);
  readonly system?: string;
  /** Requests to the model in one turn. Default: 25. */
  readonly maxSteps?: number;
  /** Whether to send images. A request with some that is refused is made again with notes in their place. Default: true. */
  readonly images?: boolean;
  /** With more tools than this, a turn ends with an error before the model is asked. Default: no limit. */
  readonly maxTools?: number;
  /** Characters of one result, or of any one text of an earlier turn. Default: 32,000. */
  readonly maxTextChars?: number;
  /** Characters of all earlier turns together. Default: 200,000. */
  readonly maxHistoryChars?: number;
}

const bound = z.union([z.int().positive(), z.literal(Infinity)], 'must be a whole number, 1 or more');
const settingsSchema = z.object({
  images: z.boolean().default(true),
  maxTools: bound.optional(),
  maxTextChars: bound.default(DEFAULT_TEXT_CHARS),
  maxHistoryChars: bound.default(200_000),
});
type Settings = z.output<typeof settingsSchema> & { readonly system?: string; readonly maxSteps: number };

const stopReasons: Partial<Record<FinishReason, StopReason>> = {
  length: 'max_tokens',
  'content-filter': 'refusal',
  error: 'error',
};

function isCommand(turn: Turn): boolean {
  const name = commandOf(turn)?.name;
  return (
    name === 'tools' ||
    turn.tools.some((tool) => name === tool.name || name === `${tool.provider}/${tool.name}`)
  );
}

/** Adds to `unshown` each image that the model answered without. */
async function converse(
  turn: Turn,
  model: LanguageModel,
  settings: Settings,
  unshown: Map<Image, string>,
): Promise<StopReason> {
  checkToolCount(turn.tools.length, settings.maxTools);
  const terms = {
    ...settings,
    model: typeof model === 'string' ? model : `${model.provider}/${model.modelId}`,
  };
  const past = roundsOf(turn.history, terms);
  const steps: Step[] = [];
  const rounds = [...past, { prompt: turn.prompt, images: attachedImages(turn.content), steps }];
  const question = { model, system: settings.system, tools: definitionsOf(turn.tools) };
  let reach: Reach = settings.images ? 'recent' : 'off';
  const seen = new Set<Image>();
  while (steps.length < settings.maxSteps && !turn.signal.aborted) {
    const shown = shownAt(reach, rounds);
    const messages = messagesOf(rounds, shown, turn.history.length - past.length);
    const reply = await ask({ ...question, messages }, turn);
    if ('error' in reply) {
      // Endpoints have no common way to say that a model sees no images.
      if (shown.size === 0 || !mayBeRefusal(reply.error))
        throw explained(reply.error, turn.tools.length, settings.maxTools);
      reach = afterRefusal(reach, rounds);
      continue;
    }
    for (const image of shown) seen.add(image);
    for (const [image, reason] of unshownAt(reach, rounds)) if (!seen.has(image)) unshown.set(image, reason);
    const stopReason = stopReasons[reply.finishReason];
    const refusal = 'Nothing was called: the reply was cut short.';
    const parts = reply.parts.map((part) =>
      stopReason && part.type === 'tool-call' ? { ...part, refusal } : part,
    );
    steps.push(await carryOut(parts, turn, terms));
    if (stopReason || !parts.some(({ type }) => type === 'tool-call')) return stopReason ?? 'end_turn';
  }
  return turn.signal.aborted ? 'cancelled' : 'max_steps';
}

/** A `runTurn` that lets an AI SDK model call the session's tools until it is done. Slash commands still work. */
export function modelTurns({ model, system, maxSteps = 25, ...more }: ModelTurnsOptions): RunTurn {
  installedSdk();
  if (typeof model !== 'function') checkModel(model);
  const checked = settingsSchema.safeParse(more);
  if (!checked.success) throw new RangeError(`modelTurns: ${describeIssues(checked.error.issues)}`);
  const settings = { ...checked.data, system, maxSteps };
  return async (turn) => {
    if (isCommand(turn)) return commandTurns(turn);
    const chosen = typeof model === 'function' ? checkModel(model(turn.model)) : model;
    const unshown = new Map<Image, string>();
    return converse(turn, chosen, settings, unshown).finally(() => {
      if (unshown.size > 0) turn.emitText(noticeOf(unshown));
    });
  };
}
