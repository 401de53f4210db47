import { describeLimit, type Failure, onAbort, Refused } from '#protocol';
import { type Destination, isLost, type Lapse, lossOf, type Routed } from '../routing.js';
import type { Runtime } from '../runtime.js';
import type { Wards } from './wards.js';

/** A call that waits for its provider's next life. */
interface Waiter<Route> extends Lapse<Route> {
  /** The call's own bound on its provider's time. */
  readonly timeoutMs: number | undefined;
  reroute(): Routed<Route>;
  /** Called the moment there is a route, before anything can replace it. */
  onRoute(route: Route): void;
}

/** What a call should do now, given what routing it again has found. Undefined means that it waits on. */
function settle<Route extends Destination>(
  { stale, ward }: Lapse<Route>,
  found: Routed<Route>,
): Route | Failure | undefined {
  if ('stale' in found) return undefined;
  if ('code' in found) return isLost(ward) ? lossOf(ward) : found;
  return found.credential === stale.credential ? found : lossOf(ward);
}

/** Holds a call until its provider is back. Rejects with a `Refused` if that takes too long, or cannot happen. */
export function awaitRestart<Route extends Destination>(
  waiter: Waiter<Route>,
  wards: Wards,
  { clock, limits }: Runtime,
  ended: AbortSignal,
): Promise<void> {
  const { ward, timeoutMs = Infinity } = waiter;
  return new Promise((resolve, reject) => {
    if (wards.watchersOf(ward) >= limits.maxCallsPerConnection) {
      const detail = `provider ${ward.name} is restarting, and as many calls wait for it as ${describeLimit(limits, 'maxCallsPerConnection')} allows`;
      throw new Refused({ code: 'provider_overloaded', detail });
    }
    const finish = (outcome?: Route | Failure) => {
      for (const stop of stops) stop();
      if (outcome && 'code' in outcome) return reject(new Refused(outcome));
      if (outcome) waiter.onRoute(outcome);
      resolve();
    };
    const check = () => {
      const outcome = settle(waiter, waiter.reroute());
      if (outcome) finish(outcome);
    };
    const isHasty = timeoutMs < limits.resumeGraceMs;
    const giveUp = () => {
      const bound = isHasty ? 'timeoutMs' : describeLimit(limits, 'resumeGraceMs');
      const detail = `provider ${ward.name} did not come back within ${bound}: ${ward.reason}`;
      finish({ code: isHasty ? 'timed_out' : 'capability_lost', detail });
    };
    const stops = [
      wards.watch(ward, check),
      onAbort(ended, finish),
      clock.scheduleTimeout(giveUp, Math.min(timeoutMs, limits.resumeGraceMs), { purpose: 'resume_grace' }),
    ];
    check();
  });
}
