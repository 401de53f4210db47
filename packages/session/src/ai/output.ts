// What a model is told of a result. Bytes are never text: they go as an image, or are described.
import {
  type ContentBlock,
  imageTypeOf,
  isModelImageType,
  mapMembers,
  resultText,
  type ToolResult,
} from '#protocol';

export const DEFAULT_TEXT_CHARS = 32_000;
export const CORRUPT = 'the data is not an image';
const MAX_IMAGE_BYTES = 5_000_000;

export interface Image {
  readonly bytes: Uint8Array;
  readonly mediaType: string;
  /** Why it cannot go to a model, if it cannot. */
  readonly flaw?: string;
}

/** Keeps both ends, since the end of a log says as much as its start. */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  const tail = Math.floor(most / 4);
  const note = `[${text.length - most} of ${text.length} characters are left out here.]`;
  return `${text.slice(0, most - tail)}\n${note}\n${text.slice(text.length - tail)}`.toWellFormed();
}

/** A list of the one image, or an empty one if these bytes do not claim to be one. Its type is what the bytes say. */
export function asImage(bytes: Uint8Array | undefined, mimeType = ''): Image[] {
  const stated = mimeType.toLowerCase();
  if (!bytes || !stated.startsWith('image/')) return [];
  const flawed = (flaw: string) => [{ bytes, mediaType: stated, flaw }];
  if (!isModelImageType(stated)) return flawed('only PNG, JPEG, GIF and WebP are sent');
  const mediaType = imageTypeOf(bytes);
  if (!mediaType) return flawed(CORRUPT);
  return bytes.length > MAX_IMAGE_BYTES ? flawed('an image may take at most 5 MB') : [{ bytes, mediaType }];
}

/** `text`, and for the model a note of the images that it is not sent. */
export function withNote(text: string, hidden: readonly Image[]): string {
  if (hidden.length === 0) return text;
  const flaws = [...new Set(hidden.flatMap(({ flaw }) => flaw ?? []))].join('; ');
  const count = hidden.length === 1 ? '1 image is' : `${hidden.length} images are`;
  return `${text}\n[${count} not shown to you${flaws && `: ${flaws}`}.]`;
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
