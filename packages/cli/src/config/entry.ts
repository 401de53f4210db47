import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import * as z from 'zod';
import { isRecord, messageOf } from '#protocol';
import { isStopMs, LONGEST_STOP_MS } from '#transport';
import { check, Flaw } from './document.js';
import { headersSchema, httpUrlSchema } from './settings.js';
import { readText } from './text.js';
import type { Launch, Program } from './types.js';
import { expand, type Variables } from './variables.js';

const text = z.string('must be text');
const scalar = z.union([z.string(), z.boolean().transform(String)], 'must be text');
const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false');
const STOP_MS = `must be a number of milliseconds from 0 to ${LONGEST_STOP_MS}`;
const stopMsSchema = z.string(STOP_MS).regex(/\d/, STOP_MS).transform(Number).refine(isStopMs, STOP_MS);
const INHERIT_ENV = 'must be true, false or a list of names, such as ["HOME"]';
const inheritEnvSchema = z.union([flag, z.array(text.regex(/^[^=]+$/, INHERIT_ENV))], INHERIT_ENV);
const LOCAL_TYPES = /^(stdio|local)$/i;
const REMOTE_TYPES = /^((streamable[-_]?)?http|sse|remote)$/i;

const switchesSchema = z.object({ disabled: flag.nullish(), enabled: flag.nullish() });
const entrySchema = z.object({
  type: text.nullish(),
  command: text.trim().nullish(),
  args: z.array(scalar, 'must be a list, such as ["-y", "some-server"]').nullish(),
  env: z.record(z.string(), scalar.nullable(), 'must be an object of names and values').nullish(),
  envFile: text.nullish(),
  inheritEnv: inheritEnvSchema.nullish(),
  cwd: text.nullish(),
  stopMs: stopMsSchema.nullish(),
  url: httpUrlSchema.or(z.literal('')).nullish(),
  serverUrl: httpUrlSchema.nullish(),
  headers: headersSchema.nullish(),
  trustAnnotations: flag.nullish(),
});
type Written = z.output<typeof entrySchema>;

/** What other apps note in an entry, and whose loss changes nothing about how it runs. */
const NOTES = /^(\W.*|_.*|name|description|comment|icon|version|gallery|source|dev|transport(Type)?)$/;
const isRead = (key: string) => Object.hasOwn(entrySchema.shape, key);
const isEmpty = (value: unknown) => value === null || (Array.isArray(value) && value.length === 0);

/** The keys of an entry that might be expected to do something, and do not. */
export function unusedKeys(value: unknown): string[] {
  return Object.entries(isRecord(value) ? value : {})
    .filter(([key, item]) => !isEmpty(item) && !NOTES.test(key))
    .map(([key]) => key)
    .filter((key) => !isRead(key) && !Object.hasOwn(switchesSchema.shape, key));
}

/** Cursor takes a whole command line as `command`. A path with spaces in it is not one. */
function wordsOf(command: string): string[] {
  if (!/^("|[^\s/\\]+\s)/.test(command)) return [command];
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

async function programOf(line: string, written: Written, { home, workspace }: Variables): Promise<Program> {
  const fromHome = (path: string) => path.replace(/^~(?=$|[/\\])/, () => home);
  const pathOf = (path: string) => resolve(workspace, fromHome(path));
  const readEnvFile = (path: string) =>
    readText(path).then(parseEnv, (error) => {
      throw new Flaw(['envFile'], `${path} cannot be read: ${messageOf(error)}`);
    });
  const [command = line, ...leading] = wordsOf(line);
  const own = Object.entries(written.env ?? {}).map(([name, value]) => [name, value ?? undefined]);
  return {
    command: fromHome(command),
    args: [...leading, ...(written.args ?? [])],
    env: { ...(written.envFile && (await readEnvFile(pathOf(written.envFile)))), ...Object.fromEntries(own) },
    inheritEnv: written.inheritEnv ?? undefined,
    cwd: pathOf(written.cwd ?? '.'),
    stopMs: written.stopMs ?? undefined,
  };
}

/** What one entry asks for, or undefined if it is switched off. Rejects with a `Flaw`. */
export async function readEntry(
  kind: Launch['kind'],
  value: unknown,
  variables: Variables,
): Promise<Launch | undefined> {
  if (!isRecord(value)) throw new Flaw([], 'must be an object with a "command" or a "url"');
  const { disabled, enabled } = check(switchesSchema, value);
  if (disabled || enabled === false) return undefined;
  const used = Object.fromEntries(Object.entries(value).filter(([key]) => isRead(key)));
  const written = check(entrySchema, expand(used, variables));
  const { type, command, headers } = written;
  const url = written.url || written.serverUrl;
  const trustAnnotations = written.trustAnnotations ?? false;
  if (type && !LOCAL_TYPES.test(type) && !REMOTE_TYPES.test(type))
    throw new Flaw(['type'], 'must be "stdio", "http" or "sse"');
  if (command && url && !type) throw new Flaw([], 'has both a "command" and a "url"; keep one');

  if (type ? REMOTE_TYPES.test(type) : url) {
    if (kind === 'provider')
      throw new Flaw([], 'needs a "command"; a provider that runs elsewhere connects to the host by itself');
    if (!url) throw new Flaw([], `needs a "url", since its type is "${type}"`);
    return { kind, target: { url, headers: headers ?? {} }, trustAnnotations };
  }
  if (!command) throw new Flaw([], `needs a "command"${type || kind === 'provider' ? '' : ' or a "url"'}`);
  const target = await programOf(command, written, variables);
  return kind === 'provider' ? { kind, target } : { kind, target, trustAnnotations };
}
