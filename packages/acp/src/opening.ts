import type { McpServer } from '@agentclientprotocol/sdk';
import { ServerError, SessionClient } from 'capbroker/client';
import type { McpServerEntry } from '#contract';
import type { SessionContext } from './context.js';

const pairs = (list: readonly { name: string; value: string }[]) =>
  Object.fromEntries(list.map(({ name, value }) => [name, value]));

function entryOf(server: McpServer): [string, McpServerEntry] {
  const name = server.name.replaceAll('/', '-');
  return 'command' in server
    ? [name, { command: server.command, args: server.args, env: pairs(server.env) }]
    : [name, { url: server.url, headers: pairs(server.headers) }];
}

/**
 * Creates the session on the server, or attaches to it. An editor passes its MCP servers unasked, so a person who
 * may not bring any gets a session without them, and this gives the words that say so.
 */
export async function openSession(
  cwd: string,
  servers: readonly McpServer[],
  signal: AbortSignal,
  { client, server, log }: SessionContext,
): Promise<string | undefined> {
  const request = { ...server, id: client.id, cwd, signal };
  try {
    await SessionClient.createOrAttach({ ...request, mcpServers: Object.fromEntries(servers.map(entryOf)) });
    return undefined;
  } catch (error) {
    if (servers.length === 0 || !(error instanceof ServerError && error.code === 'forbidden')) throw error;
    await SessionClient.createOrAttach(request);
    const notice = `This session goes on without the editor's MCP servers. ${error.message}`;
    log('warn', `session ${client.id}: ${notice}`);
    return notice;
  }
}
