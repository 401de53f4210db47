// Puts a tool's result into the shape that MCP gives it, and loses none of what it says.
import { isSpecType } from '@modelcontextprotocol/client';
import { isRecord } from '#protocol';
import { ownFieldsOf } from '../../meta.js';

type Members = Record<string, unknown>;

const NO_CONTENT = 'Note from capbroker: the tool gave null for its content.';
const DATA_URL = /^data:([^;,]*)[^,]{0,100};base64,/;

export const withoutNulls = (members: Members): Members =>
  Object.fromEntries(Object.entries(members).filter(([, value]) => value !== null && value !== undefined));

export const isYes = (flag: unknown): boolean => Boolean(flag) && !/^(?:false|0|no)$/i.test(String(flag));

const textBlock = (value: unknown) => ({
  type: 'text',
  text: typeof value === 'string' ? value : JSON.stringify(value),
});

const plainBase64 = (data: unknown) =>
  typeof data === 'string' ? data.replace(DATA_URL, '').replaceAll('-', '+').replaceAll('_', '/') : data;

/** What a block most likely means. It may still be no block of MCP's. */
function respelled(given: Members): Members {
  const { mime_type, mimetype, ...block } = withoutNulls(given);
  const { type = 'text', text, data, uri, name = uri, mimeType = mime_type ?? mimetype } = block;
  if (type === 'text' && text !== undefined) return { ...block, ...textBlock(text) };
  if (type === 'image' || type === 'audio') {
    const named = mimeType ?? (typeof data === 'string' ? DATA_URL.exec(data)?.[1] : undefined);
    return { ...block, data: plainBase64(data), mimeType: named ?? 'application/octet-stream' };
  }
  if (type === 'resource_link') return withoutNulls({ ...block, name, mimeType });
  if (type !== 'resource' || !isRecord(block.resource)) return block;
  return { ...block, resource: withoutNulls({ ...block.resource, blob: plainBase64(block.resource.blob) }) };
}

/** One that MCP does not know becomes its own JSON, as text. */
function mendBlock(given: unknown): unknown {
  if (!isRecord(given)) return textBlock(given);
  if (isSpecType.ContentBlock(given)) return given;
  const block = respelled(given);
  const { annotations, _meta, icons, size, ...bare } = block;
  return [block, bare].find((one) => isSpecType.ContentBlock(one)) ?? textBlock(given);
}

const isBlock = (value: unknown) => isRecord(value) && isSpecType.ContentBlock(respelled(value));

function membersOf(result: unknown): Members {
  if (isRecord(result)) return 'type' in result && isBlock(result) ? { content: result } : result;
  const isBlocks = Array.isArray(result) && result.some(isBlock);
  return { content: isBlocks ? result : textBlock(result) };
}

/** Undefined if it says nothing at all. Only the 2026 revision takes `structuredContent` that is no object. */
export function mendToolResult(result: unknown, isModern: boolean): Members | undefined {
  if (result === null || result === undefined) return undefined;
  const members = membersOf(result);
  const { content, structuredContent, structured_content, isError, is_error, _meta, resultType, ...others } =
    withoutNulls(members);
  const blocks = [content ?? []].flat().flatMap((block) => (block === null ? [] : [mendBlock(block)]));
  const data = structuredContent ?? structured_content;
  let flag = isError ?? is_error;
  const isEmpty = blocks.length === 0 && data === undefined;
  if (isEmpty) {
    // The first revision of MCP had it so.
    const inner = mendToolResult(others.toolResult, isModern);
    if (inner) return isYes(flag) ? { ...inner, isError: true } : inner;
    if (Object.keys(others).length > 0) {
      blocks.push(textBlock(others));
      flag ??= others.error ? true : undefined;
    } else if (members.content === null) blocks.push(textBlock(NO_CONTENT));
    else if (content === undefined && !isYes(flag)) return undefined;
  }
  return withoutNulls({
    ...(!isEmpty && ownFieldsOf(others)),
    _meta,
    content: blocks,
    structuredContent: isModern || data === undefined || isRecord(data) ? data : { result: data },
    isError: flag === undefined ? undefined : isYes(flag),
  });
}
