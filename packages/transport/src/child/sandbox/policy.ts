import { isRecord } from '#protocol';

/**
 * What a sandboxed child may do. It can read the machine's files, but for the host's store and tokens, and has a
 * `/tmp` of its own. Where two paths overlap, the longer decides. It needs Linux and bubblewrap.
 */
export interface Sandbox {
  /** The folders that it may change. Each must exist. Default: none. */
  readonly write?: readonly string[];
  /** Paths that it may read and not change, inside a `write` or `hide` folder or the host's `/tmp`. */
  readonly read?: readonly string[];
  /** Files and folders that it can neither read nor change. */
  readonly hide?: readonly string[];
  /** Whether it shares the host's network, loopback included. Default: false. */
  readonly network?: boolean;
}

/** What a sandboxed child inherits besides `PATH`, unless `inheritEnv` says otherwise. */
export const SANDBOX_VARIABLES = ['HOME', 'USER', 'LANG', 'LC_ALL', 'TZ'];

/** Nothing expands `~` here, so `hide: ['~/.ssh']` would hide nothing. */
const isPath = (path: unknown) => typeof path === 'string' && /^(?!~)[^\0]+$/.test(path);

const isSetting = ([key, value]: [string, unknown]) =>
  key === 'network'
    ? value === undefined || typeof value === 'boolean'
    : /^(write|read|hide)$/.test(key) &&
      (value === undefined || (Array.isArray(value) && value.every(isPath)));

export function checkSandbox(sandbox: unknown): void {
  const bad = isRecord(sandbox) ? Object.entries(sandbox).find((entry) => !isSetting(entry)) : [];
  if (bad)
    throw new TypeError(
      `${['sandbox', ...bad.slice(0, 1)].join('.')} is not valid. A sandbox is an object with lists of paths (with no leading ~) in write, read and hide, and true or false in network.`,
    );
}
