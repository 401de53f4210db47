import {
  type AuditEntry,
  clip,
  isRecord,
  messageOf,
  onAbort,
  type PermissionEnding,
  waitAtMost,
  whenAborted,
} from '#protocol';
import type { Runtime } from '../runtime.js';
import type { Call, Permission, PermissionHandler } from '../types.js';

export interface Prompt {
  readonly call: Call;
  readonly handler: PermissionHandler | undefined;
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
}

export interface Verdict extends Omit<Permission, 'by'> {
  readonly by: AuditEntry['by'];
  readonly ending: PermissionEnding;
  /** What the caller is told, if it is a denial. */
  readonly why: string;
  readonly cause?: unknown;
}

const denial = (ending: PermissionEnding, why: string, cause?: unknown): Verdict => ({
  decision: 'deny',
  by: ending === 'timed_out' ? 'timeout' : 'nobody',
  reason: ending,
  ending,
  why,
  cause,
});

const textOf = (value: unknown) => (typeof value === 'string' ? clip(value) : undefined);

function verdictOf(answer: unknown): Verdict {
  if (!isRecord(answer) || (answer.decision !== 'allow' && answer.decision !== 'deny')) {
    return denial('failed', "onPermission must resolve with { decision: 'allow' } or { decision: 'deny' }");
  }
  const [approver, surface, reason] = [answer.approver, answer.surface, answer.reason].map(textOf);
  return {
    decision: answer.decision,
    by: answer.by === 'connector' || answer.by === 'nobody' ? answer.by : 'person',
    scope: answer.scope === 'session' || answer.scope === 'always' ? answer.scope : 'once',
    approver,
    surface,
    reason,
    ending: 'answered',
    why: `permission was denied${approver ? ` by ${approver}` : ''}${reason ? ` (${reason})` : ''}`,
  };
}

/** Asks a person, and resolves only on their explicit allow. It ends no sooner than the prompt has closed. */
export async function askPermission(
  { call, handler, signal, timeoutMs }: Prompt,
  runtime: Runtime,
  onVerdict: (verdict: Verdict) => void,
): Promise<void> {
  const { events, clock, held, limits } = runtime;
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
    unwatch();
    if (first.ending === 'timed_out' || first.ending === 'withdrawn')
      prompt.abort(signal.reason ?? new DOMException(first.why, 'AbortError'));
    onVerdict(first);
    events.emit('permission_resolved', {
      call,
      decision: first.decision,
      approver: first.approver,
      ending: first.ending,
    });
    onDecided();
  };
  const expire = () => decide(denial('timed_out', 'nobody gave permission within permissionTimeoutMs'));
  const cancelTimer =
    timeoutMs === Infinity ? undefined : clock.scheduleTimeout(expire, timeoutMs, { purpose: 'permission' });
  const unwatch = onAbort(signal, () => decide(denial('withdrawn', 'the call ended')));
  held.interactions++;
  events.emit('permission_request', { call });

  const ask = async () => {
    if (!handler)
      return denial('unattended', 'it needs permission and there is nobody to ask; set onPermission');
    return verdictOf(await handler(call, { signal: prompt.signal }));
  };
  const answered = ask().then(decide, (error) =>
    decide(denial('failed', `onPermission threw: ${messageOf(error)}`, error)),
  );
  await decided;
  // When the call ends, the broker bounds this wait. When only the prompt has expired, it falls to us.
  if (verdict?.ending === 'timed_out')
    await waitAtMost(clock, Promise.race([answered, whenAborted(signal)]), limits.withdrawalMs, 'withdrawal');
  else await answered;
  if (verdict?.decision !== 'allow') throw new Error(verdict?.why, { cause: verdict?.cause });
}
