// Text from providers and callers, made fit to show to a person.

import type { Progress } from '#protocol';
import { ANY_DEPTH, inert, messageOf, toJson, toWireValue } from '#protocol';

const LONG_VALUE = 200;

/** At most `length` UTF-16 units, with a mark where it was cut and no character cut in two. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Like `inert`, but line breaks stay. */
export const inertLines = (text: string): string => text.split(/\r?\n/).map(inert).join('\n');

/** The qualified name of the tool that is asking, as the host knows it. */
export const askerOf = ({ provider, tool }: { readonly provider: string; readonly tool: string }): string =>
  inert(`${provider}/${tool}`);

/**
 * A call's arguments as JSON of about `length` characters at most. Long values are cut before anything else,
 * so that one cannot push the other arguments out of sight, and every cut says how much it hides.
 */
export function argumentsText(args: unknown, length: number): string {
  const cut = (text: string, to: number) =>
    text.length <= to ? text : `${shorten(text, to)} [${text.length - to + 1} more characters not shown]`;
  try {
    const json = toJson(toWireValue(args ?? {}, ANY_DEPTH));
    const print = (longest: number) =>
      inertLines(
        JSON.stringify(json, (_, value) => (typeof value === 'string' ? cut(value, longest) : value), 2),
      );
    const whole = print(length);
    return whole.length <= length ? whole : cut(print(LONG_VALUE), length);
  } catch (error) {
    return inert(`The arguments cannot be shown: ${messageOf(error)}`);
  }
}

/** Such as `2/5 Uploading`, on one inert line. */
export function progressText({ current, total, message }: Progress): string {
  const count = [current, total].filter((number) => number !== undefined).join('/');
  return inert([count, message].filter(Boolean).join(' '));
}

/** A URL step's message for a peer that can show only forms. With no `url` it is the message alone. */
export const messageWithUrl = (message: string, url: string | undefined): string =>
  url === undefined ? message : `${message}\n\nOpen this page if you trust it, then accept: ${url}`;
