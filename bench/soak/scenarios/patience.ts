import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, startCommand } from '../../command.js';
import type { Scenario } from '../scenario.js';

const EVERYTHING = resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const NO_TIMEOUT = 2 ** 31 - 1;

/** An MCP client, through `capbroker mcp`, to server-everything: a form that outlasts the SDK's 60 s in both directions. */
export const patience: Scenario = {
  name: 'patience',
  async run({ size, scratch, check }) {
    const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
    const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
    const config = join(scratch, 'config.json');
    // Shorter than the wait, so that a clock which ran on would end the call.
    const timeouts = { timeoutMs: 20_000 };
    writeFileSync(
      config,
      JSON.stringify({
        mcpServers: { everything: { command: process.execPath, args: [EVERYTHING] } },
        timeouts,
      }),
    );
    const { url, token, stop } = await startCommand(['mcp', '--config', config, '--http', '0']);
    const transports = {
      stdio: () =>
        new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', '--config', config] }),
      HTTP: () =>
        new StreamableHTTPClientTransport(new URL(url), {
          requestInit: { headers: { authorization: `Bearer ${token}` } },
        }),
    };
    const attempts = Object.entries(transports).flatMap(([way, transport]) =>
      ['2025', '2026'].map(async (revision) => {
        const mode = revision === '2025' ? 'legacy' : { pin: '2026-07-28' };
        const client = new Client(
          { name: 'soak', version: '1' },
          { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode } },
        );
        client.setRequestHandler('elicitation/create', () =>
          sleep(70_000 * Math.min(1, size), { action: 'accept' as const, content: { name: 'Slowpoke' } }),
        );
        await client.connect(transport());
        const started = performance.now();
        const result = await client.callTool(
          { name: 'everything__trigger-elicitation-request' },
          { timeout: NO_TIMEOUT },
        );
        const took = `${((performance.now() - started) / 1000).toFixed(1)} s`;
        check(
          `a late answer completes its call, ${revision} over ${way}`,
          !result.isError && JSON.stringify(result).includes('Slowpoke'),
          took,
        );
        await client.close();
      }),
    );
    await Promise.all(attempts).finally(stop);
  },
};
