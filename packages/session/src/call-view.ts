import { type CallSummary, type FailureRecord, recordOf } from '#contract';
import type { RecordedCall } from '#host';
import { clip, type ToolResult } from '#protocol';
import { secretPlacesOf } from './store/secret-places.js';

/** A stream that waits on its consumer changes phase at every chunk. */
const MOST_PHASES = 500;

/** A session's view of one of the host's records. It adds only what a session alone knows: ids, times and storage. */
export class CallView {
  /** Its place in the store, or 0 until it has one. */
  position: number;
  /** Settles once its start is on disk, or has been refused. */
  stored: Promise<unknown> = Promise.resolve();
  /** Resolves once its end is on disk. */
  readonly done: Promise<void>;
  finish = () => {};
  /** Why its arguments could not be stored, if they could not. It must then not be approved or run. */
  unstorable: Error | undefined;
  endedAt: number | undefined;
  /** Why its session cancelled it, if it did. */
  whyCancelled: string | undefined;
  /** Its result, which nobody else can alter. */
  result: ToolResult | undefined;
  /** What readers are told in place of its outcome, if the session knows better. */
  error: FailureRecord | undefined;
  /** Where its stored arguments are masked. */
  readonly secretPlaces: string | undefined;
  readonly #phases: CallSummary['phases'];

  constructor(
    readonly record: RecordedCall,
    readonly sessionId: string,
    readonly callId: string,
    readonly startedAt: number,
    /** How the store has it, if it is from an earlier life of the host. */
    earlier?: { readonly summary: CallSummary; readonly secretPlaces: string | undefined },
  ) {
    this.position = earlier?.summary.position ?? 0;
    this.#phases = earlier?.summary.phases ?? [];
    this.secretPlaces = earlier?.secretPlaces ?? (record.isFrozen ? secretPlacesOf(record) : undefined);
    this.done = new Promise((resolve) => {
      this.finish = resolve;
    });
  }

  get turnId(): string | undefined {
    return this.record.context.turnId;
  }

  get isDurable(): boolean {
    return this.record.origin?.isDurable === true;
  }

  /** Arguments that cannot be sent cannot be stored either. The host refuses them, and that is still kept. */
  get args(): unknown {
    return (this.record.isFrozen ? this.record.shownArgs : null) ?? null;
  }

  get summary(): CallSummary {
    const { callId, sessionId, turnId, position, startedAt, endedAt } = this;
    const { target, name, caller, outcome, progress } = this.record;
    const error = this.error ?? (outcome && 'error' in outcome ? recordOf(outcome.error) : undefined);
    return {
      callId,
      sessionId,
      turnId,
      position,
      tool: target?.info.name ?? name,
      provider: target?.info.provider,
      caller: caller?.id,
      state: error ? 'failed' : outcome ? 'completed' : 'running',
      startedAt,
      endedAt,
      phases: this.#phases,
      progress: progress && { ...progress, message: progress.message && clip(progress.message) },
      isError: error ? undefined : this.result?.isError,
      error,
    };
  }

  /** Notes when the record came to the phase that it is in. False if there is no room for more. */
  markPhase(at: number, { phase, timer }: Omit<CallSummary['phases'][number], 'at'> = this.record): boolean {
    return this.#phases.length < MOST_PHASES && this.#phases.push({ phase, timer, at }) > 0;
  }
}
