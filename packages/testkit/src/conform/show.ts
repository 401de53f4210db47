import { bytesOf, type RawFrame } from '#protocol';

const LONGEST = 300;

/** A wire value, short enough for a line of a report. */
export function show(value: unknown): string {
  const text =
    JSON.stringify(value, (_key, part: unknown) => {
      const bytes = bytesOf(part);
      return bytes ? `<${bytes.length} bytes>` : part;
    }) ?? 'nothing';
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
}

/** A line of output, short enough for a report, and without the value of a token. */
export function showLine(line: string): string {
  const text = line.replace(/("token"\s*:\s*")[^"]*/g, '$1[token]');
  return text.length > LONGEST ? `${text.slice(0, LONGEST / 2)}…${text.slice(-LONGEST / 2)}` : text;
}

export function showFrame(frame: RawFrame): string {
  return show('token' in frame ? { ...frame, token: '[token]' } : frame);
}
