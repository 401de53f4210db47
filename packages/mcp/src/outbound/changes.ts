// One edit of a config changes each list several times, and a client lists again for every notice.
import type { CancelTimer } from '#protocol';
import type { Change } from '../offerings/offerings.js';
import { beforeListing } from './latecomers.js';
import type { Setting } from './serving.js';

const GATHER_MS = 50;

/** Tells once of the changes that come together. */
export class Changes {
  /** The sessions for which each list has changed. Undefined stands for all. */
  readonly #untold = new Map<Change['list'], Set<string | undefined>>();
  #cancelTimer: CancelTimer | undefined;

  constructor(
    private readonly setting: Setting,
    private readonly tell: (change: Change) => void,
  ) {}

  add({ list, sessionId }: Change): void {
    // A list that was asked for now would wait for the servers that are starting, so the notice may as well.
    this.#cancelTimer ??= this.setting.owner.clock.scheduleTimeout(
      () => void Promise.resolve(beforeListing(this.setting)).then(() => this.#flush()),
      GATHER_MS,
      { purpose: 'flush' },
    );
    this.#untold.set(list, (this.#untold.get(list) ?? new Set<string | undefined>()).add(sessionId));
  }

  close(): void {
    this.#cancelTimer?.();
    this.#untold.clear();
  }

  #flush(): void {
    const untold = [...this.#untold];
    this.#untold.clear();
    this.#cancelTimer = undefined;
    for (const [list, sessions] of untold)
      for (const sessionId of sessions.has(undefined) ? [undefined] : sessions)
        this.tell({ list, sessionId });
  }
}
