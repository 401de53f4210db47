import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '#protocol';

const REASON_BY_CODE: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
};

/** A file's text, with `\n` for every line ending. Rejects with the reason alone. */
export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((cause) => {
    throw new Error(REASON_BY_CODE[cause.code] ?? messageOf(cause), { cause });
  });
  return legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
}
