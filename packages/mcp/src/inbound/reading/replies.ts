// The SDK drops a reply that is not quite to the spec, and its request then waits. Here each becomes one that the SDK
// takes: what it plainly means, or an error that says what was wrong.
import {
  isJSONRPCResultResponse,
  isSpecType,
  type JSONRPCMessage,
  ProtocolErrorCode,
} from '@modelcontextprotocol/client';
import { clip, isRecord } from '#protocol';
import { isPlainResult } from '../../plain.js';
import { marked } from './own-error.js';
import { isYes, mendToolResult, withoutNulls } from './tool-result.js';

type Members = Record<string, unknown>;

/** A request of ours. */
export interface Asked {
  readonly id: string | number;
  readonly method: string;
  readonly isModern: boolean;
}

/** Where a page keeps its tools. Under `tools`, the SDK would refuse the whole page for one bad tool. */
export const UNCHECKED_TOOLS = 'capbroker/tools';
/** What a server that names no revision is taken to speak, as the spec says of a client that names none. */
const ASSUMED_VERSION = '2025-03-26';
const ABOUT_A_TASK = ['tasks/get', 'tasks/cancel'];

export const failed = ({ id }: Pick<Asked, 'id'>, message: string): JSONRPCMessage => ({
  jsonrpc: '2.0',
  id,
  error: { code: ProtocolErrorCode.InternalError, message },
});

export const malformed = (asked: Asked, flaw: string): JSONRPCMessage =>
  failed(asked, `the server's reply to ${asked.method} is malformed: ${flaw}`);

/** A task, or a question in place of a result. */
const isUnfinished = (result: unknown) =>
  isRecord(result) &&
  ((typeof result.resultType === 'string' && result.resultType !== 'complete') ||
    (isRecord(result.task) && 'taskId' in result.task));

export const isToolResult = ({ method }: Asked, result: unknown): boolean =>
  (method === 'tools/call' || method === 'tasks/result') && !isUnfinished(result);

function mendCapabilities(given: unknown): Members {
  if (!isRecord(given)) return { tools: {} };
  const valid = Object.entries(given).filter(([name, one]) => isSpecType.ServerCapabilities({ [name]: one }));
  const { tools } = given;
  const listChanged = isRecord(tools) && isYes(tools.listChanged);
  return { ...Object.fromEntries(valid), ...(tools ? { tools: { listChanged } } : {}) };
}

function mendGreeting({ capabilities, instructions, ...rest }: Members): Members {
  const text = typeof instructions === 'string' ? instructions : undefined;
  return withoutNulls({ ...rest, capabilities: mendCapabilities(capabilities), instructions: text });
}

function mendInitialize(result: Members): Members | string {
  const { protocolVersion, capabilities, serverInfo } = result;
  if (!(protocolVersion || capabilities || serverInfo)) return 'it has no protocolVersion';
  return {
    ...mendGreeting(result),
    protocolVersion: typeof protocolVersion === 'string' ? protocolVersion : ASSUMED_VERSION,
    serverInfo: isSpecType.Implementation(serverInfo) ? serverInfo : { name: 'unknown', version: '0' },
  };
}

function mendPage({ tools, nextCursor, ttlMs }: Members): Members | string {
  if (tools !== null && !Array.isArray(tools)) return 'it has no list of tools';
  const ttl = Math.ceil(Number(ttlMs));
  return withoutNulls({
    tools: [],
    [UNCHECKED_TOOLS]: tools ?? [],
    nextCursor: ['string', 'number'].includes(typeof nextCursor) ? String(nextCursor) : undefined,
    ttlMs: Number.isSafeInteger(ttl) && ttl > 0 ? ttl : 0,
    cacheScope: 'private',
  });
}

/** The result as the SDK wants it, or what is wrong with it. */
function mendResult(asked: Asked, result: unknown): Members | string {
  const { method, isModern } = asked;
  if (isRecord(result) && isUnfinished(result)) return result;
  if (isToolResult(asked, result)) {
    if (isModern && isRecord(result) && !result.content && (result.inputRequests || result.requestState))
      return { ...result, resultType: 'input_required' };
    return mendToolResult(result, isModern) ?? `its result is ${JSON.stringify(result)}, with no content`;
  }
  if (method === 'ping') return {};
  if (method === 'tools/list' && Array.isArray(result)) return mendPage({ tools: result });
  if (!isRecord(result)) return `its result is ${clip(JSON.stringify(result))}, and not an object`;
  if (method === 'tools/list') return mendPage(result);
  if (method === 'initialize') return mendInitialize(result);
  return method === 'server/discover' ? mendGreeting(result) : result;
}

function mendError(error: unknown) {
  const { code, message, data } = isRecord(error) ? error : { code: null, message: error, data: undefined };
  return {
    code:
      code !== null && Number.isSafeInteger(Number(code)) ? Number(code) : ProtocolErrorCode.InternalError,
    message: typeof message === 'string' && message ? message : clip(JSON.stringify(error)),
    ...(data === undefined ? {} : { data }),
  };
}

/** Some languages write every member, and give the unused one its type's zero. */
const isBlank = (error: unknown) => !error || (isRecord(error) && !Object.values(error).some(Boolean));

export function mendReply(asked: Asked, { result, error }: Members): JSONRPCMessage {
  const head = { jsonrpc: '2.0', id: asked.id } as const;
  if (!isBlank(error))
    return { ...head, error: isToolResult(asked, undefined) ? marked(mendError(error)) : mendError(error) };
  if (asked.method === 'tools/call' && !asked.isModern && isPlainResult(result))
    return { jsonrpc: '2.0', id: asked.id, result };
  if (result === undefined) return malformed(asked, 'it has neither a result nor an error');
  const mended = mendResult(asked, result);
  if (typeof mended === 'string') return malformed(asked, mended);
  const needsType = asked.isModern && !isUnfinished(mended) && !ABOUT_A_TASK.includes(asked.method);
  const typed: Members = needsType ? { ...mended, resultType: 'complete' } : mended;
  const reply = { ...head, result: typed };
  if (isJSONRPCResultResponse(reply)) return reply;
  const { _meta, ...bare } = typed;
  return { ...head, result: bare };
}
