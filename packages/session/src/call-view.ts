import type { ProviderInfo } from 'capbroker/host';
import {
  type CallSummary,
  DISCONNECTED,
  type FailureRecord,
  type Phase,
  phasesAfterRestart,
  recordOf,
  UNRECORDED,
} from '#contract';
import type { CallChange, RecordedCall } from '#host';
import { clip, type ToolResult } from '#protocol';
import { secretPlacesOf } from './store/secret-places.js';

/** A stream that waits on its consumer changes phase at every chunk. */
const MOST_PHASES = 500;

const isPersons = ({ phase }: Pick<Phase, 'phase'>) =>
  phase === 'awaiting_interaction' || phase === 'awaiting_permission';

/** A session's view of one of the host's records. It adds only what a session alone knows: ids, times and storage. */
export class CallView {
  /** Its place in the store, or 0 until it has one. */
  position: number;
  /** The same, for writes alone: it is set before the commit. No other call is ever given it, even if that fails. */
  row: number;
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
  readonly #phases: Phase[];
  #isProviderAway = false;

  constructor(
    readonly record: RecordedCall,
    readonly sessionId: string,
    readonly callId: string,
    readonly startedAt: number,
    /** How the store has it, if it is from an earlier life of the host. */
    earlier?: { readonly summary: CallSummary; readonly secretPlaces: string | undefined },
  ) {
    this.position = earlier?.summary.position ?? 0;
    this.row = this.position;
    this.#phases = earlier ? phasesAfterRestart(earlier.summary) : [];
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

  /** Whether it waits, or has only just stopped waiting, for a person. */
  get isAtPrompt(): boolean {
    return this.#phases.slice(-2).some(isPersons);
  }

  /** Notes the time of a change that begins a phase. False if it began none. */
  follow({ type }: CallChange, at: number): boolean {
    if (type === 'phase' || type === 'permission_asked') return this.markPhase(at);
    const isRouted = type === 'started' || type === 'rerouted';
    return isRouted && this.#setAway(this.record.target?.connection.link?.up === false, at);
  }

  /** Notes that a provider's link is down or up. False if that is nothing to this call. */
  followLink({ name, instance, sessionId, link }: ProviderInfo, at: number): boolean {
    const { target, outcome, isParked } = this.record;
    if (outcome || isParked || target?.info.provider !== name) return false;
    const { connection } = target;
    const isOwn = connection.instance === instance && connection.sessionId === sessionId;
    // A provider whose tools are withdrawn is listed as down, though its calls go on.
    return isOwn && this.#setAway(link === 'down' && connection.link?.up === false, at);
  }

  /** Notes when it came to a phase, which by default is the one that it is in. False if there is no room for more. */
  markPhase(at: number, { phase, timer }: Omit<Phase, 'at'> = this.#phaseNow): boolean {
    const room = MOST_PHASES - this.#phases.length;
    if (room > 0) this.#phases.push({ phase: room === 1 ? UNRECORDED : phase, timer, at });
    return room > 0;
  }

  /** A person's time is their own, whatever the link does. */
  get #phaseNow(): Omit<Phase, 'at'> {
    const { record } = this;
    return this.#isProviderAway && !isPersons(record) ? { phase: DISCONNECTED, timer: record.timer } : record;
  }

  #setAway(isAway: boolean, at: number): boolean {
    if (isAway === this.#isProviderAway) return false;
    this.#isProviderAway = isAway;
    return !isPersons(this.record) && this.markPhase(at);
  }
}
