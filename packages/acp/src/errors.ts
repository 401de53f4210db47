import { RequestError } from '@agentclientprotocol/sdk';
import { NetworkError, ServerError } from 'capbroker/client';
import type { FailureRecord } from '#contract';
import { messageOf } from '#protocol';

const INTERNAL_ERROR = -32603;

/** An editor shows the message, and a program reads `data.code`. */
export function failure({ message, ...data }: FailureRecord): RequestError {
  return new RequestError(
    INTERNAL_ERROR,
    `${message} (${[data.code, data.reason].filter(Boolean).join(': ')})`,
    data,
  );
}

export function asRequestError(error: unknown): RequestError {
  if (error instanceof RequestError) return error;
  const code = error instanceof ServerError || error instanceof NetworkError ? error.code : 'internal_error';
  return failure({ code, message: messageOf(error) });
}

/** A turn may be running, or have run, and the server does not say. */
export function lostTrack(cause?: unknown): RequestError {
  const isStranger = cause instanceof ServerError && ['unauthorized', 'unknown_session'].includes(cause.code);
  const what = isStranger
    ? 'The host no longer knows this session: it has restarted, or the session was deleted'
    : 'The host has not said what became of this turn';
  const reason = isStranger ? 'host_restarted' : 'connection_lost';
  return failure({
    code: 'outcome_unknown',
    reason,
    message: `${what}. Tools may have run: check before sending it again.`,
  });
}
