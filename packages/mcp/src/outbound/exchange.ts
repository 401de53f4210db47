import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { onAbort, type Progress } from '#protocol';
import type { Elicit } from './asking.js';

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

/** MCP wants a number in every report. */
export function progressTo({ mcpReq }: ServerContext): Exchange['onProgress'] {
  const progressToken = mcpReq._meta?.progressToken;
  let last = 0;
  return ({ current = last + 1, total, message }) => {
    last = current;
    if (progressToken === undefined) return;
    mcpReq
      .notify({
        method: 'notifications/progress',
        params: { progressToken, progress: current, total, message },
      })
      .catch(() => {});
  };
}
