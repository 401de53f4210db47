import type { CancelTimer, Clock } from '../clock.js';
import { MISSED_HEARTBEATS } from '../limits.js';

/**
 * Notices a peer that has gone silent. It counts beats, not elapsed time: however long our own process
 * was stalled or asleep, that is one beat, and what the peer sent meanwhile is read before the next.
 */
export class Heartbeat {
  #missed = 0;
  #heard = false;
  #cancel: CancelTimer;

  constructor(clock: Clock, ms: number, on: { quiet(): void; dead(): void }) {
    const schedule = () => clock.scheduleTimeout(beat, ms, { purpose: 'heartbeat' });
    const beat = () => {
      this.#missed = this.#heard ? 0 : this.#missed + 1;
      this.#heard = false;
      if (this.#missed >= MISSED_HEARTBEATS) {
        on.dead();
        return;
      }
      this.#cancel = schedule();
      if (this.#missed > 0) on.quiet();
    };
    this.#cancel = schedule();
  }

  heard(): void {
    this.#heard = true;
  }

  stop(): void {
    this.#cancel();
  }
}
