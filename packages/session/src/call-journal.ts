import { recordOf } from '#contract';
import { type CallChange, digestOfJson, type Journal, type RecordedCall } from '#host';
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

/** Progress is advice. It is dropped while this many writes wait behind a large value. */
const MOST_BACKLOG = 1_000;

const wasCancelled = (error: CapabilityError) =>
  error.code === 'cancelled' || (error instanceof OutcomeUnknownError && error.reason === 'cancelled');

const closed = () => Promise.reject(new Error('its session has closed'));

/** Writes the changes of one session's calls to the store, and holds each call until its end is on disk. */
export class CallJournal implements Journal {
  closing: Closing | undefined;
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

  write(record: RecordedCall, change: CallChange): Promise<unknown> | undefined {
    if (change.type === 'started') return this.closing ? closed() : this.#start(record);
    const call = this.#byRecord.get(record);
    if (change.type === 'admitted') return call && !this.closing ? this.#admit(call) : closed();
    if (!call) return undefined;
    if (change.type === 'progress') this.#progress(call, change.progress);
    else if (change.type === 'ended') this.#end(call, change);
    else if (
      (change.type === 'phase' || change.type === 'permission_asked') &&
      call.markPhase(this.context.clock.now())
    )
      this.context.changes.call(call);
    return undefined;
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
    this.#byId.set(callId, call);
    this.#byRecord.set(record, call);

    const name = origin || !target ? record.name : `${target.info.provider}/${target.info.name}`;
    const opening = {
      summary: call.summary,
      name,
      credential: target && digestOfJson(target.credential),
      admitted,
      secretPlaces: call.secretPlaces,
    };
    if (call.secretPlaces) this.context.fingerprints.keep(JSON.stringify([sessionId, callId]), record.args);
    const shareWithAudit = store.ledger.share(record, callId);
    const write = (args: unknown) => {
      const position = store.calls.start(opening, args);
      shareWithAudit?.(call.unstorable ? undefined : args, position);
      store.writer.afterCommit(() => {
        call.position = position;
        if (!record.outcome) changes.call(call);
      });
    };
    if (origin) {
      call.stored = lane.requestWith(['args', call.args], (args) => {
        store.room.check();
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
      if (!call.record.origin) this.context.store.room.check();
      this.context.store.calls.admit(summary);
    });
  }

  #progress(call: CallView, { current, total, message }: Progress): void {
    const { sessionId, callId, turnId } = call;
    const { store, changes } = this.context;
    changes.call(call);
    if (this.lane.backlog > MOST_BACKLOG) return;
    const write = (progress: unknown) =>
      store.log.append(sessionId, { type: 'call_progress', callId, turnId, progress });
    // Not worth holding in memory through an outage.
    this.lane.requestWith(['progress', { current, total, message }], write).catch(() => {});
  }

  #end(call: CallView, { outcome, isShared }: Extract<CallChange, { type: 'ended' }>): void {
    const { store, clock, changes } = this.context;
    const { tool } = call.summary;
    const endedAt = clock.now();
    call.endedAt = endedAt;
    if ('result' in outcome) call.result = isShared ? copyOf(outcome.result) : outcome.result;
    // A shutdown cancels calls, but whoever reads of them later should hear that the host stopped.
    else if (this.closing === 'shutdown' && wasCancelled(outcome.error))
      call.error = recordOf(cutShort(tool, outcome.error.ran !== 'no'));

    const write = (result?: unknown) => {
      const { summary, record } = call;
      store.calls.end({ ...summary, endedAt }, result);
      store.audit.settle(record.invocationId, outcomeOfCall(summary, endedAt));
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
  }

  #forget(call: CallView): void {
    if (this.#byRecord.delete(call.record)) this.#byId.delete(call.callId);
    call.finish();
  }
}
