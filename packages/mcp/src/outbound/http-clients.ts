import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import type { OwnerContext } from 'capbroker/host';
import { type Caller, isRecord, messageOf } from '#protocol';
import type { IncomingRequest } from '#transport';
import { authInfoOf } from './caller.js';
import type { SessionKeeper } from './client-session.js';
import { Gateway } from './gateway.js';
import { messageIn } from './http-body.js';
import { HttpSessions, refusal } from './http-sessions.js';
import { HttpListens } from './offerings/http-listens.js';
import { listenIn } from './offerings/listening.js';
import type { GatewayOptions } from './options.js';
import { endWithPass, onlyListens, type Pass } from './pass.js';
import { UNKNOWN_STATE } from './rounds.js';
import { withBoundedBacklog } from './unread.js';

/** The MCP clients of a host over HTTP. Whoever owns the port says who made each request. */
export interface HttpClients {
  respond(
    request: Request,
    incoming: IncomingRequest,
    caller: Caller | undefined,
    pass: Pass,
  ): Promise<Response>;
  /** Cancels their calls, and closes their sessions. */
  close(): Promise<void>;
}

const stateIn = (message: unknown) =>
  isRecord(message) && isRecord(message.params) ? message.params.requestState : undefined;

export function httpClients(
  options: GatewayOptions,
  owner: OwnerContext,
  keeper?: SessionKeeper,
): HttpClients {
  const gateway = new Gateway(options, owner, keeper);
  const modern = createMcpHandler(() => gateway.request(), {
    legacy: 'reject',
    // A plain reply would be silent until the tool ends, and clients give up on silence.
    responseMode: 'sse',
    onerror: (error) => owner.log('debug', `mcp: ${messageOf(error)}`),
  });
  const legacy = new HttpSessions(gateway);
  const listens = new HttpListens(gateway);
  const unwatch = gateway.onChange((change) => {
    modern.notify[`${change.list}Changed`]();
    listens.tell(change);
    legacy.tell(change);
  });
  const route = async (request: Request, parsedBody: unknown, caller: Caller | undefined) => {
    if (parsedBody === null || (await isLegacyRequest(request, parsedBody)))
      return legacy.fetch(request, parsedBody, caller);
    const listen = listenIn(parsedBody);
    if (listen) return listens.fetch(request, listen, caller);
    const state = stateIn(parsedBody);
    // Another person's is answered as one that never was.
    if (caller && typeof state === 'string' && !gateway.calls.rounds.holds(state, caller.id))
      return refusal(404, UNKNOWN_STATE);
    return modern.fetch(request, { parsedBody, authInfo: authInfoOf(caller) });
  };
  return {
    async respond(request, incoming, caller, pass) {
      const parsedBody = request.method === 'POST' ? await messageIn(incoming, owner) : undefined;
      if (parsedBody instanceof Response) return parsedBody;
      const isListening = onlyListens(request, parsedBody);
      if (isListening) endWithPass(pass, owner.clock);
      const response = await route(request, parsedBody, caller);
      return withBoundedBacklog(response, isListening ? () => pass.outgoing.destroy() : undefined);
    },
    async close() {
      unwatch();
      await Promise.all([gateway.close(), modern.close(), listens.close(), legacy.close()]);
    },
  };
}
