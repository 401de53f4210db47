import type { Writable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { getRequestListener } from '@hono/node-server';
import type { OwnerContext } from 'capbroker/host';
import { type Caller, hasRight, messageOf, SERVER_TOKEN } from '#protocol';
import {
  type AuthenticateCaller,
  checkAuthenticate,
  type HttpOptions,
  httpAccess,
  type IncomingRequest,
  identify,
  refusalOfRequest,
  serveHttp,
} from '#transport';
import type { SessionKeeper } from './client-session.js';
import { type HttpClients, httpClients } from './http-clients.js';
import { refusal } from './http-sessions.js';
import type { GatewayOptions, McpOptions } from './options.js';

/** Where a host is offered to MCP clients over HTTP, and how. */
export interface ServeMcpOptions extends McpOptions, HttpOptions {
  /** Lets in others than the holder of `token`, and says who they are. They need the role `call`. */
  readonly authenticate?: AuthenticateCaller;
}

/** A host that is being served over Streamable HTTP. */
export interface McpEndpoint extends AsyncDisposable {
  readonly url: string;
  /** Clients send it as `Authorization: Bearer`. */
  readonly token: string;
  /** Cancels its clients' calls. The host stays open. */
  close(): Promise<void>;
}

const PATH = '/mcp';

const mayNotCall = ({ id }: Caller) =>
  refusal(403, `${id} does not have the role call, which an MCP client needs.`);

async function listen(
  options: ServeMcpOptions & GatewayOptions,
  owner: OwnerContext,
  keeper: SessionKeeper | undefined,
) {
  const { authenticate } = options;
  const { port, hostname, token, rules } = httpAccess(options);
  const gate = { token, authenticate, clock: owner.clock, log: owner.log };
  // A session server's own token has the same id, and could not approve a call that seemed to be its own.
  const namesOwnToken = authenticate !== undefined && keeper === undefined;
  const clients = httpClients(options, owner, keeper);
  const onerror = (error: unknown) => owner.log('debug', `mcp: ${messageOf(error)}`);

  const respond = async (
    request: Request,
    { incoming, outgoing }: { readonly incoming: IncomingRequest; readonly outgoing: Writable },
  ) => {
    const header = (name: string) => request.headers.get(name) ?? undefined;
    const forbidden = refusalOfRequest({ origin: header('origin'), host: header('host') }, rules);
    if (forbidden) return refusal(403, forbidden);
    const caller = await identify(incoming.headers, gate);
    if (!caller)
      return refusal(
        401,
        `The token is missing or wrong. Send ${authenticate ? 'yours' : "this server's"} as "Authorization: Bearer TOKEN".`,
        { 'www-authenticate': 'Bearer' },
      );
    if (!hasRight(caller, 'call')) return mayNotCall(caller);
    if (new URL(request.url).pathname !== PATH) return refusal(404, `MCP is served at ${PATH}.`);
    const isOwn = caller === SERVER_TOKEN;
    const isUnchanged = isOwn
      ? undefined
      : async () => isDeepStrictEqual(await identify(incoming.headers, gate), caller);
    return clients.respond(request, incoming, isOwn && !namesOwnToken ? undefined : caller, {
      outgoing,
      isUnchanged,
    });
  };
  // Hono would cut off a client that is still sending a refused body, before it has read the refusal.
  const adapting = { overrideGlobalObjects: false, autoCleanupIncoming: false, errorHandler: onerror };
  const server = await serveHttp({ port, hostname }, getRequestListener(respond, adapting), owner.log).catch(
    (error) => clients.close().then(() => Promise.reject(error)),
  );
  const close = async () => {
    await Promise.all([clients.close(), server.close()]);
  };
  return { url: server.url + PATH, token, close };
}

/** MCP for a port that is another server's, which has checked the token of each request. */
export function mountMcp(keeper: SessionKeeper, options: GatewayOptions): Promise<HttpClients> {
  return options.host.own(async (owner) => {
    const clients = httpClients(options, owner, keeper);
    return {
      respond: async (request, incoming, caller, pass) =>
        caller && !hasRight(caller, 'call')
          ? mayNotCall(caller)
          : clients.respond(request, incoming, caller, pass),
      // The stop has just ended what its clients wait for, and those replies must get out first.
      close: () => new Promise(setImmediate).then(() => clients.close()),
    } satisfies HttpClients;
  });
}

/** `serveMcp`, with its clients' sessions kept by a session server that has a token of its own. */
export async function serveMcpBeside(
  keeper: SessionKeeper | undefined,
  options: ServeMcpOptions & GatewayOptions,
): Promise<McpEndpoint> {
  if (typeof options?.host?.own !== 'function')
    throw new TypeError('serveMcp needs a host, from createHost().');
  checkAuthenticate(options.authenticate);
  const endpoint = await options.host.own((owner) => listen(options, owner, keeper));
  return { ...endpoint, [Symbol.asyncDispose]: endpoint.close };
}

/**
 * Offers a host's tools to MCP clients of either revision: by default on a free port of 127.0.0.1, with a
 * fresh token. Closing the host closes it too.
 */
export function serveMcp(options: ServeMcpOptions): Promise<McpEndpoint> {
  return serveMcpBeside(undefined, options);
}
