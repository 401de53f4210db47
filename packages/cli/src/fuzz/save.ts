import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { formatTranscript, type Transcript } from 'capbroker/testkit';
import { inert, messageOf } from '#protocol';

/** Resolves with the file's path. A failure may have taken hours to find, so a bad path must not lose it. */
export async function saveTranscript(transcript: Transcript, wanted?: string): Promise<string> {
  const file = wanted ?? join(await mkdtemp(join(tmpdir(), 'capbroker-fuzz-')), 'transcript.json');
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, formatTranscript(transcript));
    return file;
  } catch (error) {
    if (wanted === undefined) throw error;
    process.stderr.write(`Warning: ${inert(`${wanted} cannot be written: ${messageOf(error)}`)}\n`);
    return saveTranscript(transcript);
  }
}

/** A backslash is part of a path on Windows, and an escape anywhere else. */
const PLAIN_WORD = process.platform === 'win32' ? /^[\w./:\\-]+$/ : /^[\w./:-]+$/;
const quoted = (path: string) => (PLAIN_WORD.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);

/** A command to paste into a shell. */
export function replayCommand(file: string, options: readonly string[]): string {
  return ['capbroker', 'fuzz', '--replay', file, ...options].map(quoted).join(' ');
}
