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
}: CallRecord): ModelMessage[] {
  const toolName = modelSafeName({ provider, name: tool });
  const output = result
    ? modelOutputOf(result)
    : { type: 'error-text' as const, value: error?.message ?? 'It has not ended.' };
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
