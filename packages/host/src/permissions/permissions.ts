import { type AuditEntry, contain, type Grant, messageOf, randomId } from '#protocol';
import type { RecordedCall } from '../record/recorded-call.js';
import type { CallReader } from '../record/stream.js';
import type { Runtime } from '../runtime.js';
import { coverageOf, digestOfArgs, granteeOf } from './coverage.js';
import type { Decision } from './decision.js';
import { digestOf } from './digest.js';
import { Grants } from './grants.js';
import { type AuditQuery, type Ledger, memoryLedger } from './ledger.js';

/** The grants and the audit trail of one host. Both follow from the decisions in its stream of calls. */
export class Permissions {
  readonly #runtime: Runtime;
  readonly #memory = memoryLedger();
  readonly #key = randomId(16);
  #grants = new Grants();
  #ledger = this.#memory;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get hasLedger(): boolean {
    return this.#ledger !== this.#memory;
  }

  readonly read: CallReader = (call, change) => {
    if (change.type === 'decided') this.#onDecided(call, change.decision);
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
      if (this.#grants.find(grant, grant.sessionId) === grant) this.#write(() => ledger.saveGrant(grant));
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
  granted(call: RecordedCall): Decision<'allow'> | undefined {
    const grant = this.#find(call) ?? this.#bindOld(call);
    return (
      grant && {
        decision: 'allow',
        by: 'grant',
        approver: grant.approver,
        surface: grant.surface,
        scope: grant.scope,
        ...(grant.sameArgs && { sameArgs: true }),
      }
    );
  }

  revoke(id: string, { approver, surface }: Pick<Grant, 'approver' | 'surface'>): boolean {
    const grant = this.grants().find((one) => one.id === id);
    if (!grant) return false;
    const { provider, tool, digest, sessionId, scope } = grant;
    const subject = { at: this.#runtime.clock.now(), provider, tool, digest, sessionId, scope };
    const decision = { decision: 'deny', by: 'person', approver, surface } as const;
    this.#forget(id);
    this.#write(() => this.#ledger.record({ ...subject, invocationId: '', revoked: id, ...decision }));
    return true;
  }

  #forget(id: string): boolean {
    if (!this.#grants.delete(id)) return false;
    this.#write(() => this.#ledger.deleteGrant(id));
    return true;
  }

  revokeOfSession(sessionId: string): void {
    for (const { id } of this.#grants.ofSession(sessionId)) this.#forget(id);
  }

  audit({ limit = 100, ...query }: AuditQuery): AuditEntry[] {
    return this.#ledger.audit({ ...query, limit });
  }

  #find(call: RecordedCall): Grant | undefined {
    const grants = this.#grants;
    for (const args of [undefined, ...(grants.bindsArgs ? [digestOfArgs(call, this.#key)] : [])])
      for (const caller of new Set([undefined, granteeOf(call)])) {
        const key = coverageOf(call, { caller, args });
        const grant = grants.find(key, call.grantSessionId) ?? grants.find(key, undefined);
        if (grant) return grant;
      }
    return undefined;
  }

  /**
   * An old grant does not say which provider it was given to. It is bound to the first that could be that one: a
   * provider that everyone sees, or one of the session in which it was given.
   */
  #bindOld(call: RecordedCall): Grant | undefined {
    const { digest, providerId } = coverageOf(call, { caller: undefined, args: undefined });
    const old =
      this.#grants.find({ digest }, call.grantSessionId) ?? this.#grants.find({ digest }, undefined);
    if (!old) return undefined;
    const sessionId = call.target?.connection.sessionId;
    const gaveIt = (entry: AuditEntry) => entry.digest === digest && entry.at === old.at;
    if (
      old.sessionId !== sessionId &&
      sessionId !== undefined &&
      !this.audit({ sessionId, limit: 10_000 }).some(gaveIt)
    )
      return undefined;
    const grant = { ...old, providerId };
    this.#write(() => this.#ledger.deleteGrant(old.id));
    this.#save(grant);
    return grant;
  }

  #onDecided(
    call: RecordedCall,
    { ending, why: _why, cause: _cause, approvers: _approvers, ...decision }: Decision<'allow' | 'deny'>,
  ): void {
    const { invocationId, sessionId, provider, tool, definition } = call.subject;
    const subject = { at: this.#runtime.clock.now(), provider, tool, digest: digestOf(definition) };
    const caller = call.caller && { caller: call.caller.id };
    this.#write(() => this.#ledger.record({ ...subject, invocationId, sessionId, ...caller, ...decision }));

    const { scope, sameArgs, approver, surface } = decision;
    if (ending !== 'answered' || (scope !== 'always' && scope !== 'session')) return;
    const within = scope === 'session' ? sessionId : undefined;
    const args = sameArgs ? digestOfArgs(call, this.#key) : undefined;
    const coverage = coverageOf(call, { caller: granteeOf(call), args });
    if (!this.#grants.find(coverage, within))
      this.#save({ id: randomId(8), ...subject, ...coverage, scope, sessionId: within, approver, surface });
  }

  #save(grant: Grant): void {
    this.#grants.add(grant);
    this.#write(() => this.#ledger.saveGrant(grant));
  }

  #write(change: () => unknown): void {
    contain(change, (error) => this.#runtime.log('error', `the ledger threw: ${messageOf(error)}`));
  }
}
