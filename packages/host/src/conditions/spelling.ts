// How a path is written, and the ways in which a server might read that. Pure.
import type { posix } from 'node:path';

/** `path.posix` or `path.win32`. */
export type Flavour = typeof posix;

/** A question that has no sure answer. The message never quotes an argument. */
export class Unclear extends Error {}

/** A path taken apart. One with no root is relative. */
export interface Spelling {
  readonly root: string | undefined;
  readonly names: readonly string[];
}

const LONGEST = 4096;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;

function checkWindowsName(name: string): void {
  if (name === '..') return;
  if (/[. ]$/.test(name)) throw new Unclear('has a name that ends in a dot or a space');
  if (/[:<>"|?*\p{Cc}]/u.test(name))
    throw new Unclear('names a stream, or has a character that Windows reserves');
  if (DEVICE.test(name)) throw new Unclear('names a device');
}

const namesIn = (text: string, separator: RegExp) =>
  text.split(separator).filter((name) => name !== '' && name !== '.');

/** Throws `Unclear` for a spelling that Windows gives a meaning of its own. A share may be any folder, even a local one. */
export function spell(text: string, { sep }: Flavour): Spelling {
  if (sep === '/') return { root: text.startsWith('/') ? '/' : undefined, names: namesIn(text, /\//) };
  const [lead = '', drive] = /^(?:\\\\\?\\)?([a-z]):[\\/]/i.exec(text) ?? [];
  if (!drive && /^[\\/]{2}/.test(text)) throw new Unclear('is on a network share or a device');
  if (!drive && /^([\\/]|[a-z]:)/i.test(text)) throw new Unclear('is not absolute');
  const names = namesIn(text.slice(lead.length), /[\\/]/);
  names.forEach(checkWindowsName);
  return { root: drive && `${drive.toUpperCase()}:\\`, names };
}

/** What servers are known to do to a path before they use it. */
const HABITS: readonly ((text: string) => string)[] = [
  (text) => text.trim(),
  (text) => text.replace(/["']$/, ''),
  (text) => text.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
  (text) => (text.startsWith('/') ? text.replaceAll('\\', '/') : text),
];

/** Every reading of an absolute path: as it is, after any of those habits, and with `..` taken out as text. */
export function readingsOf(text: unknown, flavour: Flavour): Spelling[] {
  if (typeof text !== 'string') throw new Unclear('is not text');
  if (text.length > LONGEST) throw new Unclear('is too long');
  const texts = new Set([text]);
  for (const habit of HABITS) for (const known of [...texts]) texts.add(habit(known));
  return [...texts].flatMap((reading) => {
    if (reading.includes('\0') || !reading.isWellFormed())
      throw new Unclear('has a NUL or a broken character');
    const spelling = spell(reading, flavour);
    const { root, names } = spelling;
    if (!root) throw new Unclear('is not absolute');
    return names.includes('..') ? [spelling, spell(flavour.join(root, ...names), flavour)] : [spelling];
  });
}
