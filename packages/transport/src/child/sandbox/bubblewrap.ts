import { execFile, spawn } from 'node:child_process';
import { accessSync, constants, existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Writable } from 'node:stream';
import { contain } from '#protocol';
import type { Command } from '../command.js';
import { type Disk, mountsOf } from './mounts.js';
import type { Sandbox } from './policy.js';
import { defaultTokenFile, privateFiles } from './private-files.js';
import { seccompFilter } from './seccomp.js';

/**
 * There is no `--new-session`, since it is spawned into one, and no `--die-with-parent`, which gives no time to clean
 * up and follows a thread. The first process of its PID namespace stays in the child's process group. So the group's
 * signals reach the program, and the last of them takes the whole namespace.
 */
const ISOLATION = ['--unshare-all', '--unshare-user', '--cap-drop', 'ALL'];

/** The rest of `PATH`, such as a project's node_modules, may be a child's to write. */
const SYSTEM_FOLDERS = /(?<=^|:)\/(usr|bin|run|nix)\b[^:]*/g;

const disk: Disk = {
  kind(path) {
    try {
      const found = lstatSync(path);
      if (found.isSymbolicLink()) return 'link';
      return found.isDirectory() ? 'folder' : 'file';
    } catch {
      return undefined;
    }
  },
  target: readlinkSync,
  list: readdirSync,
};

const find = (name: string, folders: string[], cwd: string) =>
  folders.map((folder) => resolve(cwd, folder, name)).find(existsSync) ?? '';

/**
 * Rejects, with what to install or enable, where no sandbox can be made. Otherwise it gives a function that starts the
 * child. That is synchronous, so that no file can become private between the plan and the start.
 */
export async function enclose(
  { command, args = [], cwd: folder = '', env: own }: Command,
  { write = [], read = [], hide = [], network }: Sandbox,
  env: Record<string, string>,
  warn: (message: string) => void,
) {
  const filter = process.platform === 'linux' && seccompFilter(process.arch);
  const bwrap = find('bwrap', process.env.PATH?.match(SYSTEM_FOLDERS) ?? [], '/');
  if (!filter || !bwrap)
    throw new Error('a sandbox needs Linux (x64 or arm64) and bwrap; install bubblewrap');
  const trial = [...ISOLATION, '--ro-bind', '/', '/', '--proc', '/proc', bwrap, '--version'];
  const refusal = await new Promise<Error | null>((tell) => execFile(bwrap, trial, tell));
  if (refusal)
    throw new Error(`a sandbox needs user namespaces; enable them for bubblewrap. ${refusal.message.trim()}`);

  const cwd = resolve(folder);
  const program = find(command, command.includes('/') ? [''] : (env.PATH?.split(':') ?? []), cwd);
  // It throws the codes that `spawn` would have.
  accessSync(program, constants.X_OK);
  const tokens = defaultTokenFile();
  // Otherwise the folder to be fixed would be one above it, such as home.
  contain(() => mkdirSync(dirname(tokens), { recursive: true, mode: 0o700 }));
  const absolute = (paths: readonly string[], from = '') => paths.map((path) => resolve(from, path));
  const plan = () =>
    mountsOf(
      {
        needs: absolute([cwd, program, ...args], cwd),
        write: absolute(write),
        read: absolute(read),
        hide: absolute([...hide, tokens, ...privateFiles]),
      },
      disk,
    );
  return () => {
    const { options, narrowed, tmp } = plan();
    for (const each of narrowed)
      warn(
        `it cannot add or remove entries directly in ${each}; move the files that are kept from it to a subfolder`,
      );
    const words = [
      ...ISOLATION,
      ...(network ? ['--share-net'] : []),
      ...options,
      ...Object.entries({ ...env, TMPDIR: own?.TMPDIR ?? tmp }).flatMap((variable) => [
        '--setenv',
        ...variable,
      ]),
      ...['--chdir', cwd, '--seccomp', '4', ''],
    ];
    if (words.join().includes('\0')) throw new Error('its env has a null byte');
    // The variables go by a pipe, so that `ps` does not show them and none, such as LD_PRELOAD, acts on bwrap itself.
    const child = spawn(bwrap, ['--args', '3', '--', command, ...args], {
      cwd,
      env: {},
      detached: true,
      stdio: Array(5).fill('pipe'),
    });
    for (const [at, data] of [words.join('\0'), filter].entries()) {
      const pipe = child.stdio?.[3 + at];
      if (pipe instanceof Writable) pipe.on('error', () => {}).end(data);
    }
    return { child, options, plan };
  };
}
