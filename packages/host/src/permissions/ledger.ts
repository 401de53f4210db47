import { type AuditEntry, type AuditQuery, type Grant, matchesAudit, Queue, weigh } from '#protocol';

/** Where a host keeps its grants and its audit trail. Writes may be queued, but must keep their order. */
export interface Ledger {
  grants(): Grant[];
  saveGrant(grant: Grant): void;
  deleteGrant(id: string): void;
  record(entry: Omit<AuditEntry, 'id'>): void;
  /** Newest first. It is given only `sessionId`, `before` and `limit`. */
  audit(query: AuditQuery & { readonly limit: number }): AuditEntry[];
  /** Adds fields to the entry of this call, if it has one. Without it, entries have no `outcome`. */
  amend?(invocationId: string, fields: Pick<AuditEntry, 'outcome' | 'reconciled'>): void;
  /** Answers in place of `audit`, and applies every filter. Without it, the host sifts what `audit` gives. */
  search?(query: AuditQuery & { readonly limit: number }): AuditEntry[];
}

const PAGE = 1_000;

/** The right answer to any query, from any ledger. */
export function search(ledger: Ledger, { limit = 100, ...query }: AuditQuery): AuditEntry[] {
  if (ledger.search) return ledger.search({ ...query, limit });
  let { sessionId, before, ...others } = query;
  if (Object.keys(others).length === 0) return ledger.audit({ ...query, limit });
  const found: AuditEntry[] = [];
  const { after } = query;
  while (after === undefined ? found.length < limit : (before ?? Infinity) > after + 1) {
    const page = ledger.audit({ sessionId, before, limit: PAGE });
    const last = page.at(-1);
    // A ledger that ignores `before`, or gives no ids, must not keep the host here.
    if (!last || !(last.id < (before ?? Infinity))) break;
    for (const entry of page) if (matchesAudit(entry, query)) found.push(entry);
    before = last.id;
  }
  return (after === undefined ? found : found.reverse()).slice(0, limit);
}

const MOST_ENTRIES = 10_000;
const MOST_BYTES = 32 * 1024 * 1024;
/** Arguments up to this weight stay as long as their entry. */
const SMALL = 1_024;

interface Slot {
  entry: AuditEntry;
  readonly bytes: number;
}

/** The ledger of a host that was given none. Grants need no copy here, since the host holds them. */
export function memoryLedger(): Ledger {
  const slots = new Queue<Slot>();
  /** Those that still have large arguments. */
  const large = new Queue<Slot>();
  const byCall = new Map<string, Slot>();
  let count = 0;
  let total = 0;
  const dropArgs = (slot: Slot) => {
    const { args: _, ...rest } = slot.entry;
    slot.entry = Object.freeze({ ...rest, argsDropped: true });
    total -= slot.bytes;
  };
  return {
    grants: () => [],
    saveGrant() {},
    deleteGrant() {},
    record(entry) {
      const slot = { entry: Object.freeze({ id: ++count, ...entry }), bytes: weigh(entry.args, MOST_BYTES) };
      slots.push(slot);
      byCall.set(entry.invocationId, slot);
      if (slot.bytes > SMALL) {
        total += slot.bytes;
        if (slot.bytes > MOST_BYTES) dropArgs(slot);
        else large.push(slot);
      }
      const gone = slots.length > MOST_ENTRIES ? slots.shift() : undefined;
      if (gone) byCall.delete(gone.entry.invocationId);
      for (
        let oldest = large.at(0);
        oldest && (oldest === gone || total > MOST_BYTES);
        oldest = large.at(0)
      ) {
        dropArgs(oldest);
        large.shift();
      }
    },
    amend(invocationId, fields) {
      const slot = byCall.get(invocationId);
      if (slot) slot.entry = Object.freeze(Object.assign({}, slot.entry, fields));
    },
    audit({ sessionId, before = Infinity, limit }) {
      const found: AuditEntry[] = [];
      for (let at = slots.length - 1; at >= 0 && found.length < limit; at--) {
        const entry = slots.at(at)?.entry;
        if (entry && entry.id < before && (sessionId ?? entry.sessionId) === entry.sessionId)
          found.push(entry);
      }
      return found;
    },
  };
}
