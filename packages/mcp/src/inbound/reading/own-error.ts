// A server's own error in reply to a call. We and the SDK make errors of the same class, so it is marked as it is read.
import { ProtocolError } from '@modelcontextprotocol/client';
import { DetailedError, isRecord } from '#protocol';
import { AS_GIVEN } from '../../meta.js';

interface RpcError {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}

/** A mismatch of headers, a missing capability and an unknown revision are about our request, and not our caller's. */
const OF_ONE_HOP = [-32020, -32021, -32022];

/** The members of its `data` stay, since the SDK reads some. */
export function marked(error: RpcError): RpcError {
  const { code, message, data } = error;
  if (OF_ONE_HOP.includes(code)) return error;
  const given = { code, message, ...(data !== undefined && { data }) };
  return { code, message, data: { ...(isRecord(data) && data), [AS_GIVEN]: given } };
}

/** What a tool throws for it, so that a marked error reaches the caller whole. */
export function detailed(error: unknown): unknown {
  if (!(error instanceof ProtocolError && isRecord(error.data) && error.data[AS_GIVEN])) return error;
  return new DetailedError(error.message, { [AS_GIVEN]: error.data[AS_GIVEN] });
}
