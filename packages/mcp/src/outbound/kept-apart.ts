// What is unique within one server may not be in a list of several. Pure.
import type { Tool } from '@modelcontextprotocol/server';
import { isRecord } from '#protocol';
import { compiles } from './client-schemas.js';
import { aliasOf, clashesIn } from './offerings/aliases.js';

interface Entry {
  readonly provider: string;
  readonly tool: Tool;
}

/** Where a tool's `_meta` names the page of its app, besides `ui.resourceUri`. */
const PAGE_KEYS = ['ui/resourceUri', 'openai/outputTemplate'];

const pagesOf = ({ _meta = {} }: Tool) => [
  isRecord(_meta.ui) && _meta.ui.resourceUri,
  ...PAGE_KEYS.map((key) => _meta[key]),
];

/** Tells whether more than one provider has a key. */
function sharedIn(entries: readonly Entry[], keysOf: (tool: Tool) => unknown[]) {
  const owned = entries.flatMap(({ provider, tool }) =>
    keysOf(tool).flatMap((key) =>
      typeof key === 'string' ? [[JSON.stringify([provider, key]), key] as const] : [],
    ),
  );
  const shared = clashesIn([...new Map(owned).values()]);
  return (key: unknown): key is string => typeof key === 'string' && shared.has(key);
}

function withOwnPages({ provider: name, tool }: Entry, isShared: (key: unknown) => key is string): Tool {
  if (!pagesOf(tool).some(isShared)) return tool;
  const _meta = { ...tool._meta };
  if (isRecord(_meta.ui) && isShared(_meta.ui.resourceUri))
    _meta.ui = { ..._meta.ui, resourceUri: aliasOf({ name }, _meta.ui.resourceUri) };
  for (const key of PAGE_KEYS) {
    const page = _meta[key];
    if (isShared(page)) _meta[key] = aliasOf({ name }, page);
  }
  return { ...tool, _meta };
}

/** SDK 1 checks every result against the first schema that had the `$id`. */
function withoutId({ outputSchema, ...tool }: Tool): Tool {
  const { $id, ...schema } = { ...outputSchema };
  return compiles(schema) ? { ...tool, outputSchema: schema } : tool;
}

export function keptApart(entries: readonly Entry[]): Tool[] {
  const isSharedPage = sharedIn(entries, pagesOf);
  const isSharedId = sharedIn(entries, ({ outputSchema }) => [outputSchema?.$id]);
  return entries
    .map((entry) => withOwnPages(entry, isSharedPage))
    .map((tool) => (isSharedId(tool.outputSchema?.$id) ? withoutId(tool) : tool));
}
