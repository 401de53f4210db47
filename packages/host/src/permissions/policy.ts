import { type CancelTimer, type Clock, type Failure, messageOf, onAbort } from '#protocol';
import type { HostCall } from '../host-call.js';
import type { Policy, PolicyDecision } from '../types.js';

/** A policy's answer, or why there was none. */
export type Ruling = PolicyDecision | Failure;

export const POLICY_TIMED_OUT: Failure = {
  code: 'denied',
  detail: 'the policy took longer than permissionTimeoutMs',
};

function rulingOf(decision: unknown): Ruling {
  if (decision === 'allow' || decision === 'ask' || decision === 'deny') return decision;
  return { code: 'denied', detail: "the policy must return 'allow', 'ask' or 'deny'" };
}

const thrown = (cause: unknown): Failure => ({
  code: 'denied',
  detail: `the policy threw: ${messageOf(cause)}`,
  cause,
});

export function consult(policy: Policy, { call }: HostCall): Ruling | Promise<Ruling> {
  try {
    const decision = policy(call);
    return typeof decision === 'object'
      ? Promise.resolve(decision).then(rulingOf, thrown)
      : rulingOf(decision);
  } catch (error) {
    return thrown(error);
  }
}

/**
 * Waits for a policy that takes its time, and calls `decided` exactly once. Nothing has been sent yet, so
 * the broker does not know of the call, and whatever would end it there must end it here.
 */
export function awaitRuling(
  call: HostCall,
  ruling: Promise<Ruling>,
  clock: Clock,
  cutOff: AbortSignal,
  decided: (ruling: Ruling) => void,
): void {
  const { signal, deadlineMs = Infinity, permissionTimeoutMs } = call;
  const { registration, connection } = call.binding;
  const started = clock.now();
  const unpin = registration.pin();
  const cleanups: CancelTimer[] = [];
  const lost = (detail: string) => decide({ code: 'capability_lost', detail });
  const decide = (first: Ruling) => {
    if (!connection.undecided.delete(lost)) return;
    for (const cleanup of cleanups) cleanup();
    call.deadlineMs = Math.max(0, deadlineMs - Math.max(0, clock.now() - started));
    decided(first);
    unpin();
  };
  const after = (ms: number, purpose: 'deadline' | 'permission', failure: Failure) => {
    if (ms !== Infinity) cleanups.push(clock.scheduleTimeout(() => decide(failure), ms, { purpose }));
  };
  const cancelled = () =>
    decide({ code: 'cancelled', detail: 'the call was cancelled', cause: signal?.reason });
  const closed = () => decide({ code: 'cancelled', detail: messageOf(cutOff.reason) });

  connection.undecided.add(lost);
  after(deadlineMs, 'deadline', { code: 'timed_out', detail: 'the call passed its deadlineMs' });
  after(permissionTimeoutMs, 'permission', POLICY_TIMED_OUT);
  if (signal) cleanups.push(onAbort(signal, cancelled));
  cleanups.push(onAbort(cutOff, closed));
  if (signal?.aborted) cancelled();
  if (cutOff.aborted) closed();
  if (connection.ended) lost('its provider is no longer connected');
  void ruling.then(decide);
}
