// The files that no sandboxed child of this process may see, whichever host started it.
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

export const privateFiles = new Set<string>();

/** A sandboxed child that is running. */
interface Viewer {
  /** What it was started with. */
  readonly options: readonly string[];
  /** What it would be started with now. */
  plan(): { options: readonly string[] };
  warn(message: string): void;
  readonly starting: Promise<{ stop(): Promise<unknown> }>;
}

export const viewers = new Set<Viewer>();

function isOutdated({ options, plan }: Viewer): boolean {
  try {
    return plan().options.join('\0') !== options.join('\0');
  } catch {
    return true;
  }
}

let reviewed: Promise<unknown> | undefined;

/**
 * Hides files from sandboxed children for good. A sandbox cannot be changed from outside, so a child that could see
 * one is stopped, for its keeper to start again. Resolves when each of those has ended.
 */
export async function keepPrivate(...files: readonly string[]): Promise<void> {
  const known = privateFiles.size;
  for (const file of files) privateFiles.add(resolve(file));
  for (const viewer of privateFiles.size > known ? [...viewers].filter(isOutdated) : []) {
    viewer.warn('stopping it, to hide a store or token file from it');
    reviewed = Promise.allSettled([reviewed, viewer.starting.then((child) => child.stop())]).then(() => {});
  }
  await reviewed;
}

/** Where OAuth tokens are kept unless a server names another file. `usual` is the platform's folder for state. */
export function defaultTokenFile(usual = join(homedir(), '.local/state')): string {
  const { XDG_STATE_HOME = '' } = process.env;
  return join(isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : usual, 'capbroker', 'tokens.json');
}
