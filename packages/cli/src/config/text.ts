import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '#protocol';
import { noteFile } from './sources.js';

const REASON_BY_CODE: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
};

const decode = (bytes: Uint8Array) => legacyHookDecode(bytes).replace(/\r\n?/g, '\n');

function explain(cause: unknown): never {
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : '';
  throw new Error(REASON_BY_CODE[code] ?? messageOf(cause), { cause });
}

/** A file's text, with `\n` for every line ending. Rejects with the reason alone. */
export function readText(path: string): Promise<string> {
  noteFile(path);
  return readFile(path).then(decode, explain);
}

export function readTextNow(path: string): string {
  noteFile(path);
  try {
    return decode(readFileSync(path));
  } catch (cause) {
    return explain(cause);
  }
}

/** Whether a read failed only because nothing is there. */
export const isMissing = (error: unknown) => messageOf(error) === REASON_BY_CODE.ENOENT;
