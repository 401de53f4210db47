import { SdkHttpError } from '@modelcontextprotocol/client';
import { messageOf } from '#protocol';

/** Why a request to a server failed. `fetch` keeps the reason in `cause`. */
export function explain(error: unknown): string {
  if (error instanceof SdkHttpError && [401, 403].includes(error.status))
    return `it refused the request (HTTP ${error.status}); put its credentials in headers`;
  if (error instanceof SdkHttpError) return `HTTP ${error.status}: ${messageOf(error).replace(/: *$/, '')}`;
  return error instanceof Error && error.cause instanceof Error ? explain(error.cause) : messageOf(error);
}
