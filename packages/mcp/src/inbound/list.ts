import { type Client, ProtocolError } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import * as z from 'zod';
import { describeLimit, dropBlankKeywords } from '#protocol';
import { NO_TIMEOUT } from '../sdk.js';
import { UNCHECKED_TOOLS } from './reading/replies.js';
import { unlessAborted, withinStartup } from './startup-limit.js';

const schema = z.record(z.string(), z.unknown());
const optional = <Value>(value: z.ZodType<Value>) => value.optional().catch(undefined);

/** Loose, since the SDK would refuse a whole page for one bad tool. The host judges each by itself. */
const listedSchema = z.object({
  name: z.string().catch(''),
  title: optional(z.string()),
  description: optional(z.string()),
  inputSchema: z.preprocess((given) => given ?? {}, schema).catch({ type: 'not a schema' }),
  outputSchema: optional(schema),
  execution: optional(z.object({ taskSupport: optional(z.string()) })),
  annotations: optional(
    z.object({ readOnlyHint: optional(z.boolean()), idempotentHint: optional(z.boolean()) }),
  ),
});
const entrySchema = listedSchema.catch({ name: '', inputSchema: {} });
const pageSchema = z.object({
  [UNCHECKED_TOOLS]: z.custom<unknown[]>(Array.isArray),
  nextCursor: z.string().optional(),
  ttlMs: z.number(),
});

export type Listed = z.output<typeof listedSchema>;

export interface Listing {
  readonly tools: Listed[];
  readonly pages: number;
  /** How long the server says that the list keeps, if it gives a time. */
  readonly ttlMs: number | undefined;
}

function listedOf(entry: unknown, maxDepth: number): Listed {
  const listed = entrySchema.parse(entry);
  dropBlankKeywords(listed.inputSchema, maxDepth);
  dropBlankKeywords(listed.outputSchema, maxDepth);
  return listed;
}

async function readPages(client: Client, { limits, signal, log }: OwnerContext): Promise<Listing> {
  const most = limits.maxToolsPerProvider;
  const tools: Listed[] = [];
  const seen = new Set<string | undefined>();
  let cursor: string | undefined;
  let ttlMs: number | undefined;
  while (!seen.has(cursor) && Math.max(tools.length, seen.size) <= most) {
    seen.add(cursor);
    const request = { method: 'tools/list', params: { cursor } };
    // In the 2026 revision "" is a cursor. A server that meant the end by it refuses it, or starts again.
    const mayBeEnd = cursor === '';
    const page = await client.request(request, pageSchema, { signal, timeout: NO_TIMEOUT }).catch((error) => {
      if (!(mayBeEnd && error instanceof ProtocolError)) throw error;
    });
    // The host takes that many tools, and names as many again as refused. The rest are not worth reading.
    const entries = page?.[UNCHECKED_TOOLS].slice(0, 2 * most - tools.length) ?? [];
    const listed = entries.map((entry) => listedOf(entry, limits.maxDepth));
    if (!page || (mayBeEnd && listed[0] && listed[0].name === tools[0]?.name)) break;
    for (const tool of listed) tools.push(tool);
    if (page.ttlMs > 0) ttlMs = Math.min(ttlMs ?? page.ttlMs, page.ttlMs);
    cursor = client.getProtocolEra() === 'modern' ? page.nextCursor : page.nextCursor || undefined;
  }
  if (tools.length > most || !seen.has(cursor))
    log('warn', `its list is over ${describeLimit(limits, 'maxToolsPerProvider')}, so the rest is left out`);
  return { tools, pages: seen.size, ttlMs };
}

/** Every page, until the cursors end or repeat, or there are more tools than the host would take. */
export async function listTools(client: Client, context: OwnerContext): Promise<Listing> {
  if (!client.getServerCapabilities()?.tools) return { tools: [], pages: 0, ttlMs: undefined };
  return withinStartup(context, 'the listing', (signal) =>
    unlessAborted(signal, readPages(client, { ...context, signal })),
  );
}
