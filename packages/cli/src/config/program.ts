import { parseEnv } from 'node:util';
import type { Sandbox } from 'capbroker/transport';
import * as z from 'zod';
import { messageOf } from '#protocol';
import { isStopMs, LONGEST_STOP_MS, SANDBOX_VARIABLES } from '#transport';
import type { App } from './apps/app.js';
import { Flaw } from './document.js';
import type { SharedRules } from './sandbox.js';
import { flag, numeral, text } from './settings.js';
import { readText } from './text.js';
import type { Program } from './types.js';
import { fromHome, pathOf, type Variables } from './variables.js';

const scalar = z.union([z.string(), z.boolean().transform(String)], 'must be text');
const INHERIT_ENV = 'must be true, false or a list of names, such as ["HOME"]';
const variableName = text.regex(/^[^=]+$/, INHERIT_ENV);
const forwarded = z
  .object({ name: variableName, source: z.literal('local').optional() })
  .transform(({ name }) => name);

/** The keys of an entry that starts a program. */
export const programSchema = z.object({
  command: text.trim().nullish(),
  args: z.array(scalar, 'must be a list, such as ["-y", "some-server"]').nullish(),
  env: z.record(z.string(), scalar.nullable(), 'must be an object of names and values').nullish(),
  envFile: text.nullish(),
  inheritEnv: z.union([flag, z.array(variableName)], INHERIT_ENV).nullish(),
  env_vars: z
    .array(
      z.union([variableName, forwarded], 'must name a variable of this machine'),
      'must be a list of names',
    )
    .nullish(),
  cwd: text.nullish(),
  stopMs: numeral(isStopMs, `must be a number of milliseconds from 0 to ${LONGEST_STOP_MS}`).nullish(),
});

/** What every entry of one file is read against. */
export interface Dialect {
  readonly app: App;
  readonly variables: Variables;
  /** The host's variables that the app passes on, if not all. */
  readonly inherited?: readonly string[];
  readonly sandboxRules: SharedRules;
  readonly defaults?: Record<string, unknown>;
}

/** Cursor takes a whole command line as `command`. A path with spaces in it is not one. */
function wordsOf(command: string): string[] {
  if (!/^("|[^\s/\\]+\s)/.test(command)) return [command];
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

const readEnvFile = (path: string) =>
  readText(path).then(parseEnv, (error) => {
    throw new Flaw(['envFile'], `${path} cannot be read: ${messageOf(error)}`);
  });

export async function programOf(
  line: string,
  written: z.output<typeof programSchema>,
  { app, variables, inherited: usual }: Dialect,
  sandbox: Sandbox | undefined,
): Promise<Program> {
  const inherited = sandbox ? SANDBOX_VARIABLES.filter((name) => usual?.includes(name) ?? true) : usual;
  const [command = line, ...args] = [...wordsOf(line), ...(written.args ?? [])].map((word) =>
    fromHome(word, variables.home),
  );
  const own = Object.fromEntries(
    Object.entries(written.env ?? {}).map(([name, value]) => [name, value ?? undefined]),
  );
  const fromFile = written.envFile ? await readEnvFile(pathOf(written.envFile, variables)) : {};
  return {
    command,
    args,
    env: { ...fromFile, ...(app.given?.(own, variables) ?? own) },
    inheritEnv: written.inheritEnv ?? (inherited && [...inherited, ...(written.env_vars ?? [])]),
    ...(sandbox && { sandbox }),
    cwd: pathOf(written.cwd ?? '.', variables),
    stopMs: written.stopMs ?? undefined,
  };
}
