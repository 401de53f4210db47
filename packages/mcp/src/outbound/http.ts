import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import type { OwnerContext } from 'capbroker/host';
import { messageOf } from '#protocol';
import {
  bearsToken,
  type HttpOptions,
  httpAccess,
  type IncomingRequest,
  refusalOfRequest,
  serveHttp,
} from '#transport';
import { Gateway, type McpOptions } from './gateway.js';
import { messageIn } from './http-body.js';
import { HttpSessions, refusal } from './http-sessions.js';

/** Where a host is offered to MCP clients over HTTP, and how. */
export interface ServeMcpOptions extends McpOptions, HttpOptions {}

/** A host that is being served over Streamable HTTP. */
export interface McpEndpoint extends AsyncDisposable {
  readonly url: string;
  /** Clients send it as `Authorization: Bearer`. */
  readonly token: string;
  /** Cancels its clients' calls. The host stays open. */
  close(): Promise<void>;
}

const PATH = '/mcp';

async function listen(options: ServeMcpOptions, owner: OwnerContext) {
  const { port, hostname, token, rules } = httpAccess(options);
  const gateway = new Gateway(options, owner);
  const onerror = (error: unknown) => owner.log('debug', `mcp: ${messageOf(error)}`);
  const modern = createMcpHandler(() => gateway.request(), {
    legacy: 'reject',
    // A plain reply would be silent until the tool ends, and clients give up on silence.
    responseMode: 'sse',
    onerror,
  });
  const legacy = new HttpSessions(gateway);

  const respond = async (request: Request, { incoming }: { readonly incoming: IncomingRequest }) => {
    const header = (name: string) => request.headers.get(name) ?? undefined;
    const forbidden = refusalOfRequest({ origin: header('origin'), host: header('host') }, rules);
    if (forbidden) return refusal(403, forbidden);
    if (!bearsToken(header('authorization'), token))
      return refusal(
        401,
        'The token is missing or wrong. Send this server\'s as "Authorization: Bearer TOKEN".',
        {
          'www-authenticate': 'Bearer',
        },
      );
    if (new URL(request.url).pathname !== PATH) return refusal(404, `MCP is served at ${PATH}.`);
    const parsedBody = request.method === 'POST' ? await messageIn(incoming, owner) : undefined;
    if (parsedBody instanceof Response) return parsedBody;
    return parsedBody === null || (await isLegacyRequest(request, parsedBody))
      ? legacy.fetch(request, parsedBody)
      : modern.fetch(request, { parsedBody });
  };
  // Hono would cut off a client that is still sending a refused body, before it has read the refusal.
  const adapting = { overrideGlobalObjects: false, autoCleanupIncoming: false, errorHandler: onerror };
  const server = await serveHttp({ port, hostname }, getRequestListener(respond, adapting), owner.log);
  const unwatch = gateway.onToolsChanged(() => {
    modern.notify.toolsChanged();
    legacy.toolsChanged();
  });
  const close = async () => {
    unwatch();
    gateway.close();
    await Promise.all([server.close(), modern.close(), legacy.close()]);
  };
  return { url: server.url + PATH, token, close };
}

/**
 * Offers a host's tools to MCP clients of either revision: by default on a free port of 127.0.0.1, with a
 * fresh token. Closing the host closes it too.
 */
export async function serveMcp(options: ServeMcpOptions): Promise<McpEndpoint> {
  if (typeof options?.host?.own !== 'function')
    throw new TypeError('serveMcp needs a host, from createHost().');
  const endpoint = await options.host.own((owner) => listen(options, owner));
  return { ...endpoint, [Symbol.asyncDispose]: endpoint.close };
}
