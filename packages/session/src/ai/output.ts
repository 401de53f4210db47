// What a model is told of a result. Bytes are never text: they go as an image, or are described.
import { type ContentBlock, mapMembers, resultText, type ToolResult } from '#protocol';

export const DEFAULT_TEXT_CHARS = 32_000;
/** What every endpoint that sees images takes. */
const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);
const MAX_IMAGE_BYTES = 5_000_000;

export interface Image {
  readonly bytes: Uint8Array;
  readonly mediaType: string;
}

/** Keeps both ends, since the end of a log says as much as its start. */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  const tail = Math.floor(most / 4);
  const note = `[${text.length - most} of ${text.length} characters are left out here.]`;
  return `${text.slice(0, most - tail)}\n${note}\n${text.slice(text.length - tail)}`.toWellFormed();
}

/** A list of the one image, or an empty one if these bytes cannot go to a model as an image. */
export function asImage(bytes: Uint8Array | undefined, mimeType = ''): Image[] {
  const mediaType = mimeType.toLowerCase();
  return bytes?.length && bytes.length <= MAX_IMAGE_BYTES && IMAGE_TYPES.has(mediaType)
    ? [{ bytes, mediaType }]
    : [];
}

function imagesOfBlock(block: ContentBlock): Image[] {
  if (block.type === 'resource') return asImage(block.resource.blob, block.resource.mimeType);
  return block.type === 'image' || block.type === 'blob' ? asImage(block.data, block.mimeType) : [];
}

export const imagesOf = ({ content }: ToolResult): Image[] => content.flatMap(imagesOfBlock);

/** JSON would spell the bytes in structured content as base64. */
function withoutBytes(value: unknown): unknown {
  return value instanceof Uint8Array ? `[${value.length} bytes]` : mapMembers(value, withoutBytes);
}

export const textOf = (result: ToolResult): string =>
  resultText({ ...result, structuredContent: withoutBytes(result.structuredContent) });
