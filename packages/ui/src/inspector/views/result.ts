import { html, nothing } from 'lit-html';
import { type ContentBlock, inert, type ToolResult, toJson } from '#protocol';
import { longText } from './long-text.js';

/** A longer text can be downloaded too. */
const LONG_TEXT = 100_000;
/** Any further blocks are shown together, as JSON. */
const MOST_BLOCKS = 200;
const TEXTUAL = /^text\/|^application\/([\w.-]+\+)?(json|x-ndjson|xml|(x-)?yaml|toml|javascript|sql)\b/i;
/** Not SVG, which is a document that can carry script. */
const PICTURE = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;

/** Those of the result on show. There is only ever one. */
const urls: string[] = [];

function urlOf(data: Uint8Array | string, type: string): string {
  const url = URL.createObjectURL(
    new Blob([typeof data === 'string' ? data : new Uint8Array(data)], { type }),
  );
  urls.push(url);
  return url;
}

const download = (data: Uint8Array | string, name: string) =>
  html`<p><a class="button" download=${name} href=${urlOf(data, 'application/octet-stream')}>Download ${inert(name)} (${data.length.toLocaleString()} ${typeof data === 'string' ? 'characters' : 'bytes'})</a></p>`;

const text = (whole: string) =>
  html`${longText(whole, 'The result')}${whole.length > LONG_TEXT ? download(whole, 'result.txt') : nothing}`;

const json = (value: unknown) => text(JSON.stringify(toJson(value), null, 2));

/** Undefined if the bytes are not text after all. */
function decoded(data: Uint8Array, type: string): string | undefined {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1], { fatal: true }).decode(data);
  } catch {
    return undefined;
  }
}

function bytes(data: Uint8Array, type = '', name = `result.${/\/(\w{1,5})\b/.exec(type)?.[1] ?? 'bin'}`) {
  if (PICTURE.test(type))
    return html`<img class="picture" alt="An image that the tool returned" src=${urlOf(data, type)} />${download(data, name)}`;
  if (/^audio\/[\w.-]+$/.test(type))
    return html`<audio controls src=${urlOf(data, type)}></audio>${download(data, name)}`;
  const words = TEXTUAL.test(type) ? decoded(data, type) : undefined;
  return html`${words === undefined ? nothing : longText(words, 'The result')}${download(data, name)}`;
}

function blockView(block: ContentBlock) {
  if (block.type === 'text') return text(block.text);
  if (block.type === 'resource_link') return text(`${block.name}\n${block.uri}`);
  if (block.type !== 'resource')
    return bytes(block.data, block.mimeType, block.type === 'blob' ? block.name : undefined);
  const { uri, blob, mimeType, text: words = '' } = block.resource;
  return html`<p class="meta">${inert(uri)}</p>${blob ? bytes(blob, mimeType) : text(words)}`;
}

export function resultView({ content, structuredContent }: ToolResult) {
  for (const url of urls.splice(0)) URL.revokeObjectURL(url);
  if (content.length === 0 && structuredContent === undefined)
    return html`<p class="meta">The result is empty.</p>`;
  return html`<div class="blocks" role="group" aria-label="What the tool returned" tabindex="0">
    ${content.slice(0, MOST_BLOCKS).map(blockView)}
    ${content.length > MOST_BLOCKS ? json(content.slice(MOST_BLOCKS)) : nothing}
    ${structuredContent === undefined ? nothing : json(structuredContent)}
  </div>`;
}
