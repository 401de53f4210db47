import type { Clock, ScheduleTimeout, TimerPurpose } from '#protocol';

/** A timer that has neither fired nor been cancelled. */
export interface PendingTimer {
  readonly purpose: TimerPurpose;
  /** The delay it was given. */
  readonly ms: number;
  /** What `now` will say when it is due. */
  readonly dueAt: number;
}

/** A clock that moves only when told to. `scheduleTimeout` and `now` are bound, so each can be passed alone. */
export class ManualClock implements Clock {
  readonly #callbacks = new Map<PendingTimer, () => void>();
  #time: number;

  constructor(startMs = 0) {
    this.#time = startMs;
  }

  readonly now = (): number => this.#time;

  readonly scheduleTimeout: ScheduleTimeout = (callback, ms, { purpose }) => {
    const timer = { purpose, ms, dueAt: this.#time + ms };
    this.#callbacks.set(timer, callback);
    return () => void this.#callbacks.delete(timer);
  };

  /** The waiting timers, or those of one purpose, in the order they would fire. */
  pending(purpose?: TimerPurpose): PendingTimer[] {
    return [...this.#callbacks.keys()]
      .filter((timer) => purpose === undefined || timer.purpose === purpose)
      .sort((one, other) => one.dueAt - other.dueAt);
  }

  /**
   * Lets `ms` pass, firing each timer at its due time, those set on the way included. It is synchronous,
   * so no promise reaction runs between two timers.
   */
  advance(ms: number): void {
    const until = this.#time + ms;
    for (let [next] = this.pending(); next && next.dueAt <= until; [next] = this.pending()) {
      this.#time = Math.max(this.#time, next.dueAt);
      this.#run(next);
    }
    this.#time = Math.max(this.#time, until);
  }

  /** Fires one pending timer, or the earliest of a purpose, without moving the time. Throws if there is none. */
  fire(which: PendingTimer | TimerPurpose): void {
    const [timer] = typeof which === 'string' ? this.pending(which) : [which];
    if (!timer || !this.#callbacks.has(timer)) {
      throw new Error(`No "${typeof which === 'string' ? which : which.purpose}" timer is pending.`);
    }
    this.#run(timer);
  }

  /** Lets `ms` pass with nothing firing, as in a process that is asleep. The next `advance` fires what is overdue. */
  stall(ms: number): void {
    this.#time += ms;
  }

  #run(timer: PendingTimer): void {
    const callback = this.#callbacks.get(timer);
    this.#callbacks.delete(timer);
    callback?.();
  }
}
