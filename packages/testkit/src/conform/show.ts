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

export function showFrame(frame: RawFrame): string {
  return show('token' in frame ? { ...frame, token: '[token]' } : frame);
}
