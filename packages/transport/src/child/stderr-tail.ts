import type { Readable } from 'node:stream';
import { nextTurn } from '#protocol';

const KEPT_LINES = 20;
/** Of one stack trace. More would push out the message above it, which says what went wrong. */
const KEPT_FRAMES = 3;
const STACK_FRAME = /^\s+at /;
const LONGEST_LINE = 4096;
const LONGEST_KEPT_LINE = 300;

/** Drains a child's stderr line by line, however much there is. Returns the last lines, kept up to date. */
export function drainStderr(stderr: Readable, onLine: (line: string) => void): readonly string[] {
  const last: string[] = [];
  let partial = '';
  let frames = 0;
  const take = (raw: string) => {
    const line = raw.slice(0, LONGEST_LINE).trimEnd();
    if (line === '') return;
    frames = STACK_FRAME.test(line) ? frames + 1 : 0;
    if (frames <= KEPT_FRAMES && last.push(line.slice(0, LONGEST_KEPT_LINE)) > KEPT_LINES) last.shift();
    onLine(line);
  };
  stderr.setEncoding('utf8');
  stderr.on('data', (text: string) => {
    const lines = (partial + text).split('\n');
    partial = (lines.pop() ?? '').slice(0, LONGEST_LINE);
    for (const line of lines) take(line);
    // A pipe is read many times in one turn of the event loop, so a flood would hold up everything else.
    stderr.pause();
    nextTurn(() => stderr.resume());
  });
  stderr.on('error', () => {});
  stderr.once('close', () => take(partial));
  return last;
}
