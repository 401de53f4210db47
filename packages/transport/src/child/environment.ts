import type { Command } from './command.js';
import { SANDBOX_VARIABLES } from './sandbox/policy.js';
import { STOP_MS_VARIABLE } from './stop-times.js';

type Variables = NonNullable<Command['env']>;

/** The command is looked up on the child's `PATH`, and so is the interpreter of a script. */
const NEEDED = ['PATH'];
/** Without these, a `.cmd` shim is not found, sockets do not open, or there is no folder for temporary files. */
const NEEDED_ON_WINDOWS = [
  ...NEEDED,
  'PATHEXT',
  'COMSPEC',
  'SYSTEMROOT',
  'SYSTEMDRIVE',
  'WINDIR',
  'TEMP',
  'TMP',
];

/** The whole environment of a child, given its host's. */
export function environmentOf(
  { env, sandbox, inheritEnv = sandbox ? SANDBOX_VARIABLES : true, stopMs }: Omit<Command, 'command'>,
  host: Variables,
  platform: NodeJS.Platform,
): Record<string, string> {
  const isWindows = platform === 'win32';
  const keyOf = (name: string) => (isWindows ? name.toUpperCase() : name);
  const named = typeof inheritEnv === 'boolean' ? [] : inheritEnv;
  const wanted = new Set([...(isWindows ? NEEDED_ON_WINDOWS : NEEDED), ...named].map(keyOf));
  // Our own variables hold tokens and the answers to a config's inputs.
  const isKeptBack = (name: string) => sandbox && name.startsWith('CAPBROKER_');
  const inherited = Object.entries(host).filter(
    ([name]) => wanted.has(keyOf(name)) || (inheritEnv === true && !isKeptBack(name)),
  );
  const own = Object.entries({ ...env, [STOP_MS_VARIABLE]: stopMs?.toString() });
  const variables = new Map<string, [string, string]>();
  for (const [name, value] of [...inherited, ...own]) {
    if (value === undefined) variables.delete(keyOf(name));
    else variables.set(keyOf(name), [name, value]);
  }
  return Object.fromEntries(variables.values());
}
