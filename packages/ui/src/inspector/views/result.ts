import { html, nothing } from 'lit-html';
import { type ContentBlock, inert, type ToolResult, toJson } from '#protocol';

const LONGEST_TEXT = 100_000;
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
  html`<pre>${whole.slice(0, LONGEST_TEXT)}</pre>${whole.length > LONGEST_TEXT ? download(whole, 'result.txt') : nothing}`;

function bytes(data: Uint8Array, type = '', name = `result.${/\/(\w{1,5})\b/.exec(type)?.[1] ?? 'bin'}`) {
  if (PICTURE.test(type))
    return html`<img class="picture" alt="An image that the tool returned" src=${urlOf(data, type)} />${download(data, name)}`;
  if (/^audio\/[\w.-]+$/.test(type))
    return html`<audio controls src=${urlOf(data, type)}></audio>${download(data, name)}`;
  return download(data, name);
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
  return html`${content.map(blockView)}${structuredContent === undefined ? nothing : text(JSON.stringify(toJson(structuredContent), null, 2))}`;
}
