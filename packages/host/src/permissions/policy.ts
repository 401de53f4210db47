import { type Clock, messageOf, onAbort } from '#protocol';
import type { Call, Policy } from '../types.js';
import type { Decision } from './decision.js';

const denial = (by: 'policy' | 'timeout', why: string, cause?: unknown): Decision => ({
  decision: 'deny',
  by,
  reason: why,
  why,
  cause,
});

function decisionOf(decision: unknown): Decision {
  return decision === 'allow' || decision === 'ask' || decision === 'deny'
    ? { decision, by: 'policy', why: "the host's policy denies it" }
    : denial('policy', "the policy must return 'allow', 'ask' or 'deny'");
}

const thrown = (cause: unknown) => denial('policy', `the policy threw: ${messageOf(cause)}`, cause);

/** Never throws or rejects: a policy that fails has denied the call. */
export function consult(policy: Policy, call: Call): Decision | Promise<Decision> {
  try {
    const answer = policy(call);
    return typeof answer === 'object' ? Promise.resolve(answer).then(decisionOf, thrown) : decisionOf(answer);
  } catch (error) {
    return thrown(error);
  }
}

/** Denies the call if the decision takes longer than `ms`. The timer goes when `ended` aborts. */
export function inTime(
  deciding: Promise<Decision>,
  ms: number,
  clock: Clock,
  ended: { readonly signal: AbortSignal },
): Promise<Decision> {
  if (ms === Infinity) return deciding;
  return new Promise((resolve) => {
    const expire = () => resolve(denial('timeout', 'the policy took longer than permissionTimeoutMs'));
    const cancelTimer = clock.scheduleTimeout(expire, ms, { purpose: 'permission' });
    if (ended.signal.aborted) cancelTimer();
    onAbort(ended.signal, cancelTimer);
    void deciding.then((decision) => {
      cancelTimer();
      resolve(decision);
    });
  });
}
