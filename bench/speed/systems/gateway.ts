// The MCP SDK's client and server, with a third process between them.
import { mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Surroundings, System } from '../system.js';
import { mcp } from './mcp.js';

const folder = mkdtempSync(join(tmpdir(), 'capbroker-bench-'));
process.once('exit', () => rmSync(folder, { recursive: true }));

function through(argsFor: (server: Surroundings['tools']) => string[], prefix?: string): System {
  // The gateway logs each call. Apps keep that in a file.
  const { connect, serve } = mcp('stdio', { prefix, stderr: openSync(join(folder, 'stderr'), 'w') });
  return {
    serve,
    connect: (around) =>
      connect({
        ...around,
        tools: { command: process.execPath, args: [...process.execArgv, ...argsFor(around.tools)] },
      }),
  };
}

/** `capbroker mcp`, as it ships, with a config that only names the server. */
export const gateway = through((server) => {
  const config = join(folder, 'mcp.json');
  writeFileSync(config, JSON.stringify({ mcpServers: { bench: server } }));
  return ['dist/cli/src/main.js', 'mcp', '--config', config];
}, 'bench__');

export const bareRelay = through(({ command, args }) => [
  fileURLToPath(new URL('../relay.js', import.meta.url)),
  command,
  ...args,
]);
