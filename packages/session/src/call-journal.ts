import type { ProviderInfo } from 'capbroker/host';
import { recordOf } from '#contract';
import { type CallChange, digestOfJson, type Journal, type Reconciliation, type RecordedCall } from '#host';
import {
  type CapabilityError,
  copyOf,
  errorFor,
  OutcomeUnknownError,
  type Progress,
  randomId,
} from '#protocol';
import { CallView } from './call-view.js';
import type { Closing, Context } from './context.js';
import { cutShort } from './failures.js';
import type { Refusal } from './refusal.js';
import { outcomeOfCall } from './store/audit-rows.js';
import type { Lane } from './store/lane.js';
import type { Survivor } from './store/recovery.js';

/** Progress is advice. It is dropped while this many writes wait behind a large value. */
const MOST_BACKLOG = 1_000;

const wasCancelled = (error: CapabilityError) =>
  error.code === 'cancelled' || (error instanceof OutcomeUnknownError && error.reason === 'cancelled');

const credentials = new WeakMap<object, string>();

/** A digest, made once for each connection. */
function credentialOf({ connection, credential }: NonNullable<RecordedCall['target']>): string {
  const digest = credentials.get(connection) ?? digestOfJson(credential);
  credentials.set(connection, digest);
  return digest;
}

const closed = () => Promise.reject(new Error('its session has closed'));

/** Writes the changes of one session's calls to the store, and holds each call until its end is on disk. */
export class CallJournal implements Journal {
  closing: Closing | undefined;
  /** The ids of the calls that are left for the next life. */
  readonly parked = new Set<string>();
  readonly #byId = new Map<string, CallView>();
  readonly #byRecord = new Map<RecordedCall, CallView>();

  constructor(
    private readonly sessionId: string,
    private readonly lane: Lane,
    private readonly context: Context,
  ) {}

  get(callId: string): CallView | undefined {
    return this.#byId.get(callId);
  }

  viewOf(record: RecordedCall): CallView | undefined {
    return this.#byRecord.get(record);
  }

  all(): CallView[] {
    return [...this.#byId.values()];
  }

  /** Takes up a call that the store has from an earlier life of the host. */
  adopt(record: RecordedCall, survivor: Survivor): CallView {
    const { store, clock } = this.context;
    const { callId, startedAt } = survivor.summary;
    const call = new CallView(record, this.sessionId, callId, startedAt, survivor);
    call.markPhase(clock.now(), { phase: 'restored', timer: 'off' });
    this.#byId.set(callId, call);
    this.#byRecord.set(record, call);
    store.ledger.restore(record.invocationId, callId);
    this.#keepPhases(call);
    return call;
  }

  followLink(provider: ProviderInfo): void {
    const { clock, changes } = this.context;
    for (const call of this.#byId.values()) {
      if (!call.followLink(provider, clock.now())) continue;
      changes.call(call);
      this.#keepPhases(call);
    }
  }

  /** Adds to a call whose outcome was unknown, if the store has it. Resolves once that is on disk. */
  reconcile({ invocationId }: RecordedCall, { ran, result, error }: Reconciliation): Promise<void> {
    const { store, clock, changes } = this.context;
    const reconciled = { at: clock.now(), ran, isError: result?.isError, error: error && recordOf(error) };
    return new Promise((resolve) => {
      const write = (kept?: unknown) => {
        const first = store.calls.inDoubt(invocationId);
        const summary = first && store.calls.reconcile(first, reconciled, kept);
        store.writer.afterCommit(() => {
          if (summary) changes.call({ position: summary.position, summary });
          resolve();
        });
      };
      void this.lane.recordWith(['result', result], write, () => write());
    });
  }

  write(record: RecordedCall, change: CallChange): Promise<unknown> | undefined {
    const call = this.#byRecord.get(record);
    if (change.type === 'started' && !call) return this.closing ? closed() : this.#start(record);
    if (change.type === 'admitted') return call && !this.closing ? this.#admit(call) : closed();
    if (!call) return undefined;
    if (change.type === 'progress') this.#progress(call, change.progress);
    else if (change.type === 'ended') return this.#end(call, change);
    else if (change.type === 'parked') this.#park(call);
    else if (change.type === 'rerouted' && call.isDurable)
      void this.lane.record(() => this.context.store.durable.keep(call, record));
    if (!call.follow(change, this.context.clock.now())) return undefined;
    this.context.changes.call(call);
    if (call.isAtPrompt) this.#keepPhases(call);
    return undefined;
  }

  /** So that a crash does not lose the times of a long wait. The quick phases of a call go with its other writes. */
  #keepPhases({ summary }: CallView): void {
    this.lane.request(() => this.context.store.calls.note(summary, 'phases')).catch(() => {});
  }

  /** The session's own call waits until its id is on disk. The app's has no client to tell, and is not held up. */
  #start(record: RecordedCall): Promise<unknown> | undefined {
    const { sessionId, lane } = this;
    const { store, clock, changes } = this.context;
    const { origin, invocationId, target, admitted } = record;
    // A client is free to choose an id that looks like one of the host's.
    const isTaken = (id: string) => this.#byId.has(id) || store.calls.has(sessionId, id);
    const callId = origin?.callId ?? (isTaken(invocationId) ? randomId(8) : invocationId);
    const call = new CallView(record, sessionId, callId, clock.now());
    call.follow({ type: 'started' }, call.startedAt);
    this.#byId.set(callId, call);
    this.#byRecord.set(record, call);

    const name = origin || !target ? record.name : `${target.info.provider}/${target.info.name}`;
    const opening = {
      summary: call.summary,
      name,
      invocationId,
      credential: target && credentialOf(target),
      admitted,
      secretPlaces: call.secretPlaces,
    };
    if (call.secretPlaces) this.context.fingerprints.keep(JSON.stringify([sessionId, callId]), record.args);
    const shareWithAudit = store.ledger.share(record, callId);
    const write = (args: unknown) => {
      const position = store.calls.start(opening, args);
      call.row = position;
      if (call.isDurable) store.durable.keep(call, record);
      shareWithAudit?.(call.unstorable ? undefined : args, position);
      store.writer.afterCommit(() => {
        call.position = position;
        if (!record.outcome) changes.call(call);
      });
    };
    if (origin) {
      call.stored = lane.requestWith(['args', call.args], (args) => {
        store.room.checkReserve();
        write(args);
      });
      call.stored.catch(() => this.#forget(call));
      return call.stored;
    }
    call.stored = lane.recordWith(['args', call.args], write, (refusal) => {
      call.unstorable = refusal;
      write(null);
    });
    return undefined;
  }

  /** After this resolves, a crash can no longer be reported as "did not run". */
  #admit(call: CallView): Promise<void> {
    const { summary } = call;
    return this.lane.request(() => {
      if (call.unstorable) throw call.unstorable;
      if (!call.record.origin) this.context.store.room.checkReserve();
      this.context.store.calls.admit(call.row, summary, call.record.target?.connection.holder);
    });
  }

  #progress(call: CallView, { current, total, message }: Progress): void {
    const { sessionId, callId, turnId } = call;
    const { store, changes } = this.context;
    changes.call(call);
    if (this.lane.backlog > MOST_BACKLOG) return;
    const { summary } = call;
    const write = (progress: unknown) => {
      store.log.append(sessionId, { type: 'call_progress', callId, turnId, progress });
      store.calls.note(summary, 'progress');
    };
    // Not worth holding in memory through an outage.
    this.lane.requestWith(['progress', { current, total, message }], write).catch(() => {});
  }

  /** For a durable call, gives a promise that resolves only if its end reaches the disk. */
  #end(
    call: CallView,
    { outcome, isShared }: Extract<CallChange, { type: 'ended' }>,
  ): Promise<void> | undefined {
    const { store, clock, changes } = this.context;
    const { tool } = call.summary;
    const endedAt = clock.now();
    call.endedAt = endedAt;
    if ('result' in outcome) call.result = isShared ? copyOf(outcome.result) : outcome.result;
    // A shutdown cancels calls, but whoever reads of them later should hear that the host stopped.
    else if (this.closing === 'shutdown' && wasCancelled(outcome.error))
      call.error = recordOf(cutShort(tool, outcome.error.ran !== 'no'));

    let onKept = () => {};
    const kept = call.isDurable
      ? new Promise<void>((resolve) => {
          onKept = resolve;
        })
      : undefined;
    const write = (result?: unknown) => {
      const { summary, record } = call;
      store.calls.end({ ...summary, position: call.row, endedAt }, result);
      store.audit.settle(record.invocationId, outcomeOfCall(summary, endedAt));
      if (!call.isDurable) return;
      store.durable.forget(call);
      store.writer.afterCommit(onKept);
    };
    const instead = ({ message }: Refusal) => {
      call.result = undefined;
      call.error = recordOf(
        errorFor(tool, {
          code: 'store_failed',
          ran: 'yes',
          detail: `it ran, but its result could not be kept. ${message}`,
        }),
      );
      write();
    };
    void this.lane.recordWith(['result', call.result], write, instead).then(() => {
      changes.call(call);
      this.#forget(call);
    });
    return kept;
  }

  /** Only a provider that holds calls is left with one that was admitted. */
  #park(call: CallView): void {
    const { store, clock } = this.context;
    this.parked.add(call.callId);
    call.markPhase(clock.now(), { phase: 'parked', timer: 'off' });
    const isHeld = call.record.target?.connection.holder !== undefined;
    void this.lane.record(() => store.calls.park(call.summary, isHeld)).then(() => this.#forget(call));
  }

  #forget(call: CallView): void {
    if (this.#byRecord.delete(call.record)) this.#byId.delete(call.callId);
    call.finish();
  }
}
