import { once } from 'node:events';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { scratch } from '../transports/bundle.js';

// A project with a copy of the built package. Within the repository, Bun would follow tsconfig.json to the source.
export const app = join(scratch, 'app');
cpSync('test/platforms/app', app, { recursive: true });
for (const part of ['package.json', 'dist'])
  cpSync(part, join(app, 'node_modules/capbroker', part), { recursive: true });
writeFileSync(join(app, 'package.json'), '{ "dependencies": { "capbroker": "*", "zod": "*" } }');
symlinkSync(resolve('node_modules'), join(scratch, 'node_modules'));

export async function serveHello(t) {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'hello', version: '1' });
    server.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'Hello' }] }));
    return server;
  });
  const server = createServer(toNodeHandler(handler));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}
