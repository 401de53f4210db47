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

/** Some servers give "method not found" an HTTP status too. */
const isAnswer = (error: unknown) =>
  error instanceof ProtocolError ||
  (error instanceof SdkHttpError && /"code"\s*:\s*-32601\b/.test(String(error.data.text)));

/** Resolves with what went wrong, if anything. */
function probe(client: Client): Promise<unknown> {
  const options = { timeout: ANSWER_MS };
  const asking = client.getProtocolEra() === 'modern' ? client.discover(options) : client.ping(options);
  return asking.then(
    () => undefined,
    (error) => (isAnswer(error) ? undefined : error),
  );
}

/** Follows any trouble of a 2025 server with a question, since its calls cannot outlive its session. */
export function watchOver(client: Client, stop: Stop): void {
  let asking = false;
  client.onerror = async () => {
    if (asking || client.getProtocolEra() === 'modern') return;
    asking = true;
    const trouble = await probe(client);
    if (isGone(trouble)) stop(explain(trouble));
    asking = false;
  };
}

/**
 * After a call's request has failed, finds out whether the server is gone, so that the caller's next call waits for
 * it. A 2026 server that takes no new requests may still be finishing others, and is then left alone.
 */
export async function confirmLoss(
  error: unknown,
  client: Client,
  isAlone: () => boolean,
  stop: Stop,
): Promise<boolean> {
  const trouble = isGone(error) && (await probe(client));
  if (!isGone(trouble) || (client.getProtocolEra() === 'modern' && !isAlone())) return false;
  stop(explain(trouble));
  return true;
}

/** Asks now and then, but only while no call is running, so that a question never costs a call its result. */
export function keepAsking(client: Client, isIdle: () => boolean, stop: Stop, clock: Clock): CancelTimer {
  let cancel: CancelTimer | undefined;
  let isOver = false;
  const wait = (hasMissed: boolean) => {
    const beat = async () => {
      const trouble = isIdle() ? await probe(client) : undefined;
      if (isOver) return;
      if (trouble && isIdle() && (hasMissed || isGone(trouble))) stop(explain(trouble));
      else wait(trouble !== undefined);
    };
    cancel = clock.scheduleTimeout(beat, BEAT_MS, { purpose: 'probe' });
  };
  wait(false);
  return () => {
    isOver = true;
    cancel?.();
  };
}
