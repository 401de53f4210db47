// A call that waits for a person, wherever they are asked.
import type { Core, RecordedCall } from '#host';
import type { Clock, Progress } from '#protocol';
import { NO_FURTHER } from './progress.js';

export type Awaited = 'permission' | 'form';

export const WAITING = {
  permission: 'Waiting for a person to give permission.',
  form: 'Waiting for a person to answer a form.',
} as const;

/** Well within any timeout that a client would set. */
const BEAT_MS = 2_000;

export function awaitedIn({ phase, decision, interactionId, outcome }: RecordedCall): Awaited | undefined {
  if (outcome) return undefined;
  if (interactionId !== undefined) return 'form';
  return phase === 'awaiting_permission' && !decision ? 'permission' : undefined;
}

/** Calls back now, and after each change of the record. The callback must not throw. */
export function follow(core: Core, record: RecordedCall, callback: () => void): void {
  core.workings.calls.stream.join(record, { write: () => void callback() });
}

/** Reports progress for as long as a person is awaited, so that the client's timer can start again. */
export class Pulse {
  #cancelTimer: (() => void) | undefined;
  #awaited: Awaited | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly report: (progress: Progress) => void,
  ) {}

  /** Call with nothing to stop it. */
  set(awaited?: Awaited): void {
    if (awaited === this.#awaited) return;
    this.#awaited = awaited;
    this.#cancelTimer?.();
    if (awaited) this.#schedule(awaited);
  }

  #schedule(awaited: Awaited): void {
    const beat = () => {
      this.#schedule(awaited);
      this.report({ current: NO_FURTHER, message: WAITING[awaited] });
    };
    this.#cancelTimer = this.clock.scheduleTimeout(beat, BEAT_MS, { purpose: 'heartbeat' });
  }
}
