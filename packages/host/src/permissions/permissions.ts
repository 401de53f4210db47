import { type AuditEntry, type Grant, messageOf, randomId } from '#protocol';
import type { Runtime } from '../runtime.js';
import type { Call } from '../types.js';
import { digestOf } from './digest.js';
import { type AuditQuery, type Ledger, memoryLedger } from './ledger.js';
import { askPermission, type Prompt, type Verdict } from './prompt.js';

export type Decision = Pick<AuditEntry, 'decision' | 'by' | 'approver' | 'surface' | 'scope' | 'reason'>;

const grantKey = (digest: string, sessionId: string | undefined) => `${digest}${sessionId ?? ''}`;

/** The grants of one host, and the record of every decision to run a tool or not. */
export class Permissions {
  readonly #runtime: Runtime;
  readonly #memory = memoryLedger();
  readonly #grants = new Map<string, Grant>();
  #ledger = this.#memory;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get hasLedger(): boolean {
    return this.#ledger !== this.#memory;
  }

  attach(ledger: Ledger): () => void {
    if (this.hasLedger) throw new Error('This host already has a ledger. Close its session server first.');
    const stored = ledger.grants();
    for (const grant of this.#grants.values()) ledger.saveGrant(grant);
    for (const grant of stored)
      this.#grants.set(grantKey(grant.digest, grant.sessionId), Object.freeze(grant));
    this.#ledger = ledger;
    return () => {
      if (this.#ledger !== ledger) return;
      this.#ledger = this.#memory;
      // They are that ledger's. Kept here, one revoked meanwhile would come back when it is attached again.
      this.#grants.clear();
    };
  }

  grants(): Grant[] {
    return [...this.#grants.values()];
  }

  revoke(id: string): boolean {
    const grant = this.grants().find((one) => one.id === id);
    if (!grant) return false;
    this.#grants.delete(grantKey(grant.digest, grant.sessionId));
    this.#write(() => this.#ledger.deleteGrant(id));
    return true;
  }

  audit({ limit = 100, ...query }: AuditQuery): AuditEntry[] {
    return this.#ledger.audit({ ...query, limit });
  }

  record({ invocationId, sessionId, provider, tool, definition }: Call, decision: Decision): void {
    const at = this.#runtime.clock.now();
    const digest = digestOf(definition);
    this.#write(() =>
      this.#ledger.record({ at, invocationId, sessionId, provider, tool, digest, ...decision }),
    );
  }

  /** Resolves on a grant or a person's yes, and rejects on anything else. */
  async obtain(prompt: Prompt): Promise<void> {
    const { call } = prompt;
    const digest = digestOf(call.definition);
    const grant = this.#grants.get(grantKey(digest, call.sessionId)) ?? this.#grants.get(digest);
    if (!grant) return askPermission(prompt, this.#runtime, (verdict) => this.#onVerdict(call, verdict));
    const { approver, surface, scope } = grant;
    this.record(call, { decision: 'allow', by: 'grant', approver, surface, scope });
  }

  #onVerdict(call: Call, { decision, by, approver, surface, scope, reason }: Verdict): void {
    const lasts = scope === 'always' || (scope === 'session' && Boolean(call.sessionId));
    const granted = decision === 'allow' ? (lasts ? scope : 'once') : undefined;
    this.record(call, { decision, by, approver, surface, scope: granted, reason });
    if (granted !== 'always' && granted !== 'session') return;
    const { provider, tool, definition } = call;
    const sessionId = granted === 'session' ? call.sessionId : undefined;
    const digest = digestOf(definition);
    if (this.#grants.has(grantKey(digest, sessionId))) return;
    const at = this.#runtime.clock.now();
    const grant = {
      id: randomId(8),
      at,
      provider,
      tool,
      digest,
      scope: granted,
      sessionId,
      approver,
      surface,
    };
    this.#grants.set(grantKey(digest, sessionId), Object.freeze(grant));
    this.#write(() => this.#ledger.saveGrant(grant));
  }

  #write(change: () => void): void {
    try {
      change();
    } catch (error) {
      this.#runtime.log('error', `the ledger threw: ${messageOf(error)}`);
    }
  }
}
