import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { connectMcp } from 'capbroker/mcp';
import { shelf } from './library-rig.js';

const A = 'file:///docs/a';
const child = (era) => ({
  name: 'lib',
  command: process.execPath,
  args: [resolve('test/mcp/library.mjs'), era],
});

for (const era of ['2025', '2026'])
  test(`a subscription outlives the crash of a ${era} server, and a read waits for its restart`, async (t) => {
    const { host, client } = await shelf(t, {});
    await connectMcp(host, { ...child(era), keepSpare: false });
    const { call, read, watch, told } = await client({ over: 'stdio' });
    const states = [];
    host.on('health_changed', ({ provider }) => states.push(provider.state));
    await watch(A);
    assert.equal((await call('lib__crash', {})).isError, true);
    assert.equal(await read(A), `library: ${A}`);
    await Promise.all([told('resources/updated'), told('resources/list_changed')]);
    assert.deepEqual([...new Set(states)], ['restarting', 'up']);
    await call('lib__touch', { uri: A });
    await told('resources/updated', 2);
    await call('lib__log', { data: 'x' });
    await told('message', 2);
  });

test('a log of a process that two sessions have used goes to neither', async (t) => {
  const { host, client } = await shelf(t, {});
  await connectMcp(host, { ...child('2025'), maxConnections: 1 });
  const [one, other] = [await client({ over: 'stdio' }), await client({ over: 'stdio' })];
  await one.call('lib__log', { data: 'first' });
  await other.call('lib__log', { data: 'second' });
  await one.uris();
  assert.deepEqual([one.notices.map(({ params }) => params.data), other.notices], [['first', 'first'], []]);
});

test('a client has at most 1,000 subscriptions, and room again when it ends one', async (t) => {
  const { host, client } = await shelf(t, {});
  await connectMcp(host, { ...child('2025'), keepSpare: false });
  const { watch, mcp } = await client({ over: 'stdio' });
  for (let page = 0; page < 100; page++)
    await Promise.all(Array.from({ length: 10 }, (_, at) => watch(`file:///${page}/${at}`)));
  await assert.rejects(watch(A), /may have 1000 subscriptions/);
  await mcp.unsubscribeResource({ uri: 'file:///0/0' });
  await watch(A);
});
