import { type AuditEntry, type Grant, Queue } from '#protocol';

/** Which entries of the audit trail are wanted. */
export interface AuditQuery {
  readonly sessionId?: string;
  /** Entries whose caller or approver has this id. */
  readonly person?: string;
  /** Only entries with a smaller `id`. */
  readonly before?: number;
  /** Default: 100. */
  readonly limit?: number;
}

/** Where a host keeps its grants and its audit trail. Writes may be queued, but must keep their order. */
export interface Ledger {
  grants(): Grant[];
  saveGrant(grant: Grant): void;
  deleteGrant(id: string): void;
  record(entry: Omit<AuditEntry, 'id'>): void;
  /** Newest first. */
  audit(query: AuditQuery & { readonly limit: number }): AuditEntry[];
}

const KEPT_IN_MEMORY = 10_000;

/** The ledger of a host that was given none. Grants need no copy here, since the host holds them. */
export function memoryLedger(): Ledger {
  const entries = new Queue<AuditEntry>();
  let count = 0;
  return {
    grants: () => [],
    saveGrant() {},
    deleteGrant() {},
    record(entry) {
      entries.push(Object.freeze({ id: ++count, ...entry }));
      if (entries.length > KEPT_IN_MEMORY) entries.shift();
    },
    audit({ sessionId, person, before = Infinity, limit }) {
      const found: AuditEntry[] = [];
      for (let at = entries.length - 1; at >= 0 && found.length < limit; at--) {
        const entry = entries.at(at);
        if (person !== undefined && entry?.caller !== person && entry?.approver !== person) continue;
        if (entry && entry.id < before && (sessionId ?? entry.sessionId) === entry.sessionId)
          found.push(entry);
      }
      return found;
    },
  };
}
