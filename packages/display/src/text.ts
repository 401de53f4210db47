// Text from providers and callers, made fit to show to a person.

import type { Progress } from '#protocol';
import { inert } from '#protocol';

/** At most `length` UTF-16 units, with a mark where it was cut and no character cut in two. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Like `inert`, but line breaks stay. */
export const inertLines = (text: string): string => text.split(/\r?\n/).map(inert).join('\n');

/** The qualified name of the tool that is asking, as the host knows it. */
export const askerOf = ({ provider, tool }: { readonly provider: string; readonly tool: string }): string =>
  inert(`${provider}/${tool}`);

/** Such as `2/5 Uploading`, on one inert line. */
export function progressText({ current, total, message }: Progress): string {
  const count = [current, total].filter((number) => number !== undefined).join('/');
  return inert([count, message].filter(Boolean).join(' '));
}

/** A URL step's message for a peer that can show only forms. With no `url` it is the message alone. */
export const messageWithUrl = (message: string, url: string | undefined): string =>
  url === undefined ? message : `${message}\n\nOpen this page if you trust it, then accept: ${url}`;
