import type { Change } from '#contract';
import type { CancelTimer } from '#protocol';
import type { Context } from '../context.js';
import { frame, type SseResponse } from './sse.js';

const GATHER_MS = 50;
const MOST_UNSENT = 10_000;

/** Sends changes in batches, each thing once. A reader too far behind is dropped, and fetches afresh. */
export function streamChanges(out: SseResponse, { changes, clock }: Context): void {
  const unsent = new Map<string | number, Change>();
  let cancelTimer: CancelTimer | undefined;
  const flush = () => {
    cancelTimer?.();
    cancelTimer = undefined;
    if (out.blocked || unsent.size === 0) return;
    out.write([...unsent.values()].map((change) => frame(JSON.stringify(change))).join(''));
    unsent.clear();
  };
  const unwatch = changes.watch((key, change) => {
    unsent.set(key, change);
    cancelTimer ??= clock.scheduleTimeout(flush, GATHER_MS, { purpose: 'flush' });
    if (unsent.size <= MOST_UNSENT) return;
    unwatch();
    out.end();
  });
  out.onDrain(flush);
  out.onClose(() => {
    unwatch();
    cancelTimer?.();
  });
}
