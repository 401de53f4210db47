import assert from 'node:assert/strict';
import { connectProvider, createHost } from 'capbroker';

const host = createHost();
const tools = [{ name: 'echo', run: (args) => args }];
const args = { text: 'x'.repeat(3_000_000) };
for (const [name, where] of Object.entries({ web: {}, local: { socketPath: `${process.pid}.sock` } })) {
  const { url, token } = await host.listen(where);
  await assert.rejects(connectProvider({ url, token: 'wrong', name, tools }), { code: 'unauthorized' });
  await connectProvider({ url, token, name, tools, reconnect: false });
  assert.deepEqual((await host.call(`${name}/echo`, args)).structuredContent, args);
}
await host.close();
console.log('done');
