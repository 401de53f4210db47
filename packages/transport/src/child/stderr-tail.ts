import type { Readable } from 'node:stream';

const KEPT_LINES = 10;
const LONGEST_LINE = 4096;
const LONGEST_KEPT_LINE = 300;

/** Drains a child's stderr line by line, however much there is. Returns the last lines, kept up to date. */
export function drainStderr(stderr: Readable, onLine: (line: string) => void): readonly string[] {
  const last: string[] = [];
  let partial = '';
  const take = (raw: string) => {
    const line = raw.slice(0, LONGEST_LINE).trimEnd();
    if (line === '') return;
    if (last.push(line.slice(0, LONGEST_KEPT_LINE)) > KEPT_LINES) last.shift();
    onLine(line);
  };
  stderr.setEncoding('utf8');
  stderr.on('data', (text: string) => {
    const lines = (partial + text).split('\n');
    partial = (lines.pop() ?? '').slice(0, LONGEST_LINE);
    for (const line of lines) take(line);
  });
  stderr.on('error', () => {});
  stderr.once('close', () => take(partial));
  return last;
}
