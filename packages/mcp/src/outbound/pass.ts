// A token is checked as its request arrives, and a stream of notifications may stay open for days after that.
import type { Writable } from 'node:stream';
import { type CancelTimer, type Clock, isRecord } from '#protocol';

const RECHECK_MS = 10_000;

/** What let a request in. */
export interface Pass {
  readonly outgoing: Writable;
  /** Whether it would still come from the same person, with the same roles. Never rejects. */
  readonly isUnchanged?: () => Promise<boolean>;
}

/** Whether it only listens, so that ending it harms no call. */
export const onlyListens = ({ method }: Request, parsedBody: unknown): boolean =>
  method === 'GET' || (isRecord(parsedBody) && parsedBody.method === 'subscriptions/listen');

/** Hangs up once the pass has changed. The client then connects afresh, as whoever its token says by now. */
export function endWithPass({ outgoing, isUnchanged }: Pass, clock: Clock): void {
  if (!isUnchanged) return;
  let cancelTimer: CancelTimer | undefined;
  const later = () => {
    if (!outgoing.destroyed) cancelTimer = clock.scheduleTimeout(check, RECHECK_MS, { purpose: 'heartbeat' });
  };
  const check = () => void isUnchanged().then((holds) => (holds ? later() : outgoing.destroy()));
  outgoing.once('close', () => cancelTimer?.());
  later();
}
