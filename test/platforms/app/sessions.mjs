import assert from 'node:assert/strict';
import { connectProvider, createHost } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { serveSessions } from 'capbroker/session';

const host = createHost();
const tidy = { name: 'tidy', run: async (_args, ctx) => (await ctx.ask({ message: 'Sure?' })).action };
await connectProvider({ host, name: 'app', tools: [tidy] });
let runs = 0;
for (const _ of ['first', 'reopened']) {
  const server = await serveSessions({ host, store: `${process.pid}.db` });
  const client = await SessionClient.createOrAttach({ url: server.url, token: server.token, id: 'main' });
  const onRequest = ({ interactionId }) => {
    runs++;
    return client.answer(interactionId, { action: 'accept' });
  };
  assert.equal((await client.run('tidy', {}, { callId: 'c1', onRequest })).content[0].text, 'accept');
  await server.close();
}
assert.equal(runs, 1);
await host.close();
console.log('done');
