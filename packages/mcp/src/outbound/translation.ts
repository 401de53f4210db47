// What crosses between a client and the host, as each of them writes it.
import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import type { ToolResult } from '#protocol';
import { resultToMcp } from '../content.js';
import type { Serving } from './serving.js';

/** The `meta` of a call, from its request's `_meta`. */
export function metaOf(_ctx: ServerContext): Record<string, unknown> | undefined {
  return undefined;
}

/** A result, as the client of this request can read it. */
export function resultFor({ server }: Serving, _ctx: ServerContext, result: ToolResult): CallToolResult {
  return server.projectCallToolResult(resultToMcp(result), undefined);
}
