// Which of Slack's failures pass, and how long to wait for them to.
import { backoffMs, type Clock, isRecord, messageOf, pause } from '#protocol';

const REFUSED_FOR_NOW = new Set<unknown>(['ratelimited', 'rate_limited', 'team_added_to_org']);
const BROKE = new Set<unknown>(['internal_error', 'fatal_error', 'service_unavailable', 'request_timeout']);

interface Setback {
  /** The least that Slack asks us to wait. */
  readonly waitMs: number;
  /** Whether the request may have been carried out all the same. */
  readonly isInDoubt: boolean;
}

/** Undefined if trying again would not help. */
export function setbackOf(error: unknown): Setback | undefined {
  const { code, data, retryAfter, statusCode }: Record<string, unknown> = Object(error);
  if (code === 'slack_webapi_rate_limited_error')
    return { waitMs: Number(retryAfter) * 1_000, isInDoubt: false };
  if (isRecord(data) && code === 'slack_webapi_platform_error')
    return BROKE.has(data.error) || REFUSED_FOR_NOW.has(data.error)
      ? { waitMs: 0, isInDoubt: BROKE.has(data.error) }
      : undefined;
  const isRefused = typeof statusCode === 'number' && statusCode < 500 && statusCode !== 408;
  return isRefused ? undefined : { waitMs: 0, isInDoubt: true };
}

/** Repeats a request to Slack until it succeeds, fails for good, or `signal` aborts. The first setback is reported. */
export async function retrying<Reply>(
  request: () => Promise<Reply>,
  signal: AbortSignal,
  { clock, report }: { readonly clock: Clock; report(error: unknown): void },
): Promise<Reply> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await request();
    } catch (error) {
      const setback = setbackOf(error);
      if (!setback) throw error;
      if (failures === 0) report(`A request to Slack failed, and will be tried again: ${messageOf(error)}`);
      const ms = Math.max(setback.waitMs, backoffMs(failures, 500, 30_000, Math.random()));
      await pause(clock, ms, 'reconnect', signal);
    }
  }
}
