// One request to a model. The SDK runs no tool, so that a reply is whole, and can be remembered, when its calls start.
import type { FinishReason, LanguageModel, ModelMessage, ToolSet } from 'ai';
import { whyInexact } from '#protocol';
import type { Turn } from '../options.js';
import { installedSdk } from './sdk.js';
import { optionsOf, type Request, type Words } from './steps.js';

interface Question {
  readonly model: LanguageModel;
  readonly system: string | undefined;
  readonly tools: ToolSet;
  readonly messages: ModelMessage[];
}

interface Reply {
  readonly parts: readonly (Words | Request)[];
  readonly finishReason: FinishReason;
}

/** The request failed before the model had said anything, so another may take its place. */
interface Unanswered {
  readonly error: unknown;
}

export async function ask(question: Question, turn: Turn): Promise<Reply | Unanswered> {
  const stream = installedSdk().streamText({
    ...question,
    abortSignal: turn.signal,
    // It arrives in the stream too. The default would print it.
    onError() {},
  });
  const written = new Map<string, string>();
  let hasBegun = false;
  for await (const part of stream.fullStream) {
    if (part.type === 'text-delta') turn.emitText(part.text);
    else if (part.type === 'reasoning-delta') turn.emitThought(part.text);
    else if (part.type === 'tool-input-delta')
      written.set(part.id, (written.get(part.id) ?? '') + part.delta);
    else if (part.type === 'error' && hasBegun) throw part.error;
    else if (part.type === 'error') return { error: part.error };
    hasBegun ||= part.type.endsWith('-delta');
  }
  const parts = (await stream.content).flatMap((part): (Words | Request)[] => {
    if (part.type !== 'text' && part.type !== 'reasoning' && part.type !== 'tool-call') return [];
    const providerOptions = optionsOf(part.providerMetadata);
    if (part.type !== 'tool-call')
      return part.text || providerOptions ? [{ type: part.type, text: part.text, providerOptions }] : [];
    const { type, toolCallId, toolName, invalid, input } = part;
    const request = { type, toolCallId, toolName, providerOptions };
    // The SDK's own message quotes the arguments, which may hold a secret.
    if (invalid)
      return [{ ...request, input: {}, refusal: 'Nothing was called: the arguments are not valid JSON.' }];
    const json = written.get(toolCallId) ?? '';
    const fault = whyInexact(json);
    if (!fault) return [{ ...request, input }];
    // Provider packages take arguments parsed, so a replay would have other digits. The refusal has the true ones.
    return [
      { ...request, input: {}, refusal: `Nothing was called: ${fault}.`, detail: ` You wrote: ${json}` },
    ];
  });
  return { parts, finishReason: await stream.finishReason };
}
