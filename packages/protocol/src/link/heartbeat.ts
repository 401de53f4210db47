import type { CancelTimer, Clock } from '../clock.js';
import { MISSED_HEARTBEATS } from '../limits.js';
import type { Channel } from './channel.js';

/**
 * Notices a peer that has gone silent. It counts beats, not elapsed time: however long our own process
 * was stalled or asleep, that is one beat, and what the peer sent meanwhile is read before the next.
 */
export class Heartbeat {
  #missed = 0;
  #heard = false;
  #cancel: CancelTimer;

  constructor(clock: Clock, ms: number, channel: Channel, on: { quiet(): void; dead(): void }) {
    let { bytesRead } = channel;
    const schedule = () => clock.scheduleTimeout(beat, ms, { purpose: 'heartbeat' });
    const beat = () => {
      const quiet = !this.#heard;
      this.#missed = quiet && channel.bytesRead === bytesRead ? this.#missed + 1 : 0;
      bytesRead = channel.bytesRead;
      this.#heard = false;
      if (this.#missed >= MISSED_HEARTBEATS) {
        on.dead();
        return;
      }
      this.#cancel = schedule();
      // Also while a long message arrives: its sender's pings are stuck behind it, so it must hear ours.
      if (quiet) on.quiet();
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
