// An entry's sandbox, in capbroker's words or VS Code's.
import { sep } from 'node:path';
import type { Sandbox } from 'capbroker/transport';
import type { Node } from 'jsonc-parser';
import * as z from 'zod';
import { isRecord } from '#protocol';
import { type ConfigDocument, check, Flaw, nodesAt, refuseRepeats } from './document.js';
import { flag, text } from './settings.js';
import { expand, pathOf, type Syntax, type Variables } from './variables.js';

const PATHS = 'must be a list of paths, such as ["./out"]';
const path = z.string(PATHS).regex(/^[^\0]+$/, PATHS);
const paths = z.array(path, PATHS).default([]);
/** A shell's `$NAME` or `%NAME%`. A file such as `routes/$id.tsx` is not one. */
const UNFILLED = /^\$[a-z_]|\$[A-Z_]{2}|%[A-Za-z_][\w()]{2,}%/;
/** Taken as a name, a pattern or a variable would hold nothing back. */
const deniedPath = path
  .regex(/^[^*?[]*$/, 'is a pattern; name each file or folder')
  .refine((each) => !UNFILLED.test(each), `has a variable that is not filled in; write it as \${NAME}`);
const denied = z.array(deniedPath, PATHS).default([]);
const domains = z.array(text, 'must be a list of domains').default([]);

const rulesSchema = z.strictObject(
  {
    enabled: flag.optional(),
    write: paths,
    read: denied,
    hide: denied,
    network: z
      .union(
        [flag, z.strictObject({ allowedDomains: domains, deniedDomains: domains })],
        'must be true or false',
      )
      .optional(),
    filesystem: z.strictObject({ allowWrite: paths, denyRead: denied, denyWrite: denied }).prefault({}),
  },
  'must be true, or an object with any of "write", "read", "hide" and "network"',
);
type Rules = z.output<typeof rulesSchema>;

const switchSchema = z.object({ sandboxEnabled: flag.nullish() });

/** The key by which an entry asks for a sandbox, if it does. */
export function sandboxKeyOf(entry: Record<string, unknown>): string | undefined {
  const { sandboxEnabled } = check(switchSchema, entry);
  if (typeof sandboxEnabled === 'boolean') return sandboxEnabled ? 'sandboxEnabled' : undefined;
  const { sandbox } = entry;
  const said = isRecord(sandbox) ? sandbox.enabled : (sandbox ?? false);
  return flag.safeParse(said).data === false ? undefined : 'sandbox';
}

/** A file's own rules, for its entries that have `sandboxEnabled`. They are read only when one has. */
export interface SharedRules {
  readonly document: ConfigDocument;
  readonly found: readonly { readonly label: string; readonly node: Node }[];
}

export const sharedRulesOf = (document: ConfigDocument, labels: readonly string[] = []): SharedRules => ({
  document,
  found: labels.flatMap((label) => nodesAt(document.root, label).map((node) => ({ label, node }))),
});

function readShared({ document, found }: SharedRules, fill: (value: unknown) => unknown): Rules[] {
  return found.map(({ label, node }) => {
    try {
      refuseRepeats(node);
      return check(rulesSchema, fill(document.read(node) ?? {}));
    } catch (error) {
      throw new Flaw(['sandboxEnabled'], `is subject to ${document.describe(node, label, error)}`);
    }
  });
}

/** In VS Code a denial holds for all below it, where in a `Sandbox` the longer path decides. */
function merged(all: readonly Rules[], variables: Variables): Sandbox {
  const gather = (pick: (rules: Rules) => string[]) =>
    all.flatMap(pick).map((each) => pathOf(each, variables));
  const outside = (folders: string[]) => (each: string) =>
    !folders.some((folder) => `${each}${sep}`.startsWith(folder.endsWith(sep) ? folder : folder + sep));
  const unread = gather(({ filesystem }) => filesystem.denyRead);
  const unwritten = gather(({ filesystem }) => filesystem.denyWrite);
  const said = all.flatMap(({ network }) => network ?? []);
  return {
    write: gather(({ write, filesystem }) => [...write, ...filesystem.allowWrite]).filter(
      outside([...unread, ...unwritten]),
    ),
    read: [...gather(({ read }) => read), ...unwritten].filter(outside(unread)),
    hide: [...gather(({ hide }) => hide), ...unread],
    network: said.length > 0 && said.every((network) => network === true),
  };
}

/** The sandbox that an entry asks for, and where it is stricter than was asked. Throws a `Flaw`. */
export function sandboxOf(
  entry: Record<string, unknown>,
  shared: SharedRules,
  variables: Variables,
  syntax: Syntax | undefined,
): { sandbox?: Sandbox; caveat?: string } {
  const key = sandboxKeyOf(entry);
  if (!key) return {};
  const fill = (value: unknown) => expand(value, variables, syntax);
  const written = flag.nullish().safeParse(entry.sandbox).success ? {} : entry.sandbox;
  const own = check(z.object({ sandbox: rulesSchema }), fill({ sandbox: written })).sandbox;
  const all = [own, ...(key === 'sandboxEnabled' ? readShared(shared, fill) : [])];
  const namesDomains = all.some(
    ({ network }) => typeof network === 'object' && network.allowedDomains.length > 0,
  );
  return {
    sandbox: merged(all, variables),
    caveat: namesDomains
      ? 'its sandbox has no network, since capbroker cannot allow only the "allowedDomains".'
      : undefined,
  };
}
