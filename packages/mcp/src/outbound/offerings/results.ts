// What a server answered, as it may be passed on. Pure.
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { passedOn } from '../../meta.js';
import type { Members, Offeror } from '../../offerings/offerings.js';
import { badParams } from './errors.js';
import { withoutNulls } from './lists.js';

export function withoutHopMeta<Message extends { _meta?: unknown }>(message: Message): Message {
  const passed = { ...message, _meta: passedOn(message._meta) };
  if (!passed._meta) delete passed._meta;
  return passed;
}

/** It loses the server's word on caching, since a cache would answer where the rules no longer would. */
export function checked<Result>(
  reply: Members,
  is: (value: unknown) => value is Result,
  { name }: Offeror,
): Result {
  const { ttlMs, cacheScope, ...rest } = withoutHopMeta(reply);
  const result = withoutNulls(rest);
  if (is(result)) return result;
  throw new ProtocolError(
    ProtocolErrorCode.InternalError,
    `The reply of ${name} is not one that MCP allows.`,
  );
}

export function checkNoCursor(params: { cursor?: string } | undefined): void {
  if (params?.cursor) throw badParams('This list has one page. Ask for it without a cursor.');
}
