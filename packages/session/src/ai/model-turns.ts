import { setImmediate } from 'node:timers/promises';
import type { FinishReason, LanguageModel } from 'ai';
import type { StopReason } from '#contract';
import { commandOf, commandTurns } from '../command-turns.js';
import type { RunTurn, Turn } from '../options.js';
import { messagesOf } from './history.js';
import { checkModel, installedSdk } from './sdk.js';
import { toolSetOf } from './tools.js';

/** The model that runs a session's turns. */
export interface ModelTurnsOptions {
  /** A model, or a function from the session's choice to one. */
  readonly model: LanguageModel | ((name: string | undefined) => LanguageModel);
  readonly system?: string;
  /** Requests to the model in one turn. Default: 25. */
  readonly maxSteps?: number;
}

const stopReasons: Partial<Record<FinishReason, StopReason>> = {
  length: 'max_tokens',
  'content-filter': 'refusal',
  'tool-calls': 'max_steps',
  error: 'error',
};

function isCommand(turn: Turn): boolean {
  const name = commandOf(turn)?.name;
  return (
    name === 'tools' ||
    turn.tools.some((tool) => name === tool.name || name === `${tool.provider}/${tool.name}`)
  );
}

/** A `runTurn` that lets an AI SDK model call the session's tools until it is done. Slash commands still work. */
export function modelTurns({ model, system, maxSteps = 25 }: ModelTurnsOptions): RunTurn {
  const { stepCountIs, streamText } = installedSdk();
  if (typeof model !== 'function') checkModel(model);
  return async (turn) => {
    if (isCommand(turn)) return commandTurns(turn);
    const { fullStream } = streamText({
      model: typeof model === 'function' ? checkModel(model(turn.model)) : model,
      system,
      messages: [...messagesOf(turn.history), { role: 'user', content: turn.prompt }],
      tools: toolSetOf(turn.tools, async ({ provider, name }, args) => {
        // The SDK starts a tool while the words that led up to it are still on their way through the stream.
        await setImmediate();
        return turn.call(`${provider}/${name}`, args);
      }),
      stopWhen: stepCountIs(maxSteps),
      abortSignal: turn.signal,
      // It arrives in the stream too. The default would print it.
      onError() {},
    });
    for await (const part of fullStream) {
      if (part.type === 'text-delta') turn.emitText(part.text);
      else if (part.type === 'reasoning-delta') turn.emitThought(part.text);
      else if (part.type === 'error') throw part.error;
      else if (part.type === 'finish') return stopReasons[part.finishReason];
    }
    return undefined;
  };
}
