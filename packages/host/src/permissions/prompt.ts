import { messageOf, onAbort, waitAtMost, whenAborted } from '#protocol';
import type { RecordedCall } from '../record/recorded-call.js';
import type { CallStream } from '../record/stream.js';
import type { Runtime } from '../runtime.js';
import type { PermissionHandler } from '../types.js';
import type { Decision } from './decision.js';
import type { Permissions } from './permissions.js';
import { denial, type Verdict, verdictOf } from './verdict.js';

interface Prompt {
  readonly call: RecordedCall;
  readonly asked: Decision;
  readonly handler: PermissionHandler | undefined;
  readonly signal: AbortSignal;
  /** Aborts when nobody is left to answer. */
  readonly deserted: AbortSignal;
  readonly timeoutMs: number;
}

/** Asks a person, and puts the decision on the call's record. It ends no sooner than the prompt has closed. */
export async function askPermission(
  { call, asked, handler, signal, deserted, timeoutMs }: Prompt,
  runtime: Runtime,
  stream: CallStream,
  permissions: Pick<Permissions, 'veto' | 'reviews'>,
): Promise<void> {
  const { clock, held, limits } = runtime;
  const prompt = new AbortController();
  let verdict: Verdict | undefined;
  let onDecided = () => {};
  const decided = new Promise<void>((resolve) => {
    onDecided = resolve;
  });
  const decide = (first: Verdict) => {
    if (verdict) return;
    verdict = first;
    held.interactions--;
    cancelTimer?.();
    for (const unwatch of watches) unwatch();
    if (first.ending !== 'answered' && first.ending !== 'failed')
      prompt.abort(signal.reason ?? new DOMException(first.why, 'AbortError'));
    stream.publish(call, { type: 'decided', decision: first });
    onDecided();
  };
  const expire = () => decide(denial('timed_out', 'nobody gave permission within permissionTimeoutMs'));
  const cancelTimer =
    timeoutMs === Infinity ? undefined : clock.scheduleTimeout(expire, timeoutMs, { purpose: 'permission' });
  const closing = () => denial('unattended', 'it needs permission and the host is closing');
  const review = () => {
    const no = permissions.veto?.(call);
    if (no) decide({ ...no, ending: 'withdrawn' });
  };
  permissions.reviews.add(review);
  const watches = [
    () => permissions.reviews.delete(review),
    onAbort(signal, () => decide(denial('withdrawn', 'the call ended'))),
    onAbort(deserted, () => decide(closing())),
  ];
  held.interactions++;
  stream.publish(call, { type: 'permission_asked', asked });

  const ask = async () => {
    review();
    if (verdict) return verdict;
    if (deserted.aborted) return closing();
    if (!handler)
      return denial('unattended', 'it needs permission and there is nobody to ask; set onPermission');
    const { reason, approvers } = call.asked ?? asked;
    return verdictOf(await handler(call.view, { signal: prompt.signal, reason, approvers }), call);
  };
  const answered = ask().then(decide, (error) =>
    decide(denial('failed', `onPermission threw: ${messageOf(error)}`, error)),
  );
  await decided;
  // When the call ends, the broker bounds this wait. When only the prompt is over, it falls to us.
  if (prompt.signal.aborted && !signal.aborted)
    await waitAtMost(clock, Promise.race([answered, whenAborted(signal)]), limits.withdrawalMs, 'withdrawal');
  else await answered;
}
