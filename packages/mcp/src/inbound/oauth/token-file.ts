import { createHash } from 'node:crypto';
import { mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { messageOf } from '#protocol';
import { defaultTokenFile, keepPrivate, writePrivately } from '#transport';
import type { TokenStore } from '../remote.js';
import { hasCode, withFileLock } from './file-lock.js';

const LARGEST_BYTES = 16 * 1024 * 1024;

const fileSchema = z.strictObject({ version: z.literal(1), servers: z.record(z.string(), z.string()) });
type Servers = Record<string, string>;

function stateFolder(): string {
  const { LOCALAPPDATA } = process.env;
  if (process.platform === 'win32') return LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return join(homedir(), process.platform === 'darwin' ? 'Library/Application Support' : '.local/state');
}

async function textOf(path: string): Promise<string> {
  try {
    const found = await stat(path);
    if (!found.isFile() || found.size > LARGEST_BYTES) throw new Error('it is no file, or is over 16 MiB');
    return await readFile(path, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return '';
    throw new Error(`the token file ${path} cannot be read: ${messageOf(error)}`);
  }
}

async function read(path: string): Promise<Servers> {
  const text = await textOf(path);
  try {
    return text.trim() ? fileSchema.parse(JSON.parse(text)).servers : {};
  } catch {
    // The parser's own message would quote the file.
    throw new Error(
      `the token file ${path} is damaged, or is another kind of file. Remove it and sign in again`,
    );
  }
}

async function write(path: string, servers: Servers): Promise<void> {
  try {
    await writePrivately(path, `${JSON.stringify({ version: 1, servers }, null, 2)}\n`);
  } catch (error) {
    throw new Error(`the token file ${path} cannot be written: ${messageOf(error)}`);
  }
}

/** A file that only its owner can read, and that any number of processes may share. */
export function tokenFile(given?: string): TokenStore {
  const named = given && resolve(given);
  const path = () => named || defaultTokenFile(stateFolder());
  const locked = async <Result>(suffix: string, work: (file: string) => Promise<Result>) => {
    await keepPrivate(path());
    await mkdir(dirname(path()), { recursive: true, mode: 0o700 }).catch((error) => {
      throw new Error(`the token file ${path()} cannot be written: ${messageOf(error)}`);
    });
    // A link is followed, and not replaced.
    const file = await realpath(path()).catch(path);
    return withFileLock(`${file}${suffix}.lock`, () => work(file));
  };
  const change = (edit: (servers: Servers) => Servers) =>
    locked('', async (file) => write(file, edit(await read(file))));
  return {
    get: async (key) => (await read(path()))[key],
    set: (key, text) => change((servers) => ({ ...servers, [key]: text })),
    delete: (key) => change(({ [key]: _gone, ...others }) => others),
    // One for each server, so that a slow refresh holds up no other's.
    lock: (key, work) => locked(`.${createHash('sha256').update(key).digest('hex').slice(0, 16)}`, work),
  };
}
