// What is done to the keyboard's input before a prompt reads it.
import { PassThrough } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { pause, systemClock } from '#protocol';
import type { Input } from './streams.js';

/** Longer than the gap in a doubled key, and as long as the wait before a held one repeats. */
export const DOUBLED_MS = 500;
export const [MARK_PASTES, UNMARK_PASTES] = ['\x1b[?2004h', '\x1b[?2004l'];

const CTRL_C = '\x03';
const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];
const LINE_BREAK = /\r\n?|\n/g;

/** Throws away the keys of the next `ms`, and goes on for as long as they keep coming. Ctrl-C still cancels. */
export async function discardKeys(input: Input, ms: number, stop: AbortController): Promise<void> {
  let until = systemClock.now() + ms;
  const discard = (keys: Buffer | string) => {
    until = Math.max(until, systemClock.now() + DOUBLED_MS);
    if (keys.includes(CTRL_C)) stop.abort('cancelled');
  };
  input.setRawMode?.(true);
  input.on('data', discard).resume();
  do await pause(systemClock, Math.max(1, until - systemClock.now()), 'drain', stop.signal);
  while (!stop.signal.aborted && systemClock.now() < until);
  input.off('data', discard);
}

/** Noncharacters, which Unicode keeps for a program's own use. A visible sign could also be a person's text. */
const [FOLDED_BREAK, FOLDED_TAB] = ['\ufdd0', '\ufdd1'];

/** Text on one line, with a stand-in for each line break and tab, which a prompt would take for keys. */
export const folded = (text: string): string =>
  text.replace(LINE_BREAK, FOLDED_BREAK).replaceAll('\t', FOLDED_TAB);
export const unfolded = (line: string): string =>
  line.replaceAll(FOLDED_BREAK, '\n').replaceAll(FOLDED_TAB, '\t');
/** A folded line as it is drawn. */
export const withSigns = (line: string): string =>
  line.replaceAll(FOLDED_BREAK, '␤').replaceAll(FOLDED_TAB, '␉');

/** A terminal that does not mark pastes gives one away by a line break with more text behind it. */
function foldUnmarked(keys: string): string {
  const lines = keys.trimEnd();
  return /[\r\n]/.test(lines) ? folded(lines) + keys.slice(lines.length) : keys;
}

/** A line that was copied with its line break is still one line. */
const foldMarked = (pasted: string) =>
  folded(/[\r\n]/.test(pasted.trimEnd()) ? pasted : pasted.replace(LINE_BREAK, ''));

/** The keys of `input`, with pasted lines folded so that they stay in one answer. Destroy it to stop reading. */
export function withPastesFolded(input: Input): Input {
  const setRawMode = (raw: boolean) => input.setRawMode?.(raw);
  const keys = Object.assign(new PassThrough(), { isTTY: true, setRawMode });
  const decoder = new StringDecoder();
  /** A paste whose end has not come yet. */
  let pasted: string | undefined;
  const take = (text: string): void => {
    const [before = '', ...after] = text.split(pasted === undefined ? PASTE_START : PASTE_END);
    if (pasted === undefined) keys.write(foldUnmarked(before));
    else pasted += before;
    if (after.length === 0) return;
    const rest = after.join(pasted === undefined ? PASTE_START : PASTE_END);
    if (pasted !== undefined) keys.write(foldMarked(pasted));
    pasted = pasted === undefined ? '' : undefined;
    take(rest);
  };
  const onData = (chunk: Buffer | string) => {
    // The mark that ends a paste may be split between two chunks.
    const tail = pasted?.slice(-PASTE_END.length) ?? '';
    pasted = pasted?.slice(0, -PASTE_END.length);
    const text = tail + decoder.write(chunk);
    if (text.includes(CTRL_C)) keys.write(CTRL_C);
    else take(text);
  };
  input.on('data', onData).resume();
  return keys.once('close', () => input.off('data', onData));
}
