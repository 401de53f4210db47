import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { onAbort, type Progress } from '#protocol';
import type { Elicit } from './asking.js';
import { Meter } from './progress.js';
import type { RequestContext } from './serving.js';

/** How a running call reaches the client that made it. */
export interface Exchange {
  readonly signal: AbortSignal;
  readonly elicit: Elicit;
  onProgress(progress: Progress): void;
}

export type Run = (exchange: Exchange) => Promise<CallToolResult>;

/** Calls back if the client cancels this request, or drops the HTTP response, which cannot be resumed. */
export function onAbandon({ mcpReq, http }: ServerContext, callback: () => void): () => void {
  const signals = [mcpReq.signal, http?.req?.signal].filter((signal) => signal !== undefined);
  const unwatch = signals.map((signal) => onAbort(signal, () => callback()));
  if (signals.some(({ aborted }) => aborted)) callback();
  return () => {
    for (const one of unwatch) one();
  };
}

/** The signal aborts if the client gives up this request before `work` has settled, and never afterwards. */
export function untilAbandoned<Result>(
  ctx: ServerContext,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const unwatch = onAbandon(ctx, () => stop.abort());
  return work(stop.signal).finally(unwatch);
}

/** A call that takes several requests keeps one `meter` for them all. */
export function progressTo({ mcpReq }: RequestContext, meter = new Meter()): Exchange['onProgress'] {
  const progressToken = mcpReq._meta?.progressToken;
  return (progress) => {
    const figures = meter.read(progress);
    if (progressToken === undefined || !figures) return;
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, ...figures } })
      .catch(() => {});
  };
}
