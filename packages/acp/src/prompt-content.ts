// Prompts, from the editor to a session and back.
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { PromptBlock, PromptInput } from '#contract';
import { inert, messageOf } from '#protocol';
import { attachmentOf, pastedImageOf, readAttachment } from './attachments.js';

type Attached = Exclude<ContentBlock, { type: 'text' }>;
type Link = Extract<PromptInput, { type: 'resource_link' }>;

/** For all the attachments of a prompt. It leaves room for words within a server's default `maxBodyBytes`. */
const ROOM_BYTES = 7 * 1024 * 1024;

interface Prompt {
  readonly content: PromptInput[];
  /** For the person: a sentence for each attachment whose contents were left out. */
  readonly notices: string[];
}

function linkTo(block: Attached): Link {
  const type = 'resource_link';
  if (block.type === type)
    return { type, uri: block.uri, name: block.name, mimeType: block.mimeType ?? undefined };
  if (block.type === 'resource') {
    const { uri, mimeType } = block.resource;
    return { type, uri, name: uri, mimeType: mimeType ?? undefined };
  }
  const uri = (block.type === 'image' && block.uri) || `attachment:${block.type}`;
  return { type, uri, name: `the attached ${block.type}`, mimeType: block.mimeType };
}

/** Throws, with the reason, if its contents cannot be passed on. */
async function contentsOf(block: Attached, link: Link, maxBytes: number): Promise<PromptInput> {
  const { uri, mimeType } = link;
  if (block.type === 'audio') throw new Error('a prompt takes no audio');
  if (block.type === 'image') return { type: 'image', uri, ...pastedImageOf(block.data, block.mimeType) };
  const resource = block.type === 'resource' ? block.resource : undefined;
  if (resource && 'text' in resource) return { type: 'resource', resource: { uri, text: resource.text } };
  // Any other link is passed on as it is. Nothing is fetched.
  if (!resource && !/^file:/i.test(uri) && !isAbsolute(uri)) return link;
  const found = resource
    ? attachmentOf(Buffer.from(resource.blob, 'base64'), maxBytes)
    : await readAttachment(isAbsolute(uri) ? uri : fileURLToPath(uri), maxBytes);
  if (found.kind === 'folder') return { ...link, description: 'It is a folder.' };
  return found.kind === 'image'
    ? { type: 'image', uri, mimeType: found.mimeType, data: found.data }
    : { type: 'resource', resource: { uri, text: found.text, mimeType } };
}

/** An editor's prompt as a session takes it, with every linked file read. What cannot be passed on becomes a link. */
export async function readPrompt(prompt: readonly ContentBlock[], maxFileBytes: number): Promise<Prompt> {
  const { content, notices }: Prompt = { content: [], notices: [] };
  let room = ROOM_BYTES;
  for (const block of prompt) {
    if (block.type === 'text') {
      content.push({ type: 'text', text: block.text });
      continue;
    }
    const link = linkTo(block);
    try {
      const contents = await contentsOf(block, link, maxFileBytes);
      const bytes = Buffer.byteLength(JSON.stringify(contents));
      if (bytes > room) throw new Error(`the attachments of a prompt may take ${ROOM_BYTES} bytes in all`);
      room -= bytes;
      content.push(contents);
    } catch (error) {
      content.push({ ...link, description: `Its contents were left out: ${messageOf(error)}.` });
      notices.push(inert(`Only a link to ${link.name} was passed on: ${messageOf(error)}.`));
    }
  }
  return { content, notices };
}

/** A kept block as the editor sent it. */
export function replayOf(block: PromptBlock): ContentBlock {
  if (block.type === 'text') return block;
  const { uri, mimeType, image, link } = block.resource;
  if (image !== undefined && mimeType) return { type: 'image', uri, mimeType, data: image };
  return link === undefined ? block : { type: 'resource_link', uri, name: link, mimeType };
}
