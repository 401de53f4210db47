import type { ProviderInfo } from 'capbroker/host';
import { type CallRecord, type CallSummary, MOST_FORMS_SHOWN, NO_SESSION, recordOf } from '#contract';
import type { CallChange, Reconciliation, RecordedCall } from '#host';
import { contain, copyOf, DEEPEST, Queue, type ToolResult, toWireValue, weigh } from '#protocol';
import { approvalOfRecord } from './approval.js';
import { CallView } from './call-view.js';
import type { Context } from './context.js';
import { notFound } from './refusal.js';

const MOST_ENDED = 1_000;
const MOST_BYTES = 16 * 1024 * 1024;
/** Arguments, a result or a form that weighs more is not kept. */
const LARGEST_VALUE = 1024 * 1024;

type Detail = Pick<CallRecord, 'args' | 'result' | 'forms' | 'approval' | 'reconciled' | 'dropped'>;

interface Entry {
  /** Once it has ended only its summary is held, and the host's record is let go. */
  view: CallView | { readonly position: number; readonly summary: CallSummary };
  readonly appSessionId: string | undefined;
  readonly detail: Detail;
  bytes: number;
}

function summaryOf({ view, appSessionId, detail: { reconciled, dropped } }: Entry): CallSummary {
  const summary = { ...view.summary, appSessionId, dropped };
  if (!reconciled) return summary;
  const { result: _, ...said } = reconciled;
  return { ...summary, reconciled: said };
}

/** The latest of the host's calls that no session keeps. They are in memory alone, and for admins alone. */
export class HostCalls {
  readonly #entries = new Map<string, Entry>();
  readonly #ended = new Queue<string>();
  #endedBytes = 0;

  constructor(private readonly context: Context) {}

  /** Newest first. */
  summaries(before: number, limit: number): CallSummary[] {
    const earlier = [...this.#entries.values()].filter(({ view }) => view.position < before);
    return earlier.slice(-limit).reverse().map(summaryOf);
  }

  get(callId: string): CallRecord {
    const entry = this.#entries.get(callId) ?? notFound('call', callId);
    const { view, detail } = entry;
    const approval = view instanceof CallView ? approvalOfRecord(view.record) : detail.approval;
    return { ...summaryOf(entry), ...detail, approval };
  }

  async ended(callId: string): Promise<void> {
    const view = this.#entries.get(callId)?.view;
    if (view instanceof CallView) await view.done;
  }

  cancel(callId: string): void {
    if (this.#entries.has(callId)) this.context.host.cancel(callId);
  }

  followLink(provider: ProviderInfo): void {
    for (const entry of this.#entries.values())
      if (entry.view instanceof CallView && entry.view.followLink(provider, this.context.clock.now()))
        this.#tell(entry);
  }

  /** Hears of every change of every call. `isInSession` says that a session keeps the call, if only from now on. */
  read(record: RecordedCall, change: CallChange, isInSession: boolean): void {
    const { invocationId, target } = record;
    // As in a session, a use of a service that is not judged is no call to show.
    if (change.type === 'started' && !isInSession && (!target?.service || target.offering))
      this.#start(record);
    const entry = this.#entries.get(invocationId);
    if (!entry) return;
    const { view } = entry;
    if (change.type === 'reconciled') this.#reconcile(entry, change.reconciliation);
    else if (!(view instanceof CallView)) return;
    else if (isInSession) {
      this.#entries.delete(invocationId);
      view.finish();
      this.context.changes.stale('sessions');
      return;
    } else this.#apply(entry, view, change);
    this.#tell(entry);
  }

  /** Lets go of those who wait for a call's end. */
  close(): void {
    for (const { view } of this.#entries.values()) if (view instanceof CallView) view.finish();
    this.#entries.clear();
  }

  #tell(entry: Entry): void {
    this.context.changes.call({
      position: entry.view.position,
      get summary() {
        return summaryOf(entry);
      },
    });
  }

  #start(record: RecordedCall): void {
    const { store, clock } = this.context;
    const view = new CallView(record, NO_SESSION, record.invocationId, clock.now());
    view.position = store.calls.nextPosition();
    const entry: Entry = { view, appSessionId: record.context.sessionId, detail: { args: null }, bytes: 0 };
    this.#entries.set(record.invocationId, entry);
    // They may still be the app's own object, and may be unfit to send.
    contain(() => {
      entry.detail.args = this.#keep(entry, toWireValue(record.shownArgs ?? null, DEEPEST)) ?? null;
    });
  }

  #apply(entry: Entry, view: CallView, change: CallChange): void {
    const { detail } = entry;
    const at = this.context.clock.now();
    view.follow(change, at);
    if (change.type === 'form_opened') {
      const form = this.#keep(entry, change.form);
      const earlier = detail.forms?.slice(1 - MOST_FORMS_SHOWN) ?? [];
      if (form) detail.forms = [...earlier, { interactionId: change.interactionId, at, form }];
    } else if (change.type === 'form_closed') {
      const { interactionId, answer } = change;
      const isLate = answer?.action === 'cancel' && answer.reason === 'timed_out';
      const closed = detail.forms?.find((form) => form.interactionId === interactionId);
      if (!closed) return;
      closed.ending = isLate ? 'timed_out' : answer ? 'answered' : 'withdrawn';
      if (!isLate) closed.answer = this.#keep(entry, answer);
    } else if (change.type === 'ended') {
      view.endedAt = at;
      this.#end(entry, view, 'result' in change.outcome ? change.outcome.result : undefined);
    }
  }

  #end(entry: Entry, view: CallView, result: ToolResult | undefined): void {
    view.result = result;
    entry.detail.result = this.#keep(entry, result);
    entry.detail.approval = approvalOfRecord(view.record);
    entry.view = { position: view.position, summary: view.summary };
    view.finish();
    this.#ended.push(view.callId);
    this.#count(entry.bytes);
  }

  #reconcile(entry: Entry, { ran, result, error }: Reconciliation): void {
    const { bytes } = entry;
    const said = {
      at: this.context.clock.now(),
      ran,
      isError: result?.isError,
      error: error && recordOf(error),
    };
    entry.detail.reconciled = { ...said, result: this.#keep(entry, result) };
    this.#count(entry.bytes - bytes);
  }

  /** A copy, since the app has the value too. */
  #keep<Value>(entry: Entry, value: Value): Value | undefined {
    const bytes = weigh(value, LARGEST_VALUE);
    if (bytes > LARGEST_VALUE) {
      entry.detail.dropped = true;
      return undefined;
    }
    entry.bytes += bytes;
    return copyOf(value);
  }

  /** Forgets the calls that ended first, until the rest are within bounds. */
  #count(bytes: number): void {
    this.#endedBytes += bytes;
    while (this.#ended.length > MOST_ENDED || (this.#endedBytes > MOST_BYTES && this.#ended.length > 1)) {
      const oldest = this.#ended.shift() ?? '';
      this.#endedBytes -= this.#entries.get(oldest)?.bytes ?? 0;
      this.#entries.delete(oldest);
    }
  }
}
