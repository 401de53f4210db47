// A call's arguments and result, as text for its span. Pure.
import type { Attributes } from '@opentelemetry/api';
import type { RecordedCall } from '#host';
import { DEEPEST, isRecord, type ToolResult, toWireValue, UnsendableError } from '#protocol';
import { isOfTool } from './attributes.js';

/** In characters. A collector that refuses one huge span drops the rest of its batch with it. */
const LONGEST = 16_384;

/** A copy. Bytes become their number, since no secret can be looked for in them. */
function withoutBytes(value: unknown): unknown {
  if (value instanceof Uint8Array) return `${value.length} bytes`;
  if (Array.isArray(value)) return value.map(withoutBytes);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withoutBytes(part)]));
}

/** A copy, since the caller may reuse its objects. With no tool, nothing says which of them are secret. */
export function argumentsOf(call: RecordedCall): unknown {
  if (!call.target || !isOfTool(call)) return undefined;
  try {
    return withoutBytes(toWireValue(call.shownArgs, DEEPEST));
  } catch (error) {
    // The call fails for the same reason, and its status says so.
    if (error instanceof UnsendableError) return undefined;
    throw error;
  }
}

function textOf(value: unknown): string {
  const text = JSON.stringify(value);
  // Joined anew, since a slice would keep the whole text in memory until its span is exported.
  return text.length > LONGEST ? [...text.slice(0, LONGEST).toWellFormed(), '…'].join('') : text;
}

/** `result` comes masked. The arguments are masked where they are marked, and here wherever they repeat a secret. */
export function contentOf(call: RecordedCall, args: unknown, result: ToolResult | undefined): Attributes {
  if (!isOfTool(call)) return {};
  return {
    ...(args !== undefined && { 'gen_ai.tool.call.arguments': textOf(call.secrets?.scrub(args) ?? args) }),
    ...(result && { 'gen_ai.tool.call.result': textOf(withoutBytes(result)) }),
  };
}
