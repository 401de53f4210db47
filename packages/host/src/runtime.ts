import {
  type Budget,
  type Clock,
  type Limits,
  type Log,
  logTo,
  newEpoch,
  resolveLimits,
  systemClock,
} from '#protocol';
import { Emitter } from './events.js';
import type { HostOptions } from './types.js';

/** What the parts of one host share. */
export interface Runtime {
  /** What the ids of its calls begin with. */
  readonly epoch: string;
  readonly limits: Limits;
  readonly clock: Clock;
  readonly log: Log;
  readonly events: Emitter;
  readonly held: Budget & { timers: number; interactions: number };
}

export function createRuntime(options: HostOptions): Runtime {
  const { scheduleTimeout = systemClock.scheduleTimeout, now = systemClock.now } = options;
  const held = { bufferedBytes: 0, timers: 0, interactions: 0 };
  const log = logTo(options.logger);
  const clock: Clock = {
    now,
    scheduleTimeout(callback, ms, info) {
      let pending = true;
      const fire = () => {
        if (!pending) return;
        pending = false;
        held.timers--;
        callback();
      };
      held.timers++;
      const cancel = scheduleTimeout(fire, ms, info);
      return () => {
        if (!pending) return;
        pending = false;
        held.timers--;
        cancel();
      };
    },
  };
  return {
    epoch: newEpoch(),
    limits: resolveLimits(options.limits),
    clock,
    log,
    events: new Emitter(log),
    held,
  };
}
