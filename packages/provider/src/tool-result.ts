import {
  bytesOf,
  type ContentBlock,
  check,
  describeIssues,
  resultSchema,
  type ToolResult,
  type WholeResult,
} from '#protocol';

// Registered, so that a result made by one copy of this package is recognised by another.
const FULL_RESULT = Symbol.for('capbroker.toolResult');

interface Parts<Content> {
  content?: ContentBlock[];
  structuredContent?: Content;
  isError?: boolean;
  meta?: Record<string, unknown>;
}

/** Marks a value as a whole result, with its own content blocks and `isError`, rather than as JSON to wrap. */
export function toolResult(
  result: Parts<undefined> | (Parts<unknown> & { isError: true }),
): WholeResult<undefined>;
/** Marks a value as a whole result, and keeps the type of its `structuredContent`. */
export function toolResult<Content>(result: Parts<Content>): WholeResult<Content>;
export function toolResult(result: Parts<unknown>): ToolResult {
  const checked = check(resultSchema, { ...result, content: result.content ?? [] });
  if (!checked.success) throw new TypeError(`toolResult: ${describeIssues(checked.error.issues)}`);
  return Object.defineProperty(checked.data, FULL_RESULT, { value: true });
}

const isFullResult = (value: unknown): value is ToolResult =>
  typeof value === 'object' && value !== null && FULL_RESULT in value;

export function isStream(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
}

/** The result that a tool's return value stands for. */
export function resultOf(value: unknown): ToolResult {
  if (typeof value === 'string') return { content: [{ type: 'text', text: value }] };
  if (value === undefined) return { content: [] };
  if (isFullResult(value)) return value;
  const data = bytesOf(value);
  return data ? { content: [{ type: 'blob', data }] } : { content: [], structuredContent: value };
}
