// A config's `clients`: which tools each MCP client sees.
import * as z from 'zod';
import { offerNearest, type ToolName } from '#host';
import type { Viewer } from '#mcp';
import { SERVER_TOKEN } from '#protocol';
import { anyOf, anyQualified } from './names.js';
import { names, text } from './settings.js';
import type { ClientView, User } from './types.js';

const name = text.min(1, 'must not be empty');

/** A misspelt user would be held back from nothing, so one that is not known is refused. */
export function clientsSchema(users: readonly User[]): z.ZodType<ClientView[]> {
  const ids = [...users, SERVER_TOKEN].map(({ id }) => id);
  const user = name.superRefine((id, context) => {
    if (!ids.includes(id)) context.addIssue(`"${id}" is not in "users"${offerNearest(id, ids)}`);
  });
  return z.array(
    z
      .strictObject({
        user: user.optional(),
        name: name.optional(),
        includeTools: names.optional(),
        excludeTools: names.optional(),
      })
      .refine((view) => view.includeTools ?? view.excludeTools, 'needs "includeTools" or "excludeTools"'),
    'must be a list, such as [{ "name": "cursor*", "includeTools": ["files/*"] }]',
  );
}

/** Any provider could call a tool `files/read`, so a qualified name lets in only the tool of `files`. */
function naming(patterns: readonly string[], { allows }: { readonly allows: boolean }) {
  const isBare = anyOf(allows ? patterns.filter((pattern) => !/\/|__/.test(pattern)) : patterns);
  const isQualified = anyQualified(patterns);
  return ({ provider, name }: ToolName) => isBare(name) || isQualified(provider, name);
}

/** Every item that is about a client holds, so no name that a client gives itself can undo what is said of its user. */
export function seeing(views: readonly ClientView[] = []): (tool: ToolName, viewer: Viewer) => boolean {
  const judges = views.map(({ user, name = '*', includeTools = ['*'], excludeTools = [] }) => {
    const isNamed = anyOf([name.toLowerCase()]);
    const isIncluded = naming(includeTools, { allows: true });
    const isExcluded = naming(excludeTools, { allows: false });
    return (tool: ToolName, { caller = SERVER_TOKEN, clientName }: Viewer) => {
      const applies = (user ?? caller.id) === caller.id && isNamed(clientName.toLowerCase());
      return !applies || (isIncluded(tool) && !isExcluded(tool));
    };
  });
  return (tool, viewer) => judges.every((sees) => sees(tool, viewer));
}
