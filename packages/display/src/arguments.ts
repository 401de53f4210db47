// A call's arguments, made fit to show to a person.

import { ANY_DEPTH, inert, messageOf, toJson, toWireValue } from '#protocol';
import { inertLines, shorten } from './text.js';

const LONG_VALUE = 200;

const cut = (text: string, to: number) =>
  text.length <= to ? text : `${shorten(text, to)} [${text.length - to + 1} more characters not shown]`;

function print(args: unknown, longest: number): string {
  try {
    const json = toJson(toWireValue(args ?? {}, ANY_DEPTH));
    return inertLines(
      JSON.stringify(json, (_, value) => (typeof value === 'string' ? cut(value, longest) : value), 2),
    );
  } catch (error) {
    return inert(`The arguments cannot be shown: ${messageOf(error)}`);
  }
}

/** All of a call's arguments, as inert JSON. */
export const wholeArgumentsText = (args: unknown): string => print(args, Infinity);

/**
 * The arguments in about `length` characters at most as `text`, beside the `whole` of them. Long values are cut before
 * anything else, so that one cannot push the other arguments out of sight, and every cut says how much it hides.
 */
export function argumentsPreview(args: unknown, length: number) {
  const whole = wholeArgumentsText(args);
  const isCut = whole.length > length;
  return { text: isCut ? cut(print(args, LONG_VALUE), length) : whole, whole, isCut };
}

/** The `text` of `argumentsPreview`. */
export const argumentsText = (args: unknown, length: number): string => argumentsPreview(args, length).text;

/** `text` in pieces of at most `length` UTF-16 units, with no character cut in two. Joined, they are `text` again. */
export function piecesOf(text: string, length: number): string[] {
  const pieces: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + length;
    if (length > 1 && (text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    pieces.push(text.slice(start, end));
  }
  return pieces;
}
