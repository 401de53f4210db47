// The restrictions that an entry puts on itself.
import * as z from 'zod';
import { seemsToRestrict } from '#protocol';
import { confiningKeyFor } from './confinement.js';
import { check, Flaw, type Path } from './document.js';
import { anyOf, anyQualified, type Fill, qualifiedNames } from './names.js';
import type { Verdict } from './restriction.js';
import { flag } from './settings.js';

const LIST = 'must be a list of tool names, such as ["read_file"]';
/** Gemini CLI lets a name be followed by arguments in brackets. */
const list = z
  .array(z.string(LIST), LIST)
  .transform((tools) => tools.map((tool) => tool.replace(/\(.*/s, '').trim()))
  .nullish();

/** Codex's modes. Whether a tool writes is only its server's word, so "writes" asks of all. */
const approval = z
  .enum(['auto', 'approve', 'prompt', 'writes'], 'must be "auto", "approve", "prompt" or "writes"')
  .nullish();
const toolSchema = z.strictObject({
  enabled: flag.nullish(),
  approval_mode: approval,
  output_token_limit: z.unknown().optional(),
});

const ONLY = ['includeTools', 'enabled_tools', 'enabledTools', 'allowedTools'] as const;
const NEVER = ['excludeTools', 'disabled_tools', 'disabledTools'] as const;

const keysSchema = z.object({
  includeTools: list,
  enabled_tools: list,
  enabledTools: list,
  allowedTools: list,
  excludeTools: list,
  disabled_tools: list,
  disabledTools: list,
  tools: z
    .union([list, z.record(z.string(), toolSchema)], `${LIST}, or give each tool an "approval_mode"`)
    .optional(),
  default_tools_approval_mode: approval,
});

export const TOOL_LIMIT_KEYS = Object.keys(keysSchema.shape);

/** An entry's verdict on each tool. `server` is the entry's key. */
export type Judge = (server: string, tool: string) => Verdict;

/** Undefined if the entry limits no tool. A qualified name can hold a tool back, but cannot allow one. */
export function toolLimitsOf(entry: Record<string, unknown>, fill: Fill): Judge | undefined {
  const keys = check(keysSchema, entry);
  if (Object.values(keys).every((value) => value === undefined || value === null)) return undefined;
  const listed = (key: keyof typeof keys) => {
    const names = keys[key];
    return Array.isArray(names) ? [names.map((name, at) => fill(name, [key, at]))] : [];
  };
  const only = [...ONLY, 'tools' as const].flatMap(listed).map(anyOf);
  const never = NEVER.flatMap(listed).flat();
  const [isExcluded, isExcludedInFull] = [anyOf(never), anyQualified(never)];
  const { tools, default_tools_approval_mode: usual } = keys;
  const each = new Map(
    Object.entries(tools && !Array.isArray(tools) ? tools : {}).map(([name, said]) => [
      fill(name, ['tools', name]),
      said,
    ]),
  );
  return (server, tool) => {
    const said = [tool, ...qualifiedNames(server, tool)].flatMap((name) => each.get(name) ?? []);
    const isOff = said.some(({ enabled }) => enabled === false) || only.some((has) => !has(tool));
    if (isOff || isExcluded(tool) || isExcludedInFull(server, tool)) return 'deny';
    const modes = [each.get(tool)?.approval_mode ?? usual, ...said.map(({ approval_mode }) => approval_mode)];
    return modes.some((mode) => mode === 'prompt' || mode === 'writes') ? 'ask' : undefined;
  };
}

/** The names that an entry excludes, each with its path. */
export function excludedBy(entry: Record<string, unknown>, fill: Fill): { name: string; path: Path }[] {
  const keys = check(keysSchema, entry);
  return NEVER.flatMap((key) =>
    (keys[key] ?? []).map((name, at) => ({ name: fill(name, [key, at]), path: [key, at] })),
  );
}

/** Where Codex is to run the server. */
const PLACES = ['environment_id', 'experimental_environment'];
export const CONFINEMENT_KEYS = ['sandboxEnabled', 'sandbox', ...PLACES];

/** Throws a `Flaw` if the entry asks to be held back in a way that cannot be done. `unread` are its keys that nothing reads. */
export function refuseUnmet(entry: Record<string, unknown>, unread: readonly string[]): void {
  const elsewhere = PLACES.find((key) => (entry[key] ?? 'local') !== 'local');
  if (elsewhere) throw new Flaw([elsewhere], 'capbroker can start a server only on this machine');
  for (const key of unread) {
    const meant = entry[key] !== null && confiningKeyFor(key);
    if (meant) throw new Flaw([key], `looks like a restriction, but is misspelt; write "${meant}"`);
  }
  const unknown = unread.find((key) => seemsToRestrict(key, entry[key]));
  if (unknown !== undefined)
    throw new Flaw(
      [unknown],
      'looks like a restriction, but is not one that capbroker can apply here; an MCP server takes "includeTools", "excludeTools" and "disabled", and anything takes "rules"',
    );
}
