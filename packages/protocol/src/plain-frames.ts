// The frames of an ordinary call, read by hand, which costs much less than their schemas do. Each function gives
// what the schema would, or undefined to leave the frame to it. Only the schemas ever refuse one.
import { LONGEST_ID } from './ids.js';
import type { ContentBlock, ToolResult } from './results.js';
import { isRecord } from './values.js';

const isId = (value: unknown): value is string =>
  typeof value === 'string' && value.length > 0 && value.length <= LONGEST_ID;

function countKeys(record: object): number {
  let count = 0;
  for (const _ in record) count++;
  return count;
}

/** A result of text alone. */
function plainResult(result: unknown): ToolResult | undefined {
  if (!isRecord(result) || !Array.isArray(result.content) || countKeys(result) !== 1) return undefined;
  const content: ContentBlock[] = [];
  for (const block of result.content) {
    if (!isRecord(block) || block.type !== 'text' || typeof block.text !== 'string' || countKeys(block) !== 2)
      return undefined;
    content.push({ type: 'text', text: block.text });
  }
  return { content };
}

export function plainProviderFrame(frame: unknown) {
  if (!isRecord(frame) || !isId(frame.invocationId)) return undefined;
  const { kind, invocationId } = frame;
  if (kind === 'client.capability.accepted') return { kind, invocationId } as const;
  if (kind === 'client.capability.result') {
    const result = plainResult(frame.result);
    return result && ({ kind, invocationId, result } as const);
  }
  if (kind !== 'client.capability.result_chunk') return undefined;
  const { index, data } = frame;
  const isCount = typeof index === 'number' && Number.isSafeInteger(index) && index >= 0;
  return isCount && data instanceof Uint8Array ? ({ kind, invocationId, index, data } as const) : undefined;
}

export function plainHostFrame(frame: unknown) {
  if (!isRecord(frame) || !isId(frame.invocationId)) return undefined;
  const { kind, invocationId } = frame;
  if (kind === 'client.capability.admitted' || kind === 'client.capability.release')
    return { kind, invocationId } as const;
  if (kind !== 'client.capability.call') return undefined;
  const { registrationId, offerId, tool, args, admitted } = frame;
  if (!isId(registrationId) || !isId(offerId) || typeof tool !== 'string' || args === undefined)
    return undefined;
  const keys = countKeys(frame);
  if (keys === 6) return { kind, invocationId, registrationId, offerId, tool, args } as const;
  return keys === 7 && admitted === true
    ? ({ kind, invocationId, registrationId, offerId, tool, args, admitted } as const)
    : undefined;
}
