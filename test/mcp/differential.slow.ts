// A client sees through capbroker what it sees directly, apart from name prefixes.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import * as sdk2 from '@modelcontextprotocol/client';
import { StdioClientTransport as Stdio2 } from '@modelcontextprotocol/client/stdio';
import { Client as Client1 } from 'mcp-sdk-1/client/index.js';
import { StdioClientTransport as Stdio1 } from 'mcp-sdk-1/client/stdio.js';
import { StreamableHTTPClientTransport as Http1 } from 'mcp-sdk-1/client/streamableHttp.js';
import { ElicitRequestSchema } from 'mcp-sdk-1/types.js';
import { CLI, scratchFile, serving } from '../command.js';
import { deferred } from '../rig.js';
import { newFolder, reference } from './real-rig.js';
import { ERAS } from './rig.js';
import { TOURS } from './tours.js';

const PREFIX = 'real__';
const TOOLS_CHANGED = 'notifications/tools/list_changed';
let count = 0;
/** 2026 clients of one name would share a session. */
const info = () => ({ name: `tester ${++count}`, version: '1' });
const capabilities = { elicitation: { form: {}, url: {} } };

const second = (era) => ({
  create: () => new sdk2.Client(info(), { capabilities, versionNegotiation: { mode: ERAS[era] } }),
  Stdio: Stdio2,
  Http: sdk2.StreamableHTTPClientTransport,
  elicitation: 'elicitation/create',
  callTool: (client, params, options) => client.callTool(params, options),
  isModern: era === '2026',
});
const SDK_1 = {
  create: () => new Client1(info(), { capabilities }),
  Stdio: Stdio1,
  Http: Http1,
  elicitation: ElicitRequestSchema,
  callTool: (client, params, options) => client.callTool(params, undefined, options),
};
const SDK_2 = second('2025');
/** Each client, and the one that goes directly in its place. The published servers do not speak 2026. */
const CLIENTS = {
  'SDK 1': [SDK_1, SDK_1],
  'SDK 2': [SDK_2, SDK_2],
  'SDK 2 in 2026': [second('2026'), SDK_2],
};

/** Everything that a client sees on its tour of a server. */
async function tourOf(name, home, kind, transport, prefix) {
  const client = kind.create();
  const [seen, asked, notices] = [[], [], new Map()];
  const noticeOf = (method) => notices.get(method) ?? notices.set(method, deferred()).get(method);
  client.fallbackNotificationHandler = async ({ method, params }) => noticeOf(method).resolve(params);
  client.setRequestHandler(kind.elicitation, ({ params }) => {
    asked.push(params);
    // As a form would. The gateway fills in a default that is left out, and the server does not.
    const shown = Object.entries(params.requestedSchema.properties).flatMap(([name, field]) =>
      field.default === undefined ? [] : [[name, field.default]],
    );
    return { action: 'accept', content: { name: 'Someone', check: true, ...Object.fromEntries(shown) } };
  });
  const see = async (what, reply) => {
    const outcome = await Promise.resolve(reply).catch(({ code, message }) => ({ error: code, message }));
    seen.push([what, outcome]);
    return outcome;
  };
  await client.connect(transport);
  try {
    const offered = client.getServerCapabilities();
    const listOf = async (capability, list, key) => (offered[capability] ? (await client[list]())[key] : []);
    // A gateway greets a client even while its server is starting, and says when the server has joined.
    if (kind.isModern) await client.listen({ toolsListChanged: true });
    while ((await client.listTools()).tools.length === 0) {
      await noticeOf(TOOLS_CHANGED).promise;
      notices.delete(TOOLS_CHANGED);
    }
    await see('tools', listOf('tools', 'listTools', 'tools'));
    await see('resources', listOf('resources', 'listResources', 'resources'));
    await see('templates', listOf('resources', 'listResourceTemplates', 'resourceTemplates'));
    await see('prompts', listOf('prompts', 'listPrompts', 'prompts'));
    const named = (bare) => prefix + bare;
    await TOURS[name]({
      client,
      home,
      see,
      named,
      asked,
      call: (tool, args = {}, options?) =>
        see(tool, kind.callTool(client, { name: named(tool), arguments: args }, options)),
      heard: (method) => noticeOf(method).promise,
      watch: (uri) =>
        kind.isModern ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }),
    });
    if (name === 'everything' && !kind.isModern)
      seen.logged = await noticeOf('notifications/message').promise;
    return Object.assign(seen, { instructions: client.getInstructions() });
  } finally {
    await client.close();
  }
}

/** Takes out the prefix, the time of day, and the fields that only one of the revisions has. */
function comparable(value, isModern) {
  const isEnvelope = (key) =>
    key.startsWith('io.modelcontextprotocol/') ||
    ['resultType', 'ttlMs', 'cacheScope', 'execution'].includes(key);
  return JSON.parse(JSON.stringify(value), (key, part) => {
    if (isModern && (isEnvelope(key) || (key === '_meta' && Object.keys(part).length === 0)))
      return undefined;
    if (typeof part !== 'string') return part;
    return (key === 'name' ? part.replace(PREFIX, '') : part).replace(/\d+:\d\d:\d\d(\s[AP]M)?/, 'some time');
  });
}

for (const name of Object.keys(TOURS))
  test(`server-${name}`, async (t) => {
    const home = newFolder();
    const args = { everything: ['stdio'], filesystem: [home], memory: [] }[name];
    const real = reference(home, name, args, { MEMORY_FILE_PATH: join(home, 'memory.jsonl') });
    const config = scratchFile({ mcpServers: { real } });
    const { url, token } = await serving(t, [
      'serve',
      '--config',
      config,
      '--store',
      scratchFile(undefined, 'store.db'),
    ]);
    const command = (...args) => ({
      command: process.execPath,
      args: [CLI, 'mcp', ...args],
      stderr: 'ignore',
    });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    const ways = {
      'capbroker mcp': ({ Stdio }) => new Stdio(command('--config', config)),
      'capbroker serve': ({ Http }) => new Http(new URL('/mcp', url), { requestInit }),
      'capbroker mcp --url': ({ Stdio }) => new Stdio(command('--url', url, '--token', token)),
    };
    const direct = new Map();
    for (const kind of [SDK_1, SDK_2])
      direct.set(kind, await tourOf(name, home, kind, new kind.Stdio({ ...real, stderr: 'ignore' }), ''));

    for (const [client, [kind, standIn]] of Object.entries(CLIENTS))
      for (const [way, transportOf] of Object.entries(ways))
        await t.test(`looks the same to ${client} through ${way}`, { timeout: 120_000 }, async () => {
          const expected = direct.get(standIn);
          const seen = await tourOf(name, home, kind, transportOf(kind), PREFIX);
          assert.deepEqual(comparable(seen, kind.isModern), comparable(expected, kind.isModern));
          // A gateway that is only now starting has them if its server is quick, which a busy machine decides.
          if (way !== 'capbroker mcp')
            assert.ok((seen.instructions ?? '').includes(expected.instructions?.trim() ?? ''));
          if (!kind.isModern) assert.deepEqual(seen.logged, expected.logged);
        });
  });
