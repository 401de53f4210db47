import type { RequestOptions } from '@modelcontextprotocol/client';
import { Abortable, messageOf, NotBegunError, onAbort } from '#protocol';
import { NO_TIMEOUT } from '../sdk.js';
import { Delivery, requestOwner } from './delivery.js';
import { explain } from './explain.js';
import type { Lane } from './pool/lane.js';
import type { RelayedCall } from './relayed-call.js';
import { CANCELLED } from './shortcut.js';
import { SignInRequired } from './sign-in-required.js';

/** Sends one request with these options. */
export type Send<Reply> = (options: RequestOptions) => Promise<Reply>;

function attempt<Reply>(
  lane: Lane,
  { ctx }: RelayedCall,
  send: Send<Reply>,
  signal: AbortSignal,
  delivery: Delivery,
): Promise<Reply> {
  const stop = new AbortController();
  const unwatch = onAbort(signal, () => stop.abort(CANCELLED));
  let settled = false;
  const onStreamEnd = () => settled || stop.abort('its reply ended early');
  const sendIt = () => send({ signal: stop.signal, timeout: NO_TIMEOUT });
  // Only where it is needed: once used, async context slows every promise in the process.
  return (
    lane.connection.overHttp
      ? requestOwner.run({ ctx, delivery, signal: stop.signal, onStreamEnd }, sendIt)
      : sendIt()
  ).finally(() => {
    settled = true;
    delivery.close();
    unwatch();
  });
}

/** Undefined unless it is certain that the request was not acted on. */
function refusalIn(
  error: unknown,
  { wasTried, mayHaveArrived, status }: Delivery,
  { loss, connection }: Lane,
  { mayHaveBegun }: RelayedCall,
): Error | undefined {
  if (error instanceof NotBegunError || error instanceof SignInRequired)
    return mayHaveArrived ? undefined : error;
  if (!wasTried) {
    // Only the request that opens a call is counted, and only over HTTP.
    if (!connection.overHttp || mayHaveBegun) return undefined;
    return new NotBegunError(`the call was not sent to its MCP server: ${messageOf(error)}`, {
      code: loss || !connection.client.transport ? 'capability_lost' : 'provider_rejected',
      cause: error,
    });
  }
  // Some servers say 400 where the spec has 404.
  const isStale = status === 400 && loss?.kind === 'forgotten' && /session/i.test(messageOf(error));
  if (mayHaveArrived && !isStale) return undefined;
  if (status === undefined)
    return new NotBegunError(`its MCP server cannot be reached: ${explain(error)}`, {
      code: 'capability_lost',
      cause: error,
    });
  const code = status === 429 ? 'provider_overloaded' : loss ? 'capability_lost' : 'provider_rejected';
  return new NotBegunError(`its MCP server turned the call away: ${explain(error)}`, { code, cause: error });
}

/**
 * Makes one request for a call. It is sent again only after a sign-in, and only if it was refused for want of one.
 * A `NotBegunError` speaks of this request alone: `call.mayHaveBegun` speaks of the call.
 */
export async function account<Reply>(
  lane: Lane,
  call: RelayedCall,
  send: (delivery: Delivery) => Promise<Reply>,
): Promise<Reply> {
  for (;;) {
    if (Abortable.isAborted(call.ctx)) throw call.ctx.signal.reason;
    if (!lane.connection.client.transport)
      throw new NotBegunError('its MCP server was lost', { code: 'capability_lost' });
    const delivery = new Delivery();
    try {
      const reply = await send(delivery);
      call.mayHaveBegun = true;
      return reply;
    } catch (error) {
      await lane.watch?.checkAfter(error);
      const refusal = refusalIn(error, delivery, lane, call);
      call.mayHaveBegun ||= !refusal;
      if (!(refusal instanceof SignInRequired)) throw refusal ?? error;
      await call.signIn(refusal);
    }
  }
}

/** The same, for a request that the SDK sends. */
export const request = <Reply>(
  lane: Lane,
  call: RelayedCall,
  send: Send<Reply>,
  signal = call.ctx.signal,
): Promise<Reply> => account(lane, call, (delivery) => attempt(lane, call, send, signal, delivery));
