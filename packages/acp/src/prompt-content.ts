import { constants } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { type ContentBlock, RequestError } from '@agentclientprotocol/sdk';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { PromptBlock } from 'capbroker/client';
import { messageOf } from '#protocol';

async function readText(path: string, maxBytes: number): Promise<string> {
  const missing = (error: NodeJS.ErrnoException) =>
    Promise.reject(error.code === 'ENOENT' ? new Error('there is no such file') : error);
  // Opening a pipe or a device can block, or have effects of its own.
  if (!(await stat(path).catch(missing)).isFile()) throw new Error('it is not a regular file');
  const file = await open(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  const bytes = await buffer(file.createReadStream({ end: maxBytes }));
  if (bytes.length > maxBytes)
    throw new Error(
      `it is over the limit of ${maxBytes} bytes; link a smaller file, or paste the part that matters`,
    );
  const text = legacyHookDecode(bytes);
  if (text.includes('\0')) throw new Error('it is not a text file');
  return text;
}

async function blockOf(block: ContentBlock, maxBytes: number): Promise<PromptBlock> {
  if (block.type === 'text') return { type: 'text', text: block.text };
  if (block.type === 'resource' && 'text' in block.resource)
    return { type: 'resource', resource: { uri: block.resource.uri, text: block.resource.text } };
  if (block.type !== 'resource_link')
    throw RequestError.invalidParams(undefined, `a prompt takes text and files, not ${block.type} content`);
  const { uri, name, mimeType } = block;
  // Any other link is passed on as it is. Nothing is fetched.
  if (!/^file:/i.test(uri) && !isAbsolute(uri))
    return { type: 'resource', resource: { uri, text: `A link to ${name}, which was not opened.` } };
  try {
    const text = await readText(isAbsolute(uri) ? uri : fileURLToPath(uri), maxBytes);
    return { type: 'resource', resource: { uri, text, mimeType: mimeType ?? undefined } };
  } catch (error) {
    throw RequestError.invalidParams(
      { code: 'unreadable_file', uri },
      `${uri} cannot be read: ${messageOf(error)}. Nothing was started.`,
    );
  }
}

/** An editor's prompt as a session takes it, with every linked file read. */
export async function readPrompt(
  prompt: readonly ContentBlock[],
  maxFileBytes: number,
): Promise<PromptBlock[]> {
  const blocks: PromptBlock[] = [];
  for (const block of prompt) blocks.push(await blockOf(block, maxFileBytes));
  return blocks;
}
