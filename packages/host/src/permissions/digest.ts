import { createHash } from 'node:crypto';
import { isRecord } from '#protocol';
import type { ToolInfo } from '../types.js';

const digests = new WeakMap<ToolInfo, string>();

const withSortedKeys = (_key: string, value: unknown) =>
  isRecord(value)
    ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
    : value;

/** Changes with anything a person may have read before allowing the tool. Stored grants rest on it. */
export function digestOf(tool: ToolInfo): string {
  const known = digests.get(tool);
  if (known) return known;
  const { provider, name, description, inputSchema, outputSchema, readOnly, idempotent } = tool;
  const definition = { provider, name, description, inputSchema, outputSchema, readOnly, idempotent };
  const digest = createHash('sha256').update(JSON.stringify(definition, withSortedKeys)).digest('hex');
  digests.set(tool, digest);
  return digest;
}
