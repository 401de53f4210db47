import type { Change } from '#contract';
import type { CancelTimer } from '#protocol';
import type { Context } from '../context.js';
import { gathered } from './outlet.js';
import { frame, type SseResponse } from './sse.js';

const GATHER_MS = 50;
const MOST_UNSENT = 10_000;

function* framesOf(changes: readonly Change[]): Generator<string> {
  for (const change of changes) yield frame(JSON.stringify(change));
}

/** Sends changes in batches, each thing once. A reader too far behind is dropped, and fetches afresh. */
export function streamChanges(
  out: SseResponse,
  shows: (sessionId: string) => boolean,
  { changes, clock }: Context,
): void {
  const unsent = new Map<string | number, Change>();
  let cancelTimer: CancelTimer | undefined;
  const flush = () => {
    cancelTimer?.();
    cancelTimer = undefined;
    if (out.pouring || !out.takesMore || unsent.size === 0) return;
    const batch = [...unsent.values()];
    unsent.clear();
    void out.pour(gathered(framesOf(batch)), []).then(() => cancelTimer ?? flush());
  };
  const unwatch = changes.watch((key, change) => {
    if (change.type === 'call' && !shows(change.call.sessionId)) return;
    unsent.set(key, change);
    cancelTimer ??= clock.scheduleTimeout(flush, GATHER_MS, { purpose: 'flush' });
    if (unsent.size <= MOST_UNSENT) return;
    unwatch();
    out.end();
  });
  out.onClose(() => {
    unwatch();
    cancelTimer?.();
  });
}
