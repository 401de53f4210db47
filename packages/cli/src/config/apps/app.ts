import { join } from 'node:path';
import type { Node } from 'jsonc-parser';
import type { Restriction, Settings } from '../restriction.js';
import type { Syntax, Variables } from '../variables.js';

/** Where a config is being read. */
export type Place = Pick<Variables, 'env' | 'home' | 'workspace' | 'platform'>;

/**
 * How one app's files differ from capbroker's own. Only what would change the meaning of another app's file
 * is kept to the app that `owns` it. Keys and `restrictions` hold in any file, since people paste them about.
 */
export interface App {
  /** `path` is absolute, in lower case and with forward slashes. */
  owns(path: string, root: Node): boolean;
  /** Default: `braces`. */
  readonly syntax?: Syntax;
  /** Files of variables that the app adds to its own environment. The first that exists is read. */
  envFiles?(place: Place): string[];
  /** The app's other files, whose restrictions hold for this one's servers. The most general first. */
  neighbours?(file: string, place: Place): string[];
  /** The part of a file that is for one project alone, as often as it is written. */
  projectsIn?(root: Node, place: Place): { label: string; node: Node }[];
  restrictions?(settings: Settings, variables: Variables): Restriction[];
  /** Settings that capbroker or another app would read, and that mean something else here. */
  readonly passedOver?: readonly string[];
  /** The settings that hold the rules for entries with `sandboxEnabled`. */
  readonly sandboxRules?: readonly string[];
  /** Why no program can start under a top-level `sandbox`, if that is the app's own setting. */
  readonly ownSandbox?: string;
  /** Which of the host's variables a program gets. Default: all. */
  inherited?(settings: Settings, place: Place): string[];
  /** The variables that a program is given, from those of its entry. */
  given?(own: Record<string, string | undefined>, place: Place): Record<string, string | undefined>;
  /** What an entry has if it does not say, in the entry's own keys. */
  defaults?(settings: Settings): Record<string, unknown>;
  /** The milliseconds in one unit of an entry's `timeout`. Default: 1. */
  readonly timeoutUnit?: number;
}

/** Where desktop apps keep a user's settings. */
export function settingsFolder({ env, home, platform }: Place): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}
