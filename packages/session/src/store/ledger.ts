import type { Ledger } from 'capbroker/host';
import * as z from 'zod';
import { grantSchema } from '#contract';
import { type CallChange, entryOf, type Journal, type RecordedCall } from '#host';
import type { AuditEntry, AuditQuery, Clock, Grant } from '#protocol';
import { type NewEntry, STOPPED_FIRST } from './audit-rows.js';
import type { AuditTable } from './audit-table.js';
import { type Database, encode, json } from './database.js';
import type { Lane } from './lane.js';
import { loaded } from './values/deferred.js';
import type { Writer } from './writer.js';

const grantRow = z.object({ record: json(grantSchema) }).transform(({ record }) => record);

interface Tables {
  readonly db: Database;
  readonly writer: Writer;
  readonly audit: AuditTable;
  newLane(): Lane;
}

/**
 * A host's grants and audit trail, in the store. Writes keep their order, so a decision is on disk before the
 * admission that follows from it. A session's journal writes the arguments and the outcome of its own calls, in the
 * commits that it makes anyway. Any other call has them written here.
 */
export class StoredLedger implements Ledger, Journal {
  /** Called after each commit that has changed the grants. */
  onGrantsChange = () => {};
  /** The `callId` of each running call that a session keeps. */
  readonly #callIds = new Map<string, string>();
  /** Those of them that are from an earlier life of the host, and so may have an entry already. */
  readonly #restored = new Set<string>();
  /** The other calls, each until its outcome is written. */
  readonly #outside = new Map<string, Lane>();

  constructor(
    private readonly store: Tables,
    private readonly clock: Clock,
  ) {}

  grants(): Grant[] {
    return this.store.db.all(grantRow, 'SELECT record FROM grants ORDER BY rowid');
  }

  saveGrant(grant: Grant): void {
    this.#changeGrants('INSERT OR REPLACE INTO grants VALUES (?, ?)', grant.id, encode(grant));
  }

  deleteGrant(id: string): void {
    this.#changeGrants('DELETE FROM grants WHERE id = ?', id);
  }

  audit(query: AuditQuery & { readonly limit: number }): AuditEntry[] {
    return this.search(query);
  }

  search(query: AuditQuery & { readonly limit: number }): AuditEntry[] {
    const entries = this.store.audit.search(query);
    return entries.map((entry) => ('args' in entry ? { ...entry, args: loaded(entry.args) } : entry));
  }

  record(entry: NewEntry): void {
    const named = this.#named(entry);
    const { writer, audit } = this.store;
    const isRestored = this.#restored.has(entry.invocationId);
    void writer.record(() => (isRestored ? audit.recordAgain(named) : audit.record(named)));
    if (entry.revoked === undefined) this.#keepArgs(entry);
  }

  amend(invocationId: string, { outcome, reconciled }: Pick<AuditEntry, 'outcome' | 'reconciled'>): void {
    const { writer, audit } = this.store;
    if (reconciled) void writer.record(() => audit.amend(invocationId, { reconciled }));
    else
      void this.#outside
        .get(invocationId)
        ?.record(() => audit.settle(invocationId, outcome))
        .then(() => this.#outside.delete(invocationId));
  }

  /** Hears of every call of the host. */
  write(call: RecordedCall, change: CallChange): Promise<unknown> | undefined {
    const { writer, audit } = this.store;
    const { invocationId } = call;
    if (change.type === 'ended' || change.type === 'parked') {
      this.#callIds.delete(invocationId);
      this.#restored.delete(invocationId);
    } else if (change.type === 'permission_asked' && !this.#restored.has(invocationId)) {
      const entry = this.#ifCutOff(call);
      void writer.record(() => audit.expect(entry));
      this.#keepArgs(entry);
    }
    // Until its yes is on disk, a crash would be told as a request that nobody answered.
    else if (change.type === 'admitted' && call.decision?.ending && !this.#callIds.has(invocationId))
      return writer.request(() => {});
    return undefined;
  }

  /** For a call that a session goes on with after a restart. */
  restore(invocationId: string, callId: string): void {
    this.#callIds.set(invocationId, callId);
    this.#restored.add(invocationId);
  }

  /** For a call that a session has begun to keep. Returns what to do within the write that stores the call. */
  share(call: RecordedCall, callId: string): ((args: unknown, position: number) => void) | undefined {
    const { audit } = this.store;
    const { invocationId, target } = call;
    if (!target || target.service) return undefined;
    this.#callIds.set(invocationId, callId);
    // A session that takes up a call midway may find it past being judged.
    const entry = call.decision || call.admitted ? undefined : this.#ifCutOff(call);
    const isLate = call.decision !== undefined;
    return (args, position) => {
      if (isLate) audit.amend(invocationId, { callId });
      if (entry) audit.open(entry, args, position);
      else audit.attach(invocationId, args, position);
    };
  }

  /**
   * Call once it is detached. A call outside the sessions may go on, so whether it runs is not known here. One that
   * still waits is not cut off at all: its entry goes to the trail that the host has when it is decided.
   */
  async close(): Promise<void> {
    const { audit } = this.store;
    const closing = [...this.#outside].map(([invocationId, lane]) => {
      const stop = { at: this.clock.now(), isInDoubt: true };
      void lane.record(() => {
        audit.stopExpecting(invocationId);
        audit.cutOff(invocationId, stop);
      });
      return lane.drained();
    });
    await Promise.all(closing);
  }

  #ifCutOff(call: RecordedCall): NewEntry {
    return this.#named(entryOf(call, STOPPED_FIRST, this.clock.now()));
  }

  #named(entry: NewEntry): NewEntry {
    return { ...entry, callId: this.#callIds.get(entry.invocationId) ?? entry.callId };
  }

  #keepArgs({ invocationId, args = null }: NewEntry): void {
    if (this.#callIds.has(invocationId) || this.#outside.has(invocationId)) return;
    const lane = this.store.newLane();
    this.#outside.set(invocationId, lane);
    const attach = (kept: unknown) => this.store.audit.attach(invocationId, kept, null);
    void lane.recordWith(['args', args], attach, () => {});
  }

  #changeGrants(sql: string, ...values: string[]): void {
    void this.store.writer.record(() => this.store.db.run(sql, ...values)).then(this.onGrantsChange);
  }
}
