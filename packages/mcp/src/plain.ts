// Most calls and results are of a few simple shapes, which the SDK's schemas would pass unchanged. These tests know
// them at a glance. What they turn down is not wrong, only for the SDK to judge. Pure.
import type { CallToolRequestParams, CallToolResult, RequestId } from '@modelcontextprotocol/server';
import { isRecord } from '#protocol';

type Members = Record<string, unknown>;

export interface PlainCall {
  readonly id: RequestId;
  readonly params: CallToolRequestParams;
}

const REQUEST = ['jsonrpc', 'id', 'method', 'params'];
const PARAMS = ['name', 'arguments', '_meta'];
const RESULT = ['content', 'structuredContent', 'isError'];
const TEXT = ['type', 'text'];

function hasOnly(value: unknown, keys: readonly string[]): value is Members {
  if (!isRecord(value)) return false;
  for (const key in value) if (!keys.includes(key)) return false;
  return true;
}

/** The schemas give these two keys a meaning. */
export const isPlainRecord = (value: unknown): value is Members =>
  isRecord(value) && !Object.hasOwn(value, '__proto__') && !Object.hasOwn(value, 'constructor');

const isId = (value: unknown) => typeof value === 'string' || Number.isSafeInteger(value);

const isPlainMeta = (meta: unknown) =>
  isPlainRecord(meta) &&
  (meta.progressToken === undefined || isId(meta.progressToken)) &&
  !Object.keys(meta).some((key) => key.startsWith('io.modelcontextprotocol/'));

/** A `tools/call` of the 2025 revisions that asks for no task. */
export function isPlainCall(message: unknown): message is PlainCall {
  if (!hasOnly(message, REQUEST)) return false;
  const { jsonrpc, id, method, params } = message;
  return (
    method === 'tools/call' &&
    jsonrpc === '2.0' &&
    isId(id) &&
    hasOnly(params, PARAMS) &&
    typeof params.name === 'string' &&
    (params.arguments === undefined || isPlainRecord(params.arguments)) &&
    (params._meta === undefined || isPlainMeta(params._meta))
  );
}

const isText = (block: unknown) =>
  hasOnly(block, TEXT) && block.type === 'text' && typeof block.text === 'string';

/** A result of bare text blocks, and perhaps an object. */
export const isPlainResult = (result: unknown): result is CallToolResult =>
  hasOnly(result, RESULT) &&
  Array.isArray(result.content) &&
  result.content.every(isText) &&
  (result.structuredContent === undefined || isPlainRecord(result.structuredContent)) &&
  (result.isError === undefined || typeof result.isError === 'boolean');
