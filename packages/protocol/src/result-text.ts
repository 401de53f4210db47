import { toJson } from './codec/json.js';
import type { ContentBlock, ToolResult } from './results.js';

/** A block in words. Bytes are described, not shown. */
export function blockText(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[${block.name}: ${block.uri}]`;
  if (block.type === 'resource')
    return block.resource.text ?? `[${block.resource.uri}, ${block.resource.blob?.length ?? 0} bytes]`;
  return `[${block.mimeType ?? block.type}, ${block.data.length} bytes]`;
}

/** A result for a reader of text. `structuredContent` stands in when there is no text block. */
export function resultText({ content, structuredContent }: ToolResult): string {
  const standsIn = structuredContent !== undefined && !content.some(({ type }) => type === 'text');
  return [...content.map(blockText), ...(standsIn ? [JSON.stringify(toJson(structuredContent))] : [])].join(
    '\n',
  );
}
