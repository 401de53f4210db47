import { onAbort, Refused } from '#protocol';
import type { RecordedCall } from './record/recorded-call.js';
import type { Runtime } from './runtime.js';

/** One call's place at a gate, and then behind it. */
export interface Pass {
  /** Set if the call must wait. It rejects with a `Refused` if there will be no place for it. */
  readonly ready: Promise<void> | undefined;
  /** What a call that waits is waiting for. */
  readonly awaited: string;
  /** The call has ended, however far it got. */
  leave(): void;
}

/**
 * Stands before a provider in this process that cannot take every call at once. A call comes to it once it is
 * permitted and before it is admitted, so a denied call takes nobody's place, and one that gives up has not run.
 */
export interface Gate {
  enter(call: Pick<RecordedCall, 'invocationId' | 'context' | 'target'>): Pass;
  endSession(sessionId: string): void;
}

/** The wait is the provider's, so it is bounded as the provider's time is. */
export function awaitPass(
  { ready, awaited }: Pass,
  timeoutMs: number,
  { clock }: Runtime,
  ended: AbortSignal,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const finish = (error?: unknown) => {
      cancel?.();
      unwatch();
      if (error) reject(error);
      else resolve();
    };
    const giveUp = () =>
      finish(new Refused({ code: 'timed_out', detail: `it waited longer than timeoutMs for ${awaited}` }));
    const cancel =
      timeoutMs === Infinity ? undefined : clock.scheduleTimeout(giveUp, timeoutMs, { purpose: 'execution' });
    const unwatch = onAbort(ended, () => finish(ended.reason));
    Promise.resolve(ready).then(() => finish(), finish);
  });
}
