// Some 2025 clients drop the session id that they were given, and some never initialize.
import {
  isInitializeRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { type Caller, onAbort } from '#protocol';
import { authInfoOf } from './caller.js';

export const isSessionless = ({ method, headers }: Request, parsedBody: unknown): boolean =>
  method === 'POST' && !headers.has('mcp-session-id') && ![parsedBody].flat().some(isInitializeRequest);

/** Answers one POST with a server of its own, which knows nothing of its client but who their person is. */
export async function serveSessionless(
  server: Server,
  request: Request,
  parsedBody: unknown,
  caller: Caller | undefined,
): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  onAbort(request.signal, () => void server.close());
  return transport.handleRequest(request, { parsedBody, authInfo: authInfoOf(caller) });
}
