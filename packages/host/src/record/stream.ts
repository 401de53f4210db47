import { messageOf, Refused } from '#protocol';
import { maskedChange } from '../secrets/changes.js';
import type { CallChange } from './changes.js';
import type { Journal, RecordedCall } from './recorded-call.js';

/** Hears of each change of each routed call, once the record has it. It must not throw. */
export type CallReader = (call: RecordedCall, change: CallChange) => void;

/** Hears of every call, routed or not, after its journals and before the readers. */
export interface CallTracer {
  readonly read: CallReader;
  stop(): void;
}

const STARTED: CallChange = { type: 'started' };

function notKept(cause: unknown): never {
  throw new Refused({ code: 'store_failed', ran: 'no', detail: messageOf(cause), cause });
}

/**
 * The one way that a record changes. Journals hear first: readers run the app's code, which may start or end
 * calls, and what that sets off must not be written ahead of its cause.
 */
export class CallStream {
  /** Hears of every routed call, after the call's own journals. It can hold back only a call that waits anyway. */
  hostJournal: Journal | undefined;
  tracer: CallTracer | undefined;

  constructor(private readonly readers: readonly CallReader[]) {}

  /** Returns what the call must wait for, if anything. That rejects with a `Refused`. */
  publish(call: RecordedCall, given: CallChange): Promise<unknown> | undefined {
    if (call.isParked || (call.outcome && given.type !== 'reconciled')) return undefined;
    const change = call.secrets ? maskedChange(given, call.secrets, call.form) : given;
    call.apply(change);
    let kept: Promise<unknown> | undefined;
    const { journals, target } = call;
    for (const journal of this.hostJournal && target ? [...journals, this.hostJournal] : journals) {
      const writing = journal.write(call, change)?.catch(notKept);
      if (writing) kept = kept ? Promise.all([kept, writing]) : writing;
    }
    // The call may end before anything has waited for this.
    kept?.catch(() => {});
    this.tracer?.read(call, change);
    if (call.target) for (const reader of this.readers) reader(call, change);
    return kept;
  }

  start(call: RecordedCall, journal: Journal | undefined): Promise<unknown> | undefined {
    if (journal) call.journals = [journal];
    return this.publish(call, STARTED);
  }

  /** Has a journal keep a call that is already under way. It hears `started`, with the record as it now stands. */
  join(call: RecordedCall, journal: Journal): void {
    if (call.journals.includes(journal)) return;
    call.journals = [...call.journals, journal];
    journal.write(call, STARTED)?.catch(() => {});
  }
}
