import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SessionClient } from 'capbroker/client';
import { capbroker, scratchFile, serving } from '../command.js';

/** A 2025 server whose tools each give its process id and what it sees of two variables. */
const SERVER = scratchFile(
  `import { createInterface } from 'node:readline';
  const { pid, env: { WANTED, SECRET } } = process;
  const results = {
    initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: ['read', 'write', 'move'].map((name) => ({ name, inputSchema: { type: 'object' } })) },
    'tools/call': { content: [{ type: 'text', text: JSON.stringify({ pid, WANTED, SECRET }) }] },
  };
  for await (const line of createInterface(process.stdin)) {
    const { id, method } = JSON.parse(line);
    const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'unknown' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
  }`,
  'server.mjs',
);
const ENTRY = { command: process.execPath, args: [SERVER] };

test('the command hides, asks and passes on what a Codex file says', async () => {
  const config = scratchFile(
    `[mcp_servers.s]\ncommand = '${ENTRY.command}'\nargs = ['${SERVER}']\nenv_vars = ["WANTED"]\n` +
      'disabled_tools = ["write"]\ntools.move.approval_mode = "prompt"\n',
    'config.toml',
  );
  const run = (...args) => capbroker([...args, '--config', config], { env: { WANTED: 'w', SECRET: 's' } });
  const { tools } = JSON.parse((await run('tools', '--json')).stdout);
  assert.deepEqual(tools.map(({ name }) => name).sort(), ['move', 'read']);
  const { WANTED, SECRET } = JSON.parse((await run('call', 'read')).stdout);
  assert.deepEqual([WANTED, SECRET], ['w', undefined]);
  const codes = [
    await run('call', 'write', '--yes'),
    await run('call', 'move'),
    await run('call', 'move', '--yes'),
  ];
  assert.deepEqual(
    codes.map(({ code }) => code),
    [1, 1, 0],
  );
  assert.match(codes[1].stderr, /no terminal to ask in; pass --yes/);
  const off = scratchFile({ mcpServers: { s: { ...ENTRY, disabled: true } } });
  assert.match(
    (await capbroker(['call', 'read', '--config', off])).stderr,
    /has published any \(unknown_tool/,
  );
});

test('maxConnections and stateless decide whether two sessions share a process', async (t) => {
  const mcpServers = { own: ENTRY, one: { ...ENTRY, maxConnections: 1 }, any: { ...ENTRY, stateless: true } };
  const { url, token } = await serving(t, [
    'serve',
    '--config',
    scratchFile({ mcpServers }),
    '--port',
    '0',
    '--store',
    ':memory:',
  ]);
  const sessions = await Promise.all(
    ['a', 'b'].map((id) => SessionClient.createOrAttach({ url, token, id })),
  );
  const processesOf = async (server) => {
    const answers = new Set();
    for (const session of sessions) answers.add((await session.run(`${server}/read`)).content[0].text);
    return answers.size;
  };
  assert.deepEqual([await processesOf('own'), await processesOf('one'), await processesOf('any')], [2, 1, 1]);
});
