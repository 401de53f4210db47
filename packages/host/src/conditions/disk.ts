import { lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { Unclear } from './spelling.js';
import type { Disk } from './within.js';

/** Undefined if nothing is there. Node's own errors quote the path. */
function ifThere<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? error.code : 'unknown';
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new Unclear(`cannot be followed on the disk (${code})`);
  }
}

/** The disk of the machine that the host runs on. */
export const realDisk: Disk = {
  flavour: path,
  home: homedir,
  look(at) {
    const found = ifThere(() =>
      lstatSync(at).isSymbolicLink() ? { link: readlinkSync(at) } : { real: realpathSync.native(at) },
    );
    if (found?.link?.includes('\uFFFD')) throw new Unclear('leads through a link that is not UTF-8');
    return found;
  },
  list: (folder) => ifThere(() => readdirSync(folder)) ?? [],
};
