import type { Client } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import * as z from 'zod';

const schema = z.record(z.string(), z.unknown());
const optional = <Value>(value: z.ZodType<Value>) => value.optional().catch(undefined);

/** Loose, since the SDK would refuse a whole page for one bad tool. The host judges each by itself. */
const listedSchema = z.object({
  name: z.string().catch(''),
  title: optional(z.string()),
  description: optional(z.string()),
  inputSchema: schema.default({}).catch({ type: 'not a schema' }),
  outputSchema: optional(schema),
  execution: optional(z.object({ taskSupport: optional(z.string()) })),
  annotations: optional(
    z.object({ readOnlyHint: optional(z.boolean()), idempotentHint: optional(z.boolean()) }),
  ),
});
const entrySchema = listedSchema.catch({ name: '', inputSchema: {} });
const pageSchema = z.object({
  tools: z.custom<unknown[]>(Array.isArray, 'must be a list'),
  nextCursor: optional(z.string()),
});

export type Listed = z.output<typeof listedSchema>;

/** Every page, until the cursors end or repeat, or there are more tools than the host would take. */
export async function listTools(client: Client, { limits, signal }: OwnerContext): Promise<Listed[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: Listed[] = [];
  const seen = new Set<string | undefined>();
  let cursor: string | undefined;
  while (!seen.has(cursor) && Math.max(tools.length, seen.size) <= limits.maxToolsPerProvider) {
    seen.add(cursor);
    const page = await client.request({ method: 'tools/list', params: { cursor } }, pageSchema, {
      signal,
      timeout: limits.startupMs,
    });
    // The host takes that many tools, and names as many again as refused. The rest are not worth reading.
    for (const entry of page.tools.slice(0, 2 * limits.maxToolsPerProvider))
      tools.push(entrySchema.parse(entry));
    cursor = page.nextCursor || undefined;
  }
  return tools;
}
