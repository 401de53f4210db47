import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { connectMcp } from 'capbroker/mcp';
import { CLI, scratchFile, serving } from '../command.js';
import { textOf } from '../rig.js';
import { allText, clientOver, ERAS, EVERYTHING, hostFor, isAlive, quirky } from './rig.js';

const commandFor = (config) => ({
  command: process.execPath,
  args: [CLI, 'mcp', '--config', scratchFile(config)],
});

for (const era of Object.keys(ERAS)) {
  test(`a ${era} client reaches server-everything through capbroker mcp, with its form and its URL step`, async (t) => {
    const asked = [];
    const onElicit = (params) =>
      asked.push(params) &&
      (params.url ? { action: 'accept' } : { action: 'accept', content: { name: 'Ada', integer: 7 } });
    const client = await clientOver(
      t,
      new StdioClientTransport(commandFor({ mcpServers: { everything: EVERYTHING } })),
      { era, onElicit },
    );
    client.onerror = assert.fail;
    assert.match(allText(await client.callTool({ name: 'everything__trigger-elicitation-request' })), /Ada/);
    await client.callTool({
      name: 'everything__trigger-url-elicitation',
      arguments: { url: 'https://example.com/pay' },
    });
    assert.deepEqual(
      [Object.keys(asked[0].requestedSchema.properties).length, asked[1].url],
      [13, 'https://example.com/pay'],
    );
  });
}

test('connectMcp speaks 2026 over stdio, where sessions share one process', async (t) => {
  const { host } = hostFor(t, {
    onInteraction: ({ message }, { sessionId }) => ({ action: 'accept', values: { v: sessionId + message } }),
  });
  const server = await connectMcp(host, { name: 'outer', ...commandFor({ mcpServers: { q: quirky() } }) });
  const ask = async (sessionId) =>
    JSON.parse(textOf(await host.call('q__ask', { message: sessionId }, { sessionId }))).content.v;
  assert.equal(await ask('a'), 'aa');
  const pid = Number(textOf(await host.call('q__pid')));
  await server.close();
  assert.equal(isAlive(pid), false);
});

test('capbroker mcp writes nothing but protocol, and leaves at the end of its input', {
  timeout: 60_000,
}, async (t) => {
  const config = scratchFile({ mcpServers: { q: quirky(), broken: { command: 'no-such-program' } } });
  const params = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'pipe', version: '1' },
  };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`;
  const child = spawn(process.execPath, [CLI, 'mcp', '--config', config, '--verbose']);
  t.after(() => child.kill());
  const [stdout, closed] = [text(child.stdout), once(child, 'close')];
  child.stdin.write(input);
  // A slow server is not waited for, so the client stays until each has been heard of.
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
    if (/Starting up!/.test(stderr) && /mcpServers\.broken.*not found/.test(stderr)) child.stdin.end();
  });
  assert.deepEqual([await closed, JSON.parse(await stdout).result.serverInfo.name], [[0, null], 'capbroker']);
});

test('capbroker mcp --http serves behind a token', async (t) => {
  const { url, token } = await serving(t, [
    'mcp',
    '--http',
    '0',
    '--config',
    scratchFile({ mcpServers: { q: quirky() } }),
  ]);
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'outer', url, headers: { authorization: `Bearer ${token}` } });
  assert.ok(isAlive(Number(textOf(await host.call('q__pid')))));
});
