import { createHash } from 'node:crypto';
import { isRecord } from '#protocol';
import type { ToolInfo } from '../types.js';

const digests = new WeakMap<ToolInfo, string>();

const withSortedKeys = (_key: string, value: unknown) =>
  isRecord(value)
    ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
    : value;

/** The same for equal JSON values, whatever the order of their keys. */
export const digestOfJson = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value, withSortedKeys)).digest('hex');

/** Changes with anything a person may have read before allowing the tool. Stored grants rest on it. */
export function digestOf(tool: ToolInfo): string {
  const known = digests.get(tool);
  if (known) return known;
  const { provider, name, description, inputSchema, outputSchema, readOnly, idempotent } = tool;
  const definition = { provider, name, description, inputSchema, outputSchema, readOnly, idempotent };
  const digest = digestOfJson(definition);
  digests.set(tool, digest);
  return digest;
}
