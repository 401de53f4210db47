import type { Ledger } from 'capbroker/host';
import type { AuditEntry, Grant } from '#protocol';
import type { AppCall } from './call.js';
import { same, show } from './same.js';
import type { World } from './world.js';

/** A grant as it should be. It covers one edition of one tool. */
type Due = Pick<Grant, 'provider' | 'tool' | 'scope' | 'sessionId' | 'approver' | 'surface'>;

const keyOf = ({ provider, step, edition }: AppCall, sessionId: string | undefined) =>
  JSON.stringify([provider, step.tool, edition, sessionId]);
const termsOf = ({ provider, tool, scope, sessionId, approver, surface }: Due) =>
  JSON.stringify([provider, tool, scope, sessionId, approver, surface]);

/** The grants and the audit trail as they should be, and a ledger that can be attached to keep them. */
export class Books {
  readonly #world: World;
  #grants = new Map<string, Due>();
  /** What the ledger should have while it is detached. */
  #shelved = new Map<string, Due>();
  readonly #saved = new Map<string, Grant>();
  readonly #recorded: AuditEntry[] = [];
  #inMemory: AuditEntry[] = [];
  #detach: (() => void) | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  covering(call: AppCall): Due | undefined {
    return this.#grants.get(keyOf(call, call.step.session)) ?? this.#grants.get(keyOf(call, undefined));
  }

  give(call: AppCall, { scope, approver, surface }: Partial<AuditEntry>): void {
    if (scope !== 'session' && scope !== 'always') return;
    const sessionId = scope === 'session' ? call.step.session : undefined;
    const grant = { provider: `${call.provider}`, tool: call.step.tool, scope, sessionId, approver, surface };
    if (!this.#grants.has(keyOf(call, sessionId))) this.#grants.set(keyOf(call, sessionId), grant);
  }

  revoke(): boolean {
    const { host } = this.#world;
    const [grant] = host.grants();
    if (!grant) return false;
    for (const [key, due] of this.#grants) if (termsOf(due) === termsOf(grant)) this.#grants.delete(key);
    this.#world.expect(
      'permissions',
      'revoking twice',
      [host.revokeGrant(grant.id), host.revokeGrant(grant.id)],
      [true, false],
    );
    return true;
  }

  swapLedger(): void {
    if (this.#detach) {
      this.#detach();
      [this.#detach, this.#shelved, this.#grants] = [undefined, this.#grants, new Map()];
      return;
    }
    const write = (change: () => unknown) => {
      change();
      return this.#world.spring('ledger', undefined, true);
    };
    const ledger: Ledger = {
      grants: () => [...this.#saved.values()],
      saveGrant: (grant) => write(() => this.#saved.set(grant.id, grant)),
      deleteGrant: (id) => write(() => this.#saved.delete(id)),
      record: (entry) => write(() => this.#recorded.unshift({ id: this.#recorded.length + 1, ...entry })),
      audit: ({ limit }) => this.#recorded.slice(0, limit),
    };
    this.#grants = new Map([...this.#grants, ...this.#shelved]);
    this.#detach = this.#world.host.attachLedger(ledger);
  }

  check(): void {
    const world = this.#world;
    const { host } = world;
    const due = [...this.#grants.values()].map(termsOf).sort();
    world.expect('permissions', 'the grants', host.grants().map(termsOf).sort(), due);
    if (this.#detach) {
      world.expect('permissions', "the ledger's grants", [...this.#saved.values()].map(termsOf).sort(), due);
      world.expect('permissions', 'the audit trail', host.audit({ limit: 2 }), this.#recorded.slice(0, 2));
      return;
    }
    const all = host.audit({ limit: Infinity });
    if (all.length === this.#inMemory.length) return;
    this.#inMemory = all;
    const query = { sessionId: all[0]?.sessionId, before: all.length, limit: 2 };
    const wanted = all.slice(1).filter(({ sessionId }) => (query.sessionId ?? sessionId) === sessionId);
    world.expect(
      'permissions',
      'the ids of the audit trail',
      all.map(({ id }) => id),
      all.map((_, at) => all.length - at),
    );
    world.expect('permissions', `the audit trail for ${show(query)}`, host.audit(query), wanted.slice(0, 2));
  }

  /** A call that has ended has at most one entry, and has one if it was judged and then ran or was denied. */
  checkEntry(call: AppCall): void {
    const { invocationId, provider, step, outcome, verdict, rulings } = call;
    const entries = [...this.#recorded, ...this.#inMemory].filter(
      (entry) => entry.invocationId === invocationId,
    );
    const isDenied = outcome && 'error' in outcome && outcome.error.code === 'denied';
    const [entry] = entries;
    if (entries.length > 1) call.flag('permissions', 'it is in the audit trail twice');
    if (!entry) {
      if (verdict?.by && (isDenied || call.run)) call.flag('permissions', 'it is not in the audit trail');
      return;
    }
    const subject = { provider: entry.provider, tool: entry.tool, sessionId: entry.sessionId };
    call.expect('permissions', 'its audit entry', subject, {
      provider,
      tool: step.tool,
      sessionId: step.session,
    });
    const { decision, by, scope, approver, surface } = entry;
    const isDue = (due: Partial<AuditEntry>) =>
      same({ decision, by, scope, approver, surface, reason: due.reason && entry.reason }, due);
    const endedFirst = {
      decision: 'deny',
      by: 'nobody',
      scope: undefined,
      approver: undefined,
      surface: undefined,
      reason: 'the call ended before it was decided',
    } as const;
    if (
      ![...rulings, ...(isDenied ? [] : [endedFirst])].some(isDue) ||
      (decision === 'allow' ? isDenied : call.run)
    )
      call.flag('permissions', `its audit entry is ${show(entry)}, where one of ${show(rulings)} was due`);
  }
}
