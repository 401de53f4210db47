import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { type ElicitRequestFormParams, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { BLOB_BYTES, FORM, listenOnLoopback, makeBlob, makeRows, type System, summary } from '../system.js';

// One object for every call, so that the SDK can reuse whatever it compiles from it.
const requestedSchema: ElicitRequestFormParams['requestedSchema'] = {
  type: 'object',
  properties: { target: { type: 'string' }, replicas: { type: 'integer' }, confirm: { type: 'boolean' } },
  required: ['target', 'replicas', 'confirm'],
};

/** The SDK gives every request one shared signal, whose listeners pile up in `fetch` and slow it down. */
const unsignalledFetch = (url: string | URL, init?: RequestInit) => fetch(url, { ...init, signal: null });

function createTools(): McpServer {
  const server = new McpServer({ name: 'bench', version: '1' });
  const blob = makeBlob();
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  server.registerTool('blob', {}, () => ({
    content: [{ type: 'resource', resource: { uri: 'bench:blob', blob: blob.toString('base64') } }],
  }));
  server.registerTool('table', {}, () => ({ content: [], structuredContent: { rows: makeRows() } }));
  server.registerTool('form', {}, async (ctx) => {
    const { content } = await ctx.mcpReq.elicitInput({ message: FORM.message, requestedSchema });
    return { content: [{ type: 'text', text: summary(content) }] };
  });
  return server;
}

/** The official SDK, in the 2025 revision that its client speaks by default. HTTP keeps one session. */
export function mcp(
  transport: 'stdio' | 'http',
  { prefix = '', stderr }: { prefix?: string; stderr?: number } = {},
): System {
  return {
    async connect({ answer, tools, startTools }) {
      const client = new Client(
        { name: 'bench', version: '1' },
        { capabilities: { elicitation: { form: {} } } },
      );
      client.setRequestHandler('elicitation/create', async (_request, ctx) => ({
        action: 'accept',
        content: await answer(ctx.mcpReq),
      }));
      await client.connect(
        transport === 'stdio'
          ? new StdioClientTransport({ ...tools, stderr, maxBufferSize: 4 * BLOB_BYTES })
          : new StreamableHTTPClientTransport(new URL(`http://${await startTools()}`), {
              fetch: unsignalledFetch,
            }),
      );
      const call = async (name: string, args = {}) =>
        (await client.callTool({ name: prefix + name, arguments: args })).content[0];
      const textOf = (block: Awaited<ReturnType<typeof call>>) => block?.type === 'text' && block.text;
      return {
        echo: (text) => call('echo', { text }).then(textOf),
        form: () => call('form').then(textOf),
        async blob() {
          const block = await call('blob');
          return (
            block?.type === 'resource' &&
            'blob' in block.resource &&
            Buffer.from(block.resource.blob, 'base64')
          );
        },
        table: async () => (await client.callTool({ name: `${prefix}table` })).structuredContent,
        close: () => client.close(),
      };
    },

    async serve() {
      if (transport === 'stdio')
        return createTools()
          .connect(new StdioServerTransport())
          .then(() => undefined);
      const session = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
      await createTools().connect(session);
      return listenOnLoopback(
        createServer(
          { keepAliveTimeout: 600_000 },
          (request, response) => void session.handleRequest(request, response),
        ),
      );
    },
  };
}
