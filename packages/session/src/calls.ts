import type { Call, CallOptions, HostEvents } from 'capbroker/host';
import type { CallRecord, CallSummary } from '#contract';
import { recordOf } from '#contract';
import {
  type CapabilityError,
  errorFor,
  messageOf,
  onAbort,
  type Progress,
  type ToolResult,
  toWireValue,
} from '#protocol';
import type { Closing, Context } from './context.js';
import { cutShort } from './failures.js';
import { notFound } from './refusal.js';

type Outcome = { readonly result: ToolResult } | { readonly error: unknown };

export interface NewCall {
  readonly callId: string;
  readonly turnId?: string;
  readonly tool: string;
  readonly args: unknown;
  readonly signal?: AbortSignal;
  invoke(options: Pick<CallOptions, 'turnId' | 'toolCallId' | 'signal'>): Promise<ToolResult>;
}

/** A call whose end is not yet on disk. */
class OpenCall {
  readonly cancel = new AbortController();
  readonly done: Promise<void>;
  finish = () => {};
  stored: Promise<unknown> = Promise.resolve();
  invocationId: string | undefined;
  result: ToolResult | undefined;

  constructor(readonly summary: CallSummary) {
    this.done = new Promise((resolve) => {
      this.finish = resolve;
    });
  }
}

/** A stream that waits on its consumer changes phase at every chunk. */
const MOST_PHASES = 500;

/** The host refuses arguments that cannot be sent; the record of that call must still be kept. */
export function storableArgs(args: unknown): unknown {
  try {
    return structuredClone(toWireValue(args, 1_000));
  } catch {
    return null;
  }
}

/** The calls of one session: those it starts, and those the app makes on the host in its name. */
export class SessionCalls {
  readonly #open = new Map<string, OpenCall>();
  readonly #byInvocation = new Map<string, OpenCall>();
  /** The call that is being handed to the host at this instant. */
  #invoking: OpenCall | undefined;
  #closing: Closing | undefined;

  constructor(
    private readonly sessionId: string,
    private readonly context: Context,
  ) {}

  /**
   * `stored` resolves once the id is on disk; nothing reaches the host before. `outcome` is undefined if the
   * id has been used, and then nothing starts.
   */
  start(call: NewCall): { stored: Promise<unknown>; outcome: Promise<ToolResult | undefined> } {
    const { callId, turnId, tool } = call;
    const repeated = this.#open.get(callId);
    if (repeated) return { stored: repeated.stored, outcome: Promise.resolve(undefined) };
    const { writer, calls } = this.context.store;
    const open = this.#track(callId, turnId, tool);
    const args = storableArgs(call.args);
    const stored = writer.request(() => calls.start(open.summary, args));
    open.stored = stored;
    const outcome = stored.then(
      (position) => (position === undefined ? this.#forget(open) : this.#run(open, position, call)),
      (cause) => {
        this.#forget(open);
        throw errorFor(tool, { code: 'store_failed', ran: 'no', detail: messageOf(cause), cause });
      },
    );
    outcome.catch(() => {});
    return { stored, outcome };
  }

  get(callId: string): CallRecord {
    const { calls, writer } = this.context.store;
    const stored = calls.get(this.sessionId, callId) ?? notFound('call', callId);
    const open = this.#open.get(callId);
    // An outcome is told only once it is safe, unless the store cannot take it.
    const isTellable = stored.state === 'running' && (open?.summary.state === 'running' || writer.outage);
    return open && isTellable ? { ...stored, ...open.summary, result: open.result } : stored;
  }

  /** The call as it stands, if that is newer than the store's copy. */
  live(callId: string): CallSummary | undefined {
    const summary = this.#open.get(callId)?.summary;
    return summary?.state === 'running' && summary.position > 0 ? summary : undefined;
  }

  /** Resolves once its end is on disk. */
  async ended(callId: string): Promise<void> {
    await this.#open.get(callId)?.done;
  }

  cancel(callId: string): void {
    const open = this.#open.get(callId);
    open?.cancel.abort();
    if (open?.invocationId) this.context.host.cancel(open.invocationId);
  }

  close(closing: Closing): Promise<unknown> {
    this.#closing = closing;
    const open = [...this.#open.values()];
    for (const { summary } of open) this.cancel(summary.callId);
    return Promise.all(open.map(({ done }) => done));
  }

  idsOf(invocationId: string): { callId: string; turnId: string | undefined } {
    const { callId = invocationId, turnId } = this.#byInvocation.get(invocationId)?.summary ?? {};
    return { callId, turnId };
  }

  /** The journal: after this resolves, a crash can no longer be reported as "did not run". */
  async admit({ invocationId }: Call): Promise<void> {
    const open = this.#byInvocation.get(invocationId);
    if (!open || this.#closing) throw new Error('its session has closed');
    if (open.cancel.signal.aborted) return this.context.host.cancel(invocationId);
    const { writer, calls } = this.context.store;
    await writer.request(() => calls.admit(open.summary));
  }

  onStarted(call: Call): void {
    const own = this.#invoking?.summary.callId === call.toolCallId ? this.#invoking : undefined;
    const open = own ?? this.#adopt(call);
    if (own) this.#invoking = undefined;
    open.invocationId = call.invocationId;
    Object.assign(open.summary, { tool: call.tool, provider: call.provider });
    this.#byInvocation.set(call.invocationId, open);
  }

  onPhase({ call, phase, timer }: { call: Call } & Omit<CallSummary['phases'][number], 'at'>): void {
    const summary = this.#byInvocation.get(call.invocationId)?.summary;
    if (!summary || summary.phases.length >= MOST_PHASES) return;
    summary.phases.push({ phase, timer, at: this.context.clock.now() });
    this.context.changes.call(summary);
  }

  onProgress({ invocationId }: Call, { current, total, message }: Progress): void {
    const summary = this.#byInvocation.get(invocationId)?.summary;
    if (!summary) return;
    const { writer, log } = this.context.store;
    const { callId, turnId } = summary;
    const progress = { current, total, message };
    summary.progress = progress;
    this.context.changes.call(summary);
    // Not worth holding in memory through an outage.
    writer
      .request(() => log.append(this.sessionId, { type: 'call_progress', callId, turnId, progress }))
      .catch(() => {});
  }

  onEnded(event: HostEvents['call_ended']): void {
    const open = this.#byInvocation.get(event.call.invocationId);
    if (open) this.#end(open, 'error' in event ? { error: this.#truthOf(open, event.error) } : event);
  }

  #track(callId: string, turnId: string | undefined, tool: string): OpenCall {
    const { sessionId } = this;
    const startedAt = this.context.clock.now();
    const open = new OpenCall({
      callId,
      sessionId,
      turnId,
      position: 0,
      tool,
      state: 'running',
      startedAt,
      phases: [],
    });
    this.#open.set(callId, open);
    return open;
  }

  #adopt({ invocationId, turnId, provider, tool, args: given }: Call): OpenCall {
    const { writer, calls } = this.context.store;
    const open = this.#track(invocationId, turnId, `${provider}/${tool}`);
    const [summary, args] = [{ ...open.summary }, storableArgs(given)];
    void writer.record(() => {
      const position = calls.start(summary, args) ?? 0;
      writer.afterCommit(() => this.#onStored(open, position));
    });
    return open;
  }

  #onStored({ summary }: OpenCall, position: number): void {
    summary.position = position;
    if (summary.state === 'running') this.context.changes.call(summary);
  }

  async #run(
    open: OpenCall,
    position: number,
    { callId, turnId, signal, invoke }: NewCall,
  ): Promise<ToolResult> {
    this.#onStored(open, position);
    if (signal?.aborted) open.cancel.abort();
    const unwatch = signal && onAbort(signal, () => open.cancel.abort());
    try {
      this.#invoking = open;
      const outcome = invoke({ turnId, toolCallId: callId, signal: open.cancel.signal });
      this.#invoking = undefined;
      return await outcome;
    } catch (error) {
      // The host reports no call that it could not route.
      this.#end(open, { error });
      throw error;
    } finally {
      unwatch?.();
    }
  }

  /** A shutdown cancels calls, but whoever reads of them later should hear that the host stopped. */
  #truthOf({ summary }: OpenCall, error: CapabilityError): CapabilityError {
    const cancelled = error.code === 'cancelled' || ('reason' in error && error.reason === 'cancelled');
    return cancelled && this.#closing === 'shutdown' ? cutShort(summary.tool, error.ran !== 'no') : error;
  }

  #end(open: OpenCall, outcome: Outcome): void {
    const { summary } = open;
    if (summary.state !== 'running') return;
    const { store, clock, changes } = this.context;
    this.#byInvocation.delete(open.invocationId ?? '');
    summary.endedAt = clock.now();
    summary.state = 'result' in outcome ? 'completed' : 'failed';
    if ('result' in outcome) {
      // A copy, since the caller may change its own before this one is written.
      open.result = structuredClone(outcome.result);
      summary.isError = outcome.result.isError;
    } else summary.error = recordOf(outcome.error, 'provider_failed');
    void store.writer
      .record(() => this.#writeEnd(open))
      .then(() => {
        changes.call(summary);
        this.#forget(open);
      });
  }

  #writeEnd({ summary, result }: OpenCall): void {
    const { calls } = this.context.store;
    try {
      calls.end(summary, result);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      const tooLarge = errorFor(summary.tool, {
        code: 'limit_exceeded',
        ran: 'yes',
        detail: 'its result is too large to store',
      });
      calls.end({ ...summary, state: 'failed', error: recordOf(tooLarge, tooLarge.code) }, undefined);
    }
  }

  #forget(open: OpenCall): undefined {
    this.#open.delete(open.summary.callId);
    open.finish();
  }
}
