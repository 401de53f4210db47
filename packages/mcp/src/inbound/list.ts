import { type Client, ProtocolError } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import * as z from 'zod';
import { describeLimit } from '#protocol';
import { NO_TIMEOUT } from '../sdk.js';
import { type Listed, listedOf } from './listed.js';
import { UNCHECKED_TOOLS } from './reading/replies.js';
import { unlessAborted, withinStartup } from './startup-limit.js';

const pageSchema = z.object({
  [UNCHECKED_TOOLS]: z.custom<unknown[]>(Array.isArray),
  nextCursor: z.string().optional(),
  ttlMs: z.number(),
});

export type { Listed };

interface Listing {
  readonly tools: Listed[];
  readonly pages: number;
  /** How long the server says that the list keeps, if it gives a time. */
  readonly ttlMs: number | undefined;
}

async function readPages(client: Client, { limits, signal, log }: OwnerContext): Promise<Listing> {
  const most = limits.maxToolsPerProvider;
  const isModern = client.getProtocolEra() === 'modern';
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
    const listed = entries.map((entry) => listedOf(entry, isModern));
    if (!page || (mayBeEnd && listed[0] && listed[0].name === tools[0]?.name)) break;
    for (const tool of listed) tools.push(tool);
    if (page.ttlMs > 0) ttlMs = Math.min(ttlMs ?? page.ttlMs, page.ttlMs);
    cursor = isModern ? page.nextCursor : page.nextCursor || undefined;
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
