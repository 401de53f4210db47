// The restrictions that an entry puts on itself.
import * as z from 'zod';
import { seemsToRestrict } from '#contract';
import { isRecord } from '#protocol';
import { check, Flaw } from './document.js';
import { anyOf, type Verdict } from './restriction.js';
import { flag } from './settings.js';

export const NO_SANDBOX = 'capbroker has no sandbox yet';

const LIST = 'must be a list of tool names, such as ["read_file"]';
/** Gemini CLI lets a name be followed by arguments in brackets. */
const list = z
  .array(z.string(LIST), LIST)
  .transform((tools) => anyOf(tools.map((tool) => tool.replace(/\(.*/s, '').trim())))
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

/** Gives the entry's verdict on each tool, or undefined if it limits none. */
export const toolLimitsSchema = keysSchema.transform((keys) => {
  if (Object.values(keys).every((value) => value === undefined || value === null)) return undefined;
  const { tools, default_tools_approval_mode: usual } = keys;
  const only = [...ONLY.map((key) => keys[key]), typeof tools === 'function' ? tools : undefined];
  const each = new Map(tools && typeof tools === 'object' ? Object.entries(tools) : []);
  return (tool: string): Verdict => {
    const { enabled, approval_mode: own } = each.get(tool) ?? {};
    if (enabled === false || NEVER.some((key) => keys[key]?.(tool)) || only.some((has) => has && !has(tool)))
      return 'deny';
    const mode = own ?? usual;
    return mode === 'prompt' || mode === 'writes' ? 'ask' : undefined;
  };
});

const confinementSchema = z.object({ sandboxEnabled: flag.nullish() });
/** Where Codex is to run the server. */
const PLACES = ['environment_id', 'experimental_environment'];
export const CONFINEMENT_KEYS = ['sandboxEnabled', 'sandbox', ...PLACES];

/** Throws a `Flaw` if the entry asks to be held back in a way that cannot be done. `unread` are its keys that nothing reads. */
export function refuseUnmet(entry: Record<string, unknown>, unread: readonly string[]): void {
  const { sandboxEnabled } = check(confinementSchema, entry);
  const { sandbox } = entry;
  const hasRules =
    seemsToRestrict('sandbox', sandbox ?? null) && !(isRecord(sandbox) && sandbox.enabled === false);
  if (sandboxEnabled ?? hasRules)
    throw new Flaw(
      [sandboxEnabled ? 'sandboxEnabled' : 'sandbox'],
      `${NO_SANDBOX}; remove this to run the server unconfined`,
    );
  const elsewhere = PLACES.find((key) => (entry[key] ?? 'local') !== 'local');
  if (elsewhere) throw new Flaw([elsewhere], 'capbroker can start a server only on this machine');
  const unknown = unread.find((key) => seemsToRestrict(key, entry[key]));
  if (unknown !== undefined)
    throw new Flaw(
      [unknown],
      'looks like a restriction, but is not one that capbroker can apply here; an MCP server takes "includeTools", "excludeTools" and "disabled", and anything takes "rules"',
    );
}
