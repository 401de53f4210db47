// One program that uses every part that must bundle. It is its own children too, by its first argument.
import assert from 'node:assert/strict';
import { connectProvider, createHost, defineTool } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { connectMcp, serveMcp, serveMcpStdio } from 'capbroker/mcp';
import { serveSessions } from 'capbroker/session';
import * as z from 'zod';

const tools = [
  defineTool({
    name: 'greet',
    input: z.object({ name: z.string() }),
    async run({ name }, ctx) {
      const { values } = await ctx.ask({ message: 'How?', schema: z.object({ word: z.string() }) });
      return `${values.word} ${name}`;
    },
  }),
  defineTool({
    name: 'twice',
    input: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] },
    run: ({ n }) => String(n * 2),
  }),
];
const self = (role) => ({ command: process.execPath, args: [process.argv[1], role] });
const newHost = () => createHost({ onInteraction: () => ({ action: 'accept', values: { word: 'Hello' } }) });
const textOf = ({ content }) => content[0].text;

async function check(host, prefix) {
  assert.equal(textOf(await host.call(`${prefix}greet`, { name: 'Ada' })), 'Hello Ada');
  assert.equal(textOf(await host.call(`${prefix}twice`, { n: 21 })), '42');
  await assert.rejects(host.call(`${prefix}twice`, { n: 'one' }), { code: 'invalid_arguments' });
}

async function hostOfTools() {
  const host = newHost();
  await connectProvider({ host, name: 'own', tools });
  return host;
}

const roles = {
  provider: () => connectProvider({ name: 'child', tools }),
  mcp: async () => serveMcpStdio({ host: await hostOfTools() }),
  async tools() {
    const [host, inner] = [newHost(), await hostOfTools()];
    await host.spawn({ name: 'child', ...self('provider') });
    const dialled = await connectProvider({ ...(await host.listen()), name: 'socket', tools });
    await connectMcp(host, { name: 'stdio', ...self('mcp') });
    const served = await serveMcp({ host: inner });
    const headers = { authorization: `Bearer ${served.token}` };
    await connectMcp(host, { name: 'http', url: served.url, headers });
    for (const prefix of ['child/', 'socket/', 'stdio/own__', 'http/own__']) await check(host, prefix);
    for (const part of [dialled, host, served, inner]) await part.close();
    console.log('tools work');
  },
  async conditions() {
    const host = createHost({ rules: [{ when: "args.n > 5 || !within('/a/b', '/a')", decision: 'deny' }] });
    await connectProvider({ host, name: 'own', tools });
    assert.equal(textOf(await host.call('twice', { n: 5 })), '10');
    await assert.rejects(host.call('twice', { n: 6 }), { code: 'denied' });
    await host.close();
    console.log('conditions work');
  },
  async sessions() {
    const host = await hostOfTools();
    const results = [];
    for (const [store, n] of [
      [undefined, 1],
      ['sessions.db', 2],
      ['sessions.db', 3],
    ]) {
      const server = await serveSessions({ host, store });
      const client = await SessionClient.createOrAttach({ ...server, id: 'main' });
      await client.run('twice', { n }, { callId: `call-${n}` });
      results.push(textOf((await client.getCall(store ? 'call-2' : 'call-1')).result));
      await server.close();
    }
    assert.deepEqual(results, ['2', '4', '4']);
    await host.close();
    console.log('sessions work');
  },
};

roles[process.argv[2]]().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
