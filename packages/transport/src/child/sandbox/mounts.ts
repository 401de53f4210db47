// Decides what a sandboxed child sees of the file system.
import { basename, dirname, join } from 'node:path/posix';
import type { Sandbox } from './policy.js';

/** What is asked of the file system. No link at the end of a path is followed. */
export interface Disk {
  kind(path: string): 'folder' | 'link' | 'file' | undefined;
  target(link: string): string;
  list(folder: string): string[];
}

/** Every path is absolute. */
interface View extends Required<Omit<Sandbox, 'network'>> {
  /** What it is started with, which its own `/tmp` must not cover. */
  readonly needs: readonly string[];
}

/** A bubblewrap option, or `empty` for a read-only folder that has only what is mounted in it. */
type Mount = 'ro-bind' | 'bind' | 'tmpfs' | 'dev' | 'proc' | 'symlink' | 'empty';

/** What SQLite, the token file's writer and editors add to a file's name. */
const COMPANION = /(-wal|-shm|-journal|~|(\.[\w-]+)?\.(tmp|lock|bak))$/;

/**
 * Gives bubblewrap's options, a folder for temporary files, and the folders in `write` whose list of entries had to be fixed.
 *
 * A mount over a file falls off when the file is replaced, and needs the file to exist. So a hidden file's folder is
 * _fixed_ instead: an empty one takes its place, and each of its other entries is mounted in that.
 */
export function mountsOf({ write, read, hide, needs }: View, disk: Disk) {
  const mounts = new Map<string, Mount>([
    ['/', 'ro-bind'],
    ['/dev', 'dev'],
    ['/proc', 'proc'],
    ['/tmp', 'tmpfs'],
  ]);
  const mountAt = (path: string): Mount => mounts.get(path) ?? mountAt(dirname(path));
  const isShown = (path: string) => mountAt(path).endsWith('bind');
  const isWritable = (path: string) => mountAt(path) === 'bind';
  const show = (path: string, mount: Mount) =>
    mounts.set(path, disk.kind(path) === 'link' ? 'symlink' : mount);

  /** The real path, whether or not it exists. The links on the way are added to `links`. */
  const follow = (path: string, links: string[] = []): string => {
    if (path === '/') return path;
    const folder = follow(dirname(path), links);
    const at = join(folder, basename(path));
    if (disk.kind(at) !== 'link') return at;
    if (links.push(at) > 99) throw new Error(`${path} has too many links`);
    return follow(
      disk.target(at).replace(/^(?!\/)/, () => `${folder}/`),
      links,
    );
  };

  const granting: string[] = [];
  for (const path of write) {
    const real = follow(path, granting);
    if (!disk.kind(real)) throw new Error(`${path}, in sandbox.write, does not exist; create it`);
    mounts.set(real, 'bind');
  }
  // The child may have made this link in an earlier life.
  const planted = granting.find((link) => isWritable(dirname(link)));
  if (planted) throw new Error(`${planted}, in sandbox.write, is a link that it could change`);

  const passed: string[] = [];
  for (const path of [...[...needs, ...write].map((each) => follow(each, passed)), ...passed]) {
    const top = path.split('/', 3).join('/');
    if (mountAt(top) === 'tmpfs') show(top, 'ro-bind');
  }

  const folderOf = (path: string): string =>
    disk.kind(dirname(path)) === 'folder' ? dirname(path) : folderOf(dirname(path));
  const guarding: string[] = [];
  /** Taken as a name, a pattern would hold nothing back. What exists is a name, whatever it looks like. */
  const guard = (path: string, key: string) => {
    const real = follow(path, guarding);
    if (!disk.kind(real) && /[*?[]/.test(real.slice(folderOf(real).length)))
      throw new Error(`${path}, in sandbox.${key}, is a pattern; name each file or folder`);
    return real;
  };
  const hidden = new Set<string>();
  for (const path of read) {
    const real = guard(path, 'read');
    if (disk.kind(real)) mounts.set(real, 'ro-bind');
    else if (isWritable(real)) hidden.add(real);
  }
  for (const path of hide) {
    const real = guard(path, 'hide');
    if (disk.kind(real) === 'folder') mounts.set(real, 'empty');
    else hidden.add(real).add(join(follow(dirname(path)), basename(path)));
  }
  const isHidden = (path: string) => hidden.has(path) || hidden.has(path.replace(COMPANION, ''));
  for (const path of mounts.keys()) if (isHidden(path)) mounts.delete(path);

  const folders = [
    ...[...hidden].map(folderOf).filter(isShown),
    ...guarding.map(folderOf).filter(isWritable),
  ];
  const fixed = new Map(folders.map((folder) => [folder, mountAt(folder)]));
  const narrowed = write.filter((path) => fixed.has(follow(path)));
  for (const [folder, mount] of fixed) {
    mounts.set(folder, 'empty');
    for (const path of disk.list(folder).map((name) => join(folder, name)))
      if (!isHidden(path) && !mounts.has(path)) show(path, mount);
  }
  // A mount cannot be renamed, so no folder above one can be moved aside for another to take its name.
  for (const path of mounts.keys()) if (isWritable(dirname(path))) mounts.set(dirname(path), 'bind');

  const last = ['--remount-ro', '/proc'];
  const options = [...mounts.keys()].sort().flatMap((path) => {
    const mount = mountAt(path);
    if (isShown(path)) return [`--${mount}-try`, path, path];
    if (mount === 'symlink') return ['--symlink', disk.target(path), path];
    if (mount !== 'empty') return [`--${mount}`, path];
    last.push('--remount-ro', path);
    return ['--tmpfs', path];
  });
  return {
    options: [...options, ...last],
    narrowed,
    tmp: /^(tmpfs|bind)/.test(mountAt('/tmp')) ? '/tmp' : '/dev/shm',
  };
}
