import type { CallRequest, CallSummary, SessionInfo } from '#contract';
import { ANY_DEPTH, randomId, toWireValue } from '#protocol';
import type { CallJournal } from './call-journal.js';
import type { Closing, Context } from './context.js';
import { notFound, Refusal } from './refusal.js';
import { digestOfArgs, type StoredCall } from './store/call-table.js';

/** How a request differs from the call that already has its id, if it does. */
function differenceOf(
  { tool, args }: CallRequest,
  first: { summary: CallSummary; digest: string },
): string | undefined {
  const { provider, tool: bare } = first.summary;
  const qualified = provider === undefined ? bare : `${provider}/${bare}`;
  if (tool !== qualified && tool !== bare) return `another tool, ${qualified}`;
  return digestOfArgs(toWireValue(args, ANY_DEPTH)) === first.digest ? undefined : 'other arguments';
}

/** The calls of one session, as its clients see them: those it starts, and those the app makes in its name. */
export class SessionCalls {
  constructor(
    private readonly sessionId: string,
    private readonly journal: CallJournal,
    private readonly context: Context,
  ) {}

  /** Starts a call in the background, unless its id has been used. Resolves, with the id, once that is on disk. */
  async start({ cwd, createdAt }: SessionInfo, request: CallRequest): Promise<string> {
    const { sessionId, journal } = this;
    const { core, store } = this.context;
    const { callId = randomId(8), tool, args, sessionCreatedAt = createdAt } = request;
    if (sessionCreatedAt !== createdAt) notFound('session', sessionId);
    const open = journal.get(callId);
    const first = open
      ? { summary: open.summary, digest: digestOfArgs(open.args) }
      : store.calls.identityOf(sessionId, callId);
    if (!first) {
      const origin = { callId, background: true };
      core.start(tool, args, { sessionId, toolCallId: callId, cwd }, origin).outcome.catch(() => {});
    }
    await journal.get(callId)?.stored;
    const difference = first && differenceOf(request, first);
    if (!difference) return callId;
    const message = `The callId ${JSON.stringify(callId)} belongs to a call with ${difference}. Nothing was started: choose a new callId.`;
    throw new Refusal('call_id_in_use', message);
  }

  get(callId: string): StoredCall {
    const { calls, writer } = this.context.store;
    const stored = calls.get(this.sessionId, callId) ?? notFound('call', callId);
    const open = this.journal.get(callId);
    // An outcome is told only once it is safe, unless the store cannot take it.
    if (!open || stored.state !== 'running' || (open.record.outcome && !writer.outage)) return stored;
    return { ...stored, ...open.summary, result: open.result };
  }

  /** A stored summary, brought up to date if the call is still running. */
  freshen(stored: CallSummary): CallSummary {
    const open = this.journal.get(stored.callId);
    return open && open.position > 0 && !open.record.outcome ? open.summary : stored;
  }

  /** Those that have a `call_started` event and no `call_ended`. */
  running(): CallSummary[] {
    return this.context.store.calls.running(this.sessionId).map(({ call }) => this.freshen(call));
  }

  /** Resolves once its end is on disk. */
  async ended(callId: string): Promise<void> {
    await this.journal.get(callId)?.done;
  }

  cancel(callId: string): void {
    const open = this.journal.get(callId);
    if (open) this.context.host.cancel(open.record.invocationId);
  }

  close(closing: Closing): Promise<unknown> {
    this.journal.closing = closing;
    const open = this.journal.all();
    for (const { callId } of open) this.cancel(callId);
    return Promise.all(open.map(({ done }) => done));
  }
}
