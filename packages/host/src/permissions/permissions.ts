import {
  type AuditEntry,
  type AuditQuery,
  checkAuditQuery,
  contain,
  type Grant,
  messageOf,
  randomId,
} from '#protocol';
import type { RecordedCall } from '../record/recorded-call.js';
import type { CallReader } from '../record/stream.js';
import type { Runtime } from '../runtime.js';
import { coverageOf, digestOfArgs, granteeOf } from './coverage.js';
import type { Decision } from './decision.js';
import { entryOf, outcomeOf, outcomeOfReconciled } from './entry.js';
import { Grants } from './grants.js';
import { type Ledger, memoryLedger, search } from './ledger.js';
import { textOf, type Verdict } from './verdict.js';

/** Why a call may no longer be approved, if so. It must not throw. */
export type Veto = (call: RecordedCall) => Verdict | undefined;

/** The grants and the audit trail of one host. Both follow from the decisions in its stream of calls. */
export class Permissions {
  readonly #runtime: Runtime;
  readonly #memory = memoryLedger();
  readonly #key = randomId(16);
  #grants = new Grants();
  #ledger = this.#memory;
  veto: Veto | undefined;
  /** For each open request, what puts it to the veto. */
  readonly reviews = new Set<() => void>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get hasLedger(): boolean {
    return this.#ledger !== this.#memory;
  }

  setVeto(veto: Veto): void {
    this.veto = veto;
    for (const review of [...this.reviews]) review();
  }

  readonly read: CallReader = (call, change) => {
    if (change.type === 'decided') this.#onDecided(call, change.decision);
    else if (change.type === 'ended' && call.decision)
      this.#amend(call, { outcome: outcomeOf(change.outcome, this.#runtime.clock.now()) });
    else if (change.type === 'reconciled')
      this.#amend(call, {
        reconciled: outcomeOfReconciled(change.reconciliation, this.#runtime.clock.now()),
      });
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
        grantId: grant.id,
        ...(grant.sameArgs && { sameArgs: true }),
      }
    );
  }

  revoke(id: string, by: Pick<Grant, 'approver' | 'surface'>): boolean {
    const grant = this.#grants.get(id);
    if (!grant) return false;
    const { provider, tool, digest, sessionId, scope } = grant;
    const subject = {
      at: this.#runtime.clock.now(),
      invocationId: '',
      provider,
      tool,
      digest,
      sessionId,
      scope,
    };
    const who = { approver: textOf(by.approver), surface: textOf(by.surface) };
    this.#forget(id);
    this.#write(() =>
      this.#ledger.record({
        ...subject,
        decision: 'deny',
        by: 'person',
        ...who,
        reason: 'revoked',
        revoked: id,
      }),
    );
    return true;
  }

  #forget(id: string): void {
    this.#grants.delete(id);
    this.#write(() => this.#ledger.deleteGrant(id));
  }

  revokeOfSession(sessionId: string): void {
    for (const { id } of this.#grants.ofSession(sessionId)) this.#forget(id);
  }

  audit(query: AuditQuery): AuditEntry[] {
    return search(this.#ledger, checkAuditQuery(query));
  }

  /** The entry may be from before a ledger was attached. */
  #amend({ invocationId }: RecordedCall, fields: Pick<AuditEntry, 'outcome' | 'reconciled'>): void {
    this.#memory.amend?.(invocationId, fields);
    if (this.hasLedger) this.#write(() => this.#ledger.amend?.(invocationId, fields));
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
    const gaveIt = (entry: AuditEntry) => entry.digest === digest;
    if (
      old.sessionId !== sessionId &&
      sessionId !== undefined &&
      !this.audit({ sessionId, since: old.at, until: old.at }).some(gaveIt)
    )
      return undefined;
    const grant = { ...old, providerId };
    this.#write(() => this.#ledger.deleteGrant(old.id));
    this.#save(grant);
    return grant;
  }

  #onDecided(call: RecordedCall, decision: Decision<'allow' | 'deny'>): void {
    const entry = entryOf(call, decision, this.#runtime.clock.now());
    const { at, provider, tool, sessionId, scope, sameArgs, approver, surface } = entry;
    this.#write(() => this.#ledger.record(entry));

    if (decision.ending !== 'answered' || (scope !== 'always' && scope !== 'session')) return;
    const within = scope === 'session' ? sessionId : undefined;
    const args = sameArgs ? digestOfArgs(call, this.#key) : undefined;
    const coverage = coverageOf(call, { caller: granteeOf(call), args });
    if (!this.#grants.find(coverage, within))
      this.#save({
        id: randomId(8),
        at,
        provider,
        tool,
        ...coverage,
        scope,
        sessionId: within,
        approver,
        surface,
      });
  }

  #save(grant: Grant): void {
    this.#grants.add(grant);
    this.#write(() => this.#ledger.saveGrant(grant));
  }

  #write(change: () => unknown): void {
    contain(change, (error) => this.#runtime.log('error', `the ledger threw: ${messageOf(error)}`));
  }
}
