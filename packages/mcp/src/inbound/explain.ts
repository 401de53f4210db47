import { ProtocolError, SdkHttpError } from '@modelcontextprotocol/client';
import * as z from 'zod';
import { clip, messageOf } from '#protocol';

const bodySchema = z.object({ error: z.object({ code: z.number(), message: z.string() }) });

/** The JSON-RPC error that a server answered with, under whatever HTTP status. */
export function rpcErrorOf(error: unknown): { readonly code: number; readonly message: string } | undefined {
  if (error instanceof ProtocolError) return error;
  if (!(error instanceof SdkHttpError)) return undefined;
  try {
    return bodySchema.parse(JSON.parse(String(error.data.text))).error;
  } catch {
    return undefined;
  }
}

/** Why a request to a server failed. `fetch` keeps the reason in `cause`. */
export function explain(error: unknown): string {
  if (!(error instanceof SdkHttpError))
    return error instanceof Error && error.cause instanceof Error ? explain(error.cause) : messageOf(error);
  const said = clip(rpcErrorOf(error)?.message ?? '');
  if ([401, 403].includes(error.status))
    return `it refused the request (HTTP ${error.status}${said && `: ${said}`}); put its credentials in headers`;
  return `HTTP ${error.status}: ${said || messageOf(error).replace(/: *$/, '')}`;
}
