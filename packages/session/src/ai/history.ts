import type { ModelMessage } from 'ai';
import { modelSafeName } from 'capbroker/host';
import type { CallRecord } from '#contract';
import type { PastTurn } from '../options.js';
import { modelOutputOf } from './tools.js';

function exchangeOf({
  callId: toolCallId,
  provider = 'unknown',
  tool,
  args,
  result,
  error,
  dropped,
}: CallRecord): ModelMessage[] {
  const toolName = modelSafeName({ provider, name: tool });
  const missing = dropped
    ? { type: 'text' as const, value: 'It ran, and its result is no longer kept.' }
    : { type: 'error-text' as const, value: 'It has not ended.' };
  const output = result
    ? modelOutputOf(result)
    : error
      ? { type: 'error-text' as const, value: error.message }
      : missing;
  return [
    { role: 'assistant', content: [{ type: 'tool-call', toolCallId, toolName, input: args ?? {} }] },
    { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] },
  ];
}

/** Each past turn as its prompt, its calls with their outcomes, and then all that it said. */
export function messagesOf(history: readonly PastTurn[]): ModelMessage[] {
  return history.flatMap(({ prompt, calls, text, stopReason }): ModelMessage[] => [
    { role: 'user', content: prompt },
    ...calls.flatMap(exchangeOf),
    { role: 'assistant', content: text || `(The turn ended: ${stopReason}.)` },
  ]);
}
