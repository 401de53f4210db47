// The entries that match a query, oldest first, without ever holding more than a page of them.
import type { ServerClient } from 'capbroker/client';
import { type AuditEntry, type AuditQuery, matchesAudit } from '#protocol';
import type { StoredTrail } from '#session';

const PAGE = 200;

/** The id after which the newest `limit` matches begin. */
async function startOfNewest(server: ServerClient, filters: AuditQuery, limit: number): Promise<number> {
  let { before } = filters;
  for (let left = limit; left > 0; left -= PAGE) {
    const last = (await server.audit({ ...filters, before, limit: Math.min(left, PAGE), brief: true })).at(
      -1,
    );
    if (!last) return 0;
    before = last.id;
  }
  return (before ?? 1) - 1;
}

export async function* fromServer(
  server: ServerClient,
  { limit, ...given }: AuditQuery,
): AsyncGenerator<AuditEntry> {
  // What is recorded from here on is left out, or the export of a busy server would never end.
  const [newest] = await server.audit({ before: given.before, limit: 1, brief: true });
  if (!newest) return;
  const filters = { ...given, before: newest.id + 1 };
  let after = given.after ?? (limit === undefined ? 0 : await startOfNewest(server, filters, limit));
  for (let left = limit ?? Infinity; left > 0; left -= PAGE) {
    const page = await server.audit({ ...filters, after, limit: Math.min(left, PAGE) });
    if (page.some((entry, at) => entry.id <= (page[at - 1]?.id ?? after)))
      throw new Error('This server is too old to export its audit trail. Stop it, and use --store.');
    yield* page;
    const last = page.at(-1);
    if (!last || page.length < PAGE) return;
    after = last.id;
  }
}

export function* fromStore(
  trail: StoredTrail,
  { limit = Infinity, ...filters }: AuditQuery,
): Generator<AuditEntry> {
  let skipped = 0;
  if (limit !== Infinity && filters.after === undefined) {
    let count = 0;
    for (const entry of trail.entries()) if (matchesAudit(entry, filters)) count++;
    skipped = Math.max(0, count - limit);
  }
  let place = 0;
  for (const entry of trail.entries()) {
    if (place >= skipped + limit) return;
    if (matchesAudit(entry, filters) && place++ >= skipped) yield entry;
  }
}
