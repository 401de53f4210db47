import type { Sandbox } from 'capbroker/transport';
import { getNodeValue, type Node } from 'jsonc-parser';
import * as z from 'zod';
import { isRecord, seemsToRestrict } from '#protocol';
import { type ConfigDocument, check, Flaw, nodesAt, type Path, refuseRepeats, TWICE } from './document.js';
import { type Fill, filling } from './names.js';
import { OAUTH_KEYS, respell } from './oauth.js';
import { patienceSchema, type Wish, wishesOf } from './patience.js';
import { type Dialect, programOf, programSchema } from './program.js';
import { addressOf, remoteOf, remoteSchema } from './remote.js';
import { sandboxKeyOf, sandboxOf } from './sandbox.js';
import { flag, numeral, text } from './settings.js';
import {
  CONFINEMENT_KEYS,
  excludedBy,
  type Judge,
  refuseUnmet,
  TOOL_LIMIT_KEYS,
  toolLimitsOf,
} from './tool-limits.js';
import type { Launch } from './types.js';
import { expand } from './variables.js';

const LOCAL_TYPES = /^(stdio|local)$/i;
const REMOTE_TYPES = /^((streamable[-_]?)?http|sse|remote)$/i;

const switchesSchema = z.object({ disabled: flag.nullish(), enabled: flag.nullish() });
const termsSchema = z.object({
  maxConnections: numeral(
    (count) => Number.isSafeInteger(count) && count > 0,
    'must be a whole number, 1 or more',
  ).nullish(),
  stateless: flag.nullish(),
  keepSpare: flag.nullish(),
  hostPathAccess: z.enum(['none', 'cwd'], 'must be "none" or "cwd"').nullish(),
});
const entrySchema = z.object({
  type: text.nullish(),
  trustAnnotations: flag.nullish(),
  ...programSchema.shape,
  ...remoteSchema.shape,
  ...termsSchema.shape,
  ...patienceSchema.shape,
});

const keysOf = (...schemas: z.ZodObject[]) => schemas.flatMap(({ shape }) => Object.keys(shape));
const OF_ANY = [
  'type',
  'trustAnnotations',
  ...keysOf(switchesSchema, programSchema, remoteSchema),
  ...CONFINEMENT_KEYS,
];
const READ = {
  provider: new Set(OF_ANY),
  mcp: new Set([...OF_ANY, ...keysOf(termsSchema, patienceSchema), ...TOOL_LIMIT_KEYS]),
};

/** What other apps note in an entry, and whose loss changes nothing about how it runs. */
const NOTES = /^(\W.*|_.*|name|description|comment|icon|version|gallery|source|dev|transport(Type)?)$/;
const isEmpty = (value: unknown) =>
  value === null || (typeof value === 'object' && Object.keys(value).length === 0);

/** What one entry asks for. */
export interface Reading {
  readonly launch: Launch;
  readonly judge?: Judge;
  readonly excluded: ReturnType<typeof excludedBy>;
  readonly wishes: readonly Wish[];
  /** Where its sandbox is stricter than it asked. */
  readonly caveat?: string;
  /** The keys that might be expected to do something, and do not. */
  readonly unused: readonly Path[];
}

const RESTRICTING = new Set([...TOOL_LIMIT_KEYS, ...CONFINEMENT_KEYS, 'hostPathAccess', 'trustAnnotations']);
const restricts = (key: string, value: unknown) => RESTRICTING.has(key) || seemsToRestrict(key, value);

/** An entry's keys. Throws a `Flaw` if it is no object, or gives a restriction twice. */
export function writtenEntry(document: ConfigDocument, node: Node): Record<string, unknown> {
  const entry = document.read(node, { numbersAsText: true });
  if (!isRecord(entry)) throw new Flaw([], 'must be an object with a "command" or a "url"');
  const matters = (key: string, value: Node) => restricts(key, getNodeValue(value));
  refuseRepeats(node, matters);
  if (!isRecord(entry.command)) return entry;
  // Zed once kept a program's `path`, `args` and `env` together under `command`.
  for (const inner of nodesAt(node, 'command')) refuseRepeats(inner, matters, ['command']);
  const { path, ...rest } = entry.command;
  const twice = Object.keys(rest).find(
    (key) => Object.hasOwn(entry, key) && (restricts(key, entry[key]) || restricts(key, rest[key])),
  );
  if (twice) throw new Flaw(['command', twice], TWICE);
  return { ...entry, ...rest, command: path };
}

/** The keys that are read, checked and with their variables filled in. */
function writtenOf(
  entry: Record<string, unknown>,
  read: ReadonlySet<string>,
  { app, variables, defaults }: Dialect,
) {
  const used = Object.entries({ ...defaults, ...entry })
    .filter(([key]) => read.has(key) && Object.hasOwn(entrySchema.shape, key))
    .map(([key, item]) => [key, OAUTH_KEYS.includes(key) ? respell(item).own : item]);
  const passedOn = new Set(Object.keys(isRecord(entry.env) ? entry.env : {}));
  return check(entrySchema, expand(Object.fromEntries(used), { ...variables, passedOn }, app.syntax));
}

async function launchOf(
  kind: Launch['kind'],
  written: z.output<typeof entrySchema>,
  dialect: Dialect,
  sandbox: Sandbox | undefined,
): Promise<Launch> {
  const { type, command } = written;
  const url = addressOf(written);
  const terms = {
    trustAnnotations: written.trustAnnotations ?? false,
    maxConnections: written.maxConnections ?? undefined,
    stateless: written.stateless ?? undefined,
    keepSpare: written.keepSpare ?? undefined,
    hostPathAccess: written.hostPathAccess ?? undefined,
  };
  if (type && !LOCAL_TYPES.test(type) && !REMOTE_TYPES.test(type))
    throw new Flaw(['type'], 'must be "stdio", "http" or "sse"');
  if (command && url && !type) throw new Flaw([], 'has both a "command" and a "url"; keep one');

  if (type ? REMOTE_TYPES.test(type) : url) {
    if (kind === 'provider')
      throw new Flaw([], 'needs a "command"; a provider that runs elsewhere connects to the host by itself');
    if (!url) throw new Flaw([], `needs a "url", since its type is "${type}"`);
    return { kind, target: remoteOf(url, written, dialect.variables), ...terms };
  }
  if (!command) throw new Flaw([], `needs a "command"${type || kind === 'provider' ? '' : ' or a "url"'}`);
  const target = await programOf(command, written, dialect, sandbox);
  return kind === 'provider' ? { kind, target } : { kind, target, ...terms };
}

/** The key that switches an entry off, if one does. */
export function switchOf(entry: Record<string, unknown>): string | undefined {
  const { disabled, enabled } = check(switchesSchema, entry);
  if (disabled === true) return 'disabled';
  return enabled === false ? 'enabled' : undefined;
}

function sortKeys(kind: Launch['kind'], entry: Record<string, unknown>) {
  // Some apps name a way of signing in here, which is not settings to read.
  const isForeign = (key: string) => key === 'auth' && !isRecord(respell(entry.auth).own);
  const read = new Set([...READ[kind]].filter((key) => !isForeign(key)));
  return { read, unread: Object.keys(entry).filter((key) => !read.has(key) && !NOTES.test(key)) };
}

/** The keys that are read, but mean nothing to an entry that is started in this way. */
function idleKeysOf({ kind, target }: Launch): string[] {
  if ('url' in target) return [];
  return [...keysOf(remoteSchema), ...(kind === 'provider' ? ['trustAnnotations'] : [])];
}

/** An entry's limits on its tools. Throws a `Flaw` for a restriction that cannot be applied. */
export function limitsOf(
  kind: Launch['kind'],
  entry: Record<string, unknown>,
  fill: Fill,
): Judge | undefined {
  refuseUnmet(entry, sortKeys(kind, entry).unread);
  return kind === 'mcp' ? toolLimitsOf(entry, fill) : undefined;
}

/** Rejects with a `Flaw`. */
export async function readEntry(
  kind: Launch['kind'],
  entry: Record<string, unknown>,
  dialect: Dialect,
): Promise<Reading> {
  if (!entry.command && !entry.url && (entry.source === 'extension' || isRecord(entry.settings)))
    throw new Flaw([], 'only the editor can start its extension; give this a "command" or a "url"');
  const fill = filling(dialect.variables, dialect.app.syntax);
  const judge = limitsOf(kind, entry, fill);
  const { read, unread } = sortKeys(kind, entry);
  const written = writtenOf(entry, read, dialect);
  const { sandbox, caveat } = sandboxOf(entry, dialect.sandboxRules, dialect.variables, dialect.app.syntax);
  const launch = await launchOf(kind, written, dialect, sandbox);
  const confining = sandboxKeyOf(entry);
  if (confining && 'url' in launch.target)
    throw new Flaw([confining], 'a sandbox confines a "command", and cannot confine a server at a "url"');
  const idle = idleKeysOf(launch).filter((key) => read.has(key) && (entry[key] ?? '') !== '');
  return {
    launch,
    caveat,
    judge,
    excluded: judge ? excludedBy(entry, fill) : [],
    wishes: wishesOf(written, dialect.app.timeoutUnit),
    unused: [
      ...[...unread, ...idle].filter((key) => !isEmpty(entry[key])).map((key) => [key]),
      ...(entry.timeout && read.has('timeout') && written.timeout === undefined ? [['timeout']] : []),
      ...OAUTH_KEYS.flatMap((key) => respell(entry[key]).unread.map((inner) => [key, inner])),
    ],
  };
}
