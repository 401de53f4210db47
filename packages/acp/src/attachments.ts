// What a linked file holds.
import { constants } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { imageTypeOf, isModelImageType } from '#protocol';

type Attachment =
  | { readonly kind: 'folder' }
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'image'; readonly mimeType: string; readonly data: string };

/** Its base64 is 5 MiB, the most that some models' APIs take. */
const MOST_IMAGE_BYTES = 3.75 * 1024 * 1024;

/** An image that an editor sent. Throws, with the reason, if it is none. A kind that is not known is taken on trust. */
export function pastedImageOf(base64: string, stated: string): { mimeType: string; data: string } {
  if (/[^\w+/=\s-]/.test(base64)) throw new Error('its data is not base64');
  const bytes = Buffer.from(base64, 'base64');
  const isKnown = isModelImageType(stated.toLowerCase());
  const mimeType = imageTypeOf(bytes) ?? (isKnown ? undefined : stated);
  if (!mimeType || bytes.length === 0 || !/^image\/[\w.+-]{1,100}$/i.test(stated))
    throw new Error('it is not an image');
  // Encoded afresh, since editors differ in padding and line breaks.
  return { mimeType, data: bytes.toString('base64') };
}

/** Throws, with the reason, for bytes that a prompt cannot hold. */
export function attachmentOf(bytes: Buffer, maxTextBytes: number): Attachment {
  const mimeType = imageTypeOf(bytes);
  const limit = mimeType ? MOST_IMAGE_BYTES : maxTextBytes;
  if (bytes.length > limit) throw new Error(`it is over the limit of ${limit} bytes`);
  if (mimeType) return { kind: 'image', mimeType, data: bytes.toString('base64') };
  const text = legacyHookDecode(bytes);
  if (text.includes('\0')) throw new Error('it is not a text file or an image');
  return { kind: 'text', text };
}

export async function readAttachment(path: string, maxTextBytes: number): Promise<Attachment> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) =>
    Promise.reject(error.code === 'ENOENT' ? new Error('there is no such file') : error),
  );
  if (stats.isDirectory()) return { kind: 'folder' };
  // Opening a pipe or a device can block, or have effects of its own.
  if (!stats.isFile()) throw new Error('it is not a regular file');
  const file = await open(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  const end = Math.max(maxTextBytes, MOST_IMAGE_BYTES);
  return attachmentOf(await buffer(file.createReadStream({ end })), maxTextBytes);
}
