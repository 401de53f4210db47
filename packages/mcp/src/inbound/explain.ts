import { ProtocolError, SdkHttpError } from '@modelcontextprotocol/client';
import * as z from 'zod';
import { clip, messageOf } from '#protocol';
import { excerptOf } from './reading/reader.js';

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

/** What came with a status, on one line: the body, or the SDK's advice on a redirect. It may be a whole web page. */
function wordsOf(error: SdkHttpError): string {
  const { text } = error.data;
  const words = typeof text === 'string' && error.status >= 400 ? clip(text) : messageOf(error);
  return excerptOf(
    words.replace(/^Error POSTing to endpoint: | \(redirectPolicy: '[\w-]+'\)$/g, '').replace(/\s+/g, ' '),
  );
}

/** As the cause of `fetch`'s failure is for a 407, whose status it hides. */
const isBlank = (error: Error) => error.message === '' && !(error instanceof AggregateError);

/** Why a request to a server failed. `fetch` keeps the reason in `cause`. */
export function explain(error: unknown): string {
  if (!(error instanceof SdkHttpError))
    return error instanceof Error && error.cause instanceof Error && !isBlank(error.cause)
      ? explain(error.cause)
      : messageOf(error);
  const said = clip(rpcErrorOf(error)?.message ?? '') || wordsOf(error);
  const answer = `HTTP ${error.status}${said && `: ${said}`}`;
  return [401, 403].includes(error.status)
    ? `it refused the request (${answer}); put its credentials in headers`
    : answer;
}
