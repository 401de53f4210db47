// An HTTP server gives no sign when it dies, so it is asked.
import { type Client, ProtocolError, SdkHttpError } from '@modelcontextprotocol/client';
import type { CancelTimer, Clock } from '#protocol';
import { explain } from './explain.js';

const ANSWER_MS = 10_000;
const BEAT_MS = 30_000;

type Stop = (why: string) => void;

/** It cannot be reached, or has forgotten our session. One that is merely slow or overloaded keeps its calls. */
const isGone = (error: unknown) =>
  error instanceof SdkHttpError ? [400, 404].includes(error.status) : error instanceof TypeError;

/** Resolves with what went wrong, if anything. An error in MCP's own terms is an answer. */
function probe(client: Client): Promise<unknown> {
  const options = { timeout: ANSWER_MS };
  const asking = client.getProtocolEra() === 'modern' ? client.discover(options) : client.ping(options);
  return asking.then(
    () => undefined,
    (error) => (error instanceof ProtocolError ? undefined : error),
  );
}

/** Follows any trouble with a question. */
export function watchOver(client: Client, stop: Stop): void {
  let asking = false;
  client.onerror = async () => {
    if (asking) return;
    asking = true;
    const trouble = await probe(client);
    if (isGone(trouble)) stop(explain(trouble));
    asking = false;
  };
}

/** Asks now and then. Two misses in a row end the connection, once no call would be lost with it. */
export function keepAsking(client: Client, isIdle: () => boolean, stop: Stop, clock: Clock): CancelTimer {
  let cancel: CancelTimer | undefined;
  let isOver = false;
  const wait = (hasMissed: boolean) => {
    const beat = async () => {
      const trouble = await probe(client);
      if (isOver) return;
      if (isGone(trouble) || (trouble && hasMissed && isIdle())) stop(explain(trouble));
      else wait(trouble !== undefined);
    };
    cancel = clock.scheduleTimeout(beat, BEAT_MS, { purpose: 'heartbeat' });
  };
  wait(false);
  return () => {
    isOver = true;
    cancel?.();
  };
}
