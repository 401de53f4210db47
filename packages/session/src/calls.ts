import { CALLER_GAVE_UP, type CallRequest, type CallSummary, type SessionInfo } from '#contract';
import { ANY_DEPTH, type Caller, randomId, toWireValue, whenAborted } from '#protocol';
import type { CallJournal } from './call-journal.js';
import type { CallView } from './call-view.js';
import type { Closing, Context } from './context.js';
import { HOST_STOPPED } from './failures.js';
import { notFound, Refusal } from './refusal.js';
import type { Identity, StoredCall } from './store/call-table.js';
import { areSameArgs } from './store/same-args.js';
import { ALL_SECRET, maskedAt } from './store/secret-places.js';

/** How a request differs from the call that already has its id, if it does. */
function differenceOf(
  { tool, args }: CallRequest,
  first: Identity,
  { fingerprints }: Context,
): string | undefined {
  const { sessionId, callId, provider, tool: bare } = first.summary;
  const qualified = provider === undefined ? bare : `${provider}/${bare}`;
  if (tool !== qualified && tool !== bare) return `another tool, ${qualified}`;
  const { secretPlaces } = first;
  const given = toWireValue(args, ANY_DEPTH);
  const areSame = secretPlaces === ALL_SECRET || areSameArgs(first, maskedAt(secretPlaces, given));
  const hasOtherSecret = () =>
    secretPlaces && fingerprints.differs(JSON.stringify([sessionId, callId]), given);
  return areSame && !hasOtherSecret() ? undefined : 'other arguments';
}

/** The calls of one session, as its clients see them: those it starts, and those the app makes in its name. */
export class SessionCalls {
  readonly #closed = new AbortController();

  constructor(
    private readonly sessionId: string,
    private readonly journal: CallJournal,
    private readonly context: Context,
  ) {}

  /** Starts a call in the background, unless its id has been used. Resolves, with the id, once that is on disk. */
  async start({ cwd }: Pick<SessionInfo, 'cwd'>, request: CallRequest, caller: Caller): Promise<string> {
    const { sessionId, journal } = this;
    const { core, store } = this.context;
    const { callId = randomId(8), tool, args } = request;
    const open = journal.get(callId);
    const first = open
      ? { summary: open.summary, args: open.args, secretPlaces: open.secretPlaces }
      : store.calls.identityOf(sessionId, callId);
    if (!first) {
      const origin = { callId, background: true, isDurable: this.context.options.durable === true };
      core.start(tool, args, { sessionId, toolCallId: callId, cwd, caller }, origin).outcome.catch(() => {});
    }
    await journal.get(callId)?.stored;
    const difference = first && differenceOf(request, first, this.context);
    if (!difference) return callId;
    const message = `The callId ${JSON.stringify(callId)} belongs to a call with ${difference}. Nothing was started: choose a new callId.`;
    throw new Refusal('call_id_in_use', message);
  }

  /** Until its end is on disk. */
  viewOf(callId: string): CallView | undefined {
    return this.journal.get(callId);
  }

  get(callId: string): StoredCall {
    const stored = this.context.store.calls.get(this.sessionId, callId) ?? notFound('call', callId);
    const open = this.#newerThan(stored);
    return open ? { ...stored, ...open.summary, result: open.result } : stored;
  }

  freshen(stored: CallSummary): CallSummary {
    return this.#newerThan(stored)?.summary ?? stored;
  }

  /** Those that have a `call_started` event and no `call_ended`. */
  running(): CallSummary[] {
    return this.context.store.calls.running(this.sessionId).map(({ call }) => this.freshen(call));
  }

  /** Resolves once its end is on disk, or the server is closing. A parked call does not end in this life. */
  async ended(callId: string): Promise<void> {
    await this.journal.get(callId)?.done;
    if (this.journal.parked.has(callId)) await whenAborted(this.#closed.signal);
  }

  /** Resolves once no call is open. */
  async idle(): Promise<void> {
    for (let open = this.journal.all(); open.length > 0; open = this.journal.all())
      await Promise.all(open.map(({ done }) => done));
  }

  /** With no `person`, it is the caller's own doing. */
  cancel(callId: string, person?: Caller): void {
    const open = this.journal.get(callId);
    if (!open) return;
    const { origin, caller } = open.record;
    // One token may serve both an app and whoever watches over it, and only a background call is cancelled here by its app.
    const isOwn = !person || (origin?.background && caller?.id === person.id);
    this.#cancel(open, isOwn ? CALLER_GAVE_UP : `${person.id} cancelled the call`);
  }

  close(closing: Closing): Promise<unknown> {
    this.journal.closing = closing;
    this.#closed.abort();
    const open = this.journal.all();
    for (const call of open) {
      if (closing === 'shutdown') this.context.restorer.park(call.record.invocationId);
      this.#cancel(call, closing === 'shutdown' ? HOST_STOPPED : 'its session was deleted');
    }
    return Promise.all(open.map(({ done }) => done));
  }

  #cancel(call: CallView, why: string): void {
    call.whyCancelled ??= why;
    this.context.host.cancel(call.record.invocationId);
  }

  /** An outcome is told only once it is safe, unless the store cannot take it. */
  #newerThan({ callId, state }: CallSummary): CallView | undefined {
    const open = state === 'running' ? this.journal.get(callId) : undefined;
    return open?.position && (!open.record.outcome || this.context.store.writer.outage) ? open : undefined;
  }
}
