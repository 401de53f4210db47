// Results between MCP's form, with base64, and ours, with bytes.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { type ContentBlock, type ToolResult, toBase64, toJson } from '#protocol';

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

export function resultFromMcp({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  return { content: content.map(blockFromMcp), structuredContent, isError };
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

/** Many clients show a model nothing but text blocks, so bare `structuredContent` gains one. */
export function resultToMcp({ content, structuredContent, isError }: ToolResult): CallToolResult {
  const blocks = content.map(blockToMcp);
  if (structuredContent === undefined) return { content: blocks, isError };
  const json = toJson(structuredContent);
  if (blocks.length === 0) blocks.push({ type: 'text', text: JSON.stringify(json) });
  return { content: blocks, structuredContent: json, isError };
}
