// A result for the app's own tool loop, in which the SDK tells a tool nothing of the model that it serves.
import type { ToolResultPart } from 'ai';
import { type ToolResult, toBase64 } from '#protocol';
import { asImage, CORRUPT, cut, textOf, withNote } from './output.js';
import { majorOfSdk } from './sdk.js';

type Output = ToolResultPart['output'];
type Part = Extract<Output, { type: 'content' }>['value'][number];

/**
 * A provider package that takes images in a result reads these one by one. One that does not sends the list's JSON
 * as text, so the list leaves its images out when it is the whole of what is stringified. Within a request or a saved
 * message it keeps them. It is a subclass since the SDK passes it on through `map`, which keeps the class.
 * A deep copy does not, so an app that sends saved messages to such a package needs `images: false`.
 */
class Parts extends Array<Part> {
  toJSON(key: string): Part[] {
    return [...this].filter((part) => key !== '' || part.type === 'text');
  }
}

/** Version 6 knows only the first form, and version 7 prints a warning for it. */
const imagePart = (data: string, mediaType: string): Part =>
  majorOfSdk() === 6
    ? { type: 'image-data', data, mediaType }
    : { type: 'file', data: { type: 'data', data }, mediaType };

/** The text has a note of each image. Which kinds and sizes a model takes is left to its provider package. */
export function modelOutputOf(result: ToolResult, withImages: boolean, maxTextChars: number): Output {
  const found = result.content.flatMap((block) =>
    withImages && block.type === 'image' ? asImage(block.data, block.mimeType) : [],
  );
  const text = withNote(
    cut(textOf(result), maxTextChars),
    found.filter(({ flaw }) => flaw === CORRUPT),
  );
  if (result.isError) return { type: 'error-text', value: text };
  const images = found
    .filter(({ flaw }) => flaw !== CORRUPT)
    .map(({ bytes, mediaType }) => imagePart(toBase64(bytes), mediaType));
  return images.length > 0
    ? { type: 'content', value: new Parts({ type: 'text', text }, ...images) }
    : { type: 'text', value: text };
}
