// Results between MCP's form, with base64, and ours, with bytes.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { type ContentBlock, type ToolResult, toBase64, toJson } from '#protocol';
import { AS_GIVEN, asGivenIn, ownFieldsOf, passedOn } from './meta.js';

type McpBlock = CallToolResult['content'][number];

/** A copy, since a small `Buffer` shares its memory with unrelated ones. */
const bytesOf = (base64: string) => new Uint8Array(Buffer.from(base64, 'base64'));

function blockFromMcp(block: McpBlock): ContentBlock {
  if (block.type === 'image' || block.type === 'audio') return { ...block, data: bytesOf(block.data) };
  if (block.type !== 'resource') return block;
  const { resource } = block;
  return {
    ...block,
    resource: 'blob' in resource ? { ...resource, blob: bytesOf(resource.blob) } : resource,
  };
}

export function resultFromMcp(result: CallToolResult): ToolResult {
  const { content = [], structuredContent, isError, _meta } = result;
  const own = ownFieldsOf(result);
  const meta = own ? { ...passedOn(_meta), [AS_GIVEN]: own } : passedOn(_meta);
  return { content: content.map(blockFromMcp), structuredContent, isError, ...(meta && { meta }) };
}

function blockToMcp(block: ContentBlock): McpBlock {
  if (block.type === 'image' || block.type === 'audio') return { ...block, data: toBase64(block.data) };
  if (block.type === 'blob') {
    const { name = 'result', mimeType = 'application/octet-stream', data } = block;
    const uri = `capbroker:blob/${encodeURIComponent(name.toWellFormed())}`;
    return { type: 'resource', resource: { uri, mimeType, blob: toBase64(data) } };
  }
  if (block.type !== 'resource') return block;
  const { blob, text = '', ...rest } = block.resource;
  return { ...block, resource: blob ? { ...rest, blob: toBase64(blob) } : { ...rest, text } };
}

export function resultToMcp({ content, structuredContent, isError, meta }: ToolResult): CallToolResult {
  const json = meta && toJson(meta);
  const _meta = passedOn(json);
  return {
    ...ownFieldsOf(asGivenIn({ meta: json })),
    content: content.map(blockToMcp),
    ...(structuredContent !== undefined && { structuredContent: toJson(structuredContent) }),
    isError,
    ...(_meta && { _meta }),
  };
}
