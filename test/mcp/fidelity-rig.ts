import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { connectMcp, serveMcpStdio } from 'capbroker/mcp';
import { Client as OldClient } from 'mcp-sdk-1/client/index.js';
import { habitsRemote, resultOf } from './habits.mjs';
import { clientOver, hostFor } from './rig.js';

export const DONE = { content: [{ type: 'text', text: 'done' }] };

/** A host with one server, `s`. `reply` gives the text that answers a call, and `calls` has the params of each. */
export async function behind(t, tools, { reply = () => resultOf(DONE), modern, ...hostOptions } = {}) {
  const { host, lines } = hostFor(t, hostOptions);
  const calls = [];
  const says = {
    'tools/list': resultOf({ tools }),
    'tools/call': ({ params }) => calls.push(params) && reply(params),
  };
  await connectMcp(host, { name: 's', ...(await habitsRemote(t, 'json', { modern, says })) });
  return { host, lines, calls };
}

async function pipesTo(host) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  await serveMcpStdio({ host, input, output });
  return { input, output };
}

async function transportTo(host) {
  const { input, output } = await pipesTo(host);
  return new StdioServerTransport(output, input);
}

export const CLIENTS = {
  async 'SDK 1'(t, host) {
    const client = new OldClient({ name: 'tester', version: '1' });
    t.after(() => client.close());
    await client.connect(await transportTo(host));
    return client;
  },
  'SDK 2': async (t, host) => clientOver(t, await transportTo(host)),
  'SDK 2 in 2026': async (t, host) => clientOver(t, await transportTo(host), { era: '2026' }),
};

/** Gives a function that sends a request, whose params may be JSON text, and resolves with the reply. */
export async function rawClient(host, protocolVersion = '2025-11-25') {
  const { input, output } = await pipesTo(host);
  const lines = createInterface(output)[Symbol.asyncIterator]();
  let id = 0;
  const request = async (method, params = {}) => {
    const json = typeof params === 'string' ? params : JSON.stringify(params);
    input.write(`{"jsonrpc":"2.0","id":${++id},"method":"${method}","params":${json}}\n`);
    for (;;) {
      const reply = JSON.parse((await lines.next()).value);
      if (reply.id === id) return reply;
    }
  };
  await request('initialize', {
    protocolVersion,
    capabilities: {},
    clientInfo: { name: 'raw', version: '1' },
  });
  return request;
}
