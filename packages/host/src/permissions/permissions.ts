import { type AuditEntry, contain, type Grant, messageOf, randomId } from '#protocol';
import type { RecordedCall } from '../record/recorded-call.js';
import type { CallReader } from '../record/stream.js';
import type { Runtime } from '../runtime.js';
import type { Decision } from './decision.js';
import { digestOf } from './digest.js';
import { Grants } from './grants.js';
import { type AuditQuery, type Ledger, memoryLedger } from './ledger.js';

/** The grants and the audit trail of one host. Both follow from the decisions in its stream of calls. */
export class Permissions {
  readonly #runtime: Runtime;
  readonly #memory = memoryLedger();
  #grants = new Grants();
  #ledger = this.#memory;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get hasLedger(): boolean {
    return this.#ledger !== this.#memory;
  }

  readonly read: CallReader = (call, change) => {
    if (change.type === 'decided') this.#onDecided(call.subject, change.decision);
  };

  attach(ledger: Ledger): () => void {
    if (this.hasLedger) throw new Error('This host already has a ledger. Close its session server first.');
    const stored = ledger.grants();
    if (typeof stored?.[Symbol.iterator] !== 'function') {
      contain(() => stored);
      throw new TypeError(
        "A ledger's grants() must return a list, not a promise. Load them before attaching it.",
      );
    }
    const given = this.#grants.all();
    for (const grant of stored) this.#grants.add(grant);
    this.#ledger = ledger;
    for (const grant of given)
      if (this.#grants.find(grant.digest, grant.sessionId) === grant)
        this.#write(() => ledger.saveGrant(grant));
    return () => {
      if (this.#ledger !== ledger) return;
      this.#ledger = this.#memory;
      // They are that ledger's. Kept here, one revoked meanwhile would come back when it is attached again.
      this.#grants = new Grants();
    };
  }

  grants(): Grant[] {
    return this.#grants.all();
  }

  /** The decision of a grant that covers this call, if one does. */
  granted({ definition, sessionId }: RecordedCall['subject']): Decision<'allow'> | undefined {
    const digest = digestOf(definition);
    const grant = this.#grants.find(digest, sessionId) ?? this.#grants.find(digest, undefined);
    return (
      grant && {
        decision: 'allow',
        by: 'grant',
        approver: grant.approver,
        surface: grant.surface,
        scope: grant.scope,
      }
    );
  }

  revoke(id: string): boolean {
    if (!this.#grants.delete(id)) return false;
    this.#write(() => this.#ledger.deleteGrant(id));
    return true;
  }

  revokeOfSession(sessionId: string): void {
    for (const { id } of this.#grants.ofSession(sessionId)) this.revoke(id);
  }

  audit({ limit = 100, ...query }: AuditQuery): AuditEntry[] {
    return this.#ledger.audit({ ...query, limit });
  }

  #onDecided(
    call: RecordedCall['subject'],
    { ending, why: _why, cause: _cause, ...decision }: Decision<'allow' | 'deny'>,
  ): void {
    const { invocationId, sessionId, provider, tool } = call;
    const subject = { at: this.#runtime.clock.now(), provider, tool, digest: digestOf(call.definition) };
    this.#write(() => this.#ledger.record({ ...subject, invocationId, sessionId, ...decision }));

    const { scope, approver, surface } = decision;
    if (ending !== 'answered' || (scope !== 'always' && scope !== 'session')) return;
    const within = scope === 'session' ? sessionId : undefined;
    if (this.#grants.find(subject.digest, within)) return;
    const grant = { id: randomId(8), ...subject, scope, sessionId: within, approver, surface };
    this.#grants.add(grant);
    this.#write(() => this.#ledger.saveGrant(grant));
  }

  #write(change: () => unknown): void {
    contain(change, (error) => this.#runtime.log('error', `the ledger threw: ${messageOf(error)}`));
  }
}
