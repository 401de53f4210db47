import { type Server, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { type Caller, onAbort, randomId } from '#protocol';
import type { Change } from '../offerings/offerings.js';
import { authInfoOf } from './caller.js';
import type { ClientSession } from './client-session.js';
import type { Gateway } from './gateway.js';
import { type Member, Roster } from './roster.js';
import { isSessionless, serveSessionless } from './sessionless.js';

export const refusal = (status: number, message: string, headers?: Record<string, string>) =>
  Response.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, { status, headers });

interface Connected extends Member {
  readonly session: ClientSession;
  readonly server: Server;
  readonly transport: WebStandardStreamableHTTPServerTransport;
}

/** The HTTP sessions of 2025 clients. Without a session, a server has no way to elicit from them. */
export class HttpSessions {
  readonly #clients = new Roster<Connected>();

  constructor(private readonly gateway: Gateway) {}

  async fetch(request: Request, parsedBody: unknown, caller: Caller | undefined): Promise<Response> {
    if (isSessionless(request, parsedBody))
      return serveSessionless(this.gateway.request('legacy'), request, parsedBody, caller);
    const id = request.headers.get('mcp-session-id');
    const client = id === null ? await this.#start(caller?.id) : this.#clients.find(caller?.id, id);
    if (!client) return refusal(404, 'This session has ended. Initialize a new one.');
    const response = await client.transport.handleRequest(request, {
      parsedBody,
      authInfo: authInfoOf(caller),
    });
    // Most clients leave without a word, and the end of their stream of notifications is the only sign.
    if (request.method === 'GET' && response.ok) {
      const leave = client.session.attend();
      if (request.signal.aborted) leave(true);
      else onAbort(request.signal, () => leave(true));
    }
    return response;
  }

  tell(change: Change): void {
    for (const { server } of this.#clients.all()) this.gateway.tell(server, change);
  }

  close(): Promise<void> {
    return this.#clients.close();
  }

  async #start(person: string | undefined): Promise<Connected> {
    const id = randomId(16);
    const session = this.gateway.clients.newSession();
    const server = this.gateway.connection('legacy', session, () => this.#clients.remove(person, id));
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessioninitialized: () => void this.#clients.add(id, client),
    });
    const dismiss = () => Promise.allSettled([server.close(), session.end()]);
    const client: Connected = { person, session, server, transport, dismiss };
    await server.connect(transport);
    return client;
  }
}
