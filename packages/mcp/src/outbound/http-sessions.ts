import { type Server, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { randomId } from '#protocol';
import type { Gateway } from './gateway.js';

/** Clients rarely say goodbye. Past this many, the one that was heard from longest ago must start afresh. */
const MOST_SESSIONS = 1_000;

export const refusal = (status: number, message: string, headers?: Record<string, string>) =>
  Response.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, { status, headers });

/** The HTTP sessions of 2025 clients. Without a session, a server has no way to elicit from them. */
export class HttpSessions {
  /** In order of last use. */
  readonly #open = new Map<string, { server: Server; transport: WebStandardStreamableHTTPServerTransport }>();

  constructor(private readonly gateway: Gateway) {}

  async fetch(request: Request, parsedBody: unknown): Promise<Response> {
    const id = request.headers.get('mcp-session-id');
    if (id === null) return this.#start(request, parsedBody);
    const session = this.#open.get(id);
    if (!session) return refusal(404, 'This session has ended. Initialize a new one.');
    this.#open.delete(id);
    this.#open.set(id, session);
    return session.transport.handleRequest(request, { parsedBody });
  }

  toolsChanged(): void {
    for (const { server } of this.#open.values()) server.sendToolListChanged().catch(() => {});
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ server }) => server.close()));
  }

  async #start(request: Request, parsedBody: unknown): Promise<Response> {
    const server = this.gateway.connection('legacy', () => this.#open.delete(transport.sessionId ?? ''));
    const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => randomId(16),
      onsessioninitialized: async (id) => {
        this.#open.set(id, { server, transport });
        const [oldest] = this.#open.values();
        if (this.#open.size > MOST_SESSIONS) await oldest?.server.close();
      },
    });
    await server.connect(transport);
    return transport.handleRequest(request, { parsedBody });
  }
}
