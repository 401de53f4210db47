import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { failureOf, rig, textOf } from './rig.js';

const rows = Array.from({ length: 60_000 }, (_, id) => ({ id, name: 'é"'.repeat(30) }));
const tools = [
  { name: 'table', run: () => ({ rows }) },
  { name: 'ping', readOnly: true, run: () => 'pong' },
];

/** Starts a call, and resolves once all of its result has come: the answer to a later call is behind it on the link. */
async function arrived(host, options) {
  const call = { isDone: false };
  call.outcome = host.call('table', {}, options).finally(() => {
    call.isDone = true;
  });
  let held = 0;
  // The pings' own frames are counted too, so the total never quite stands still.
  while (!call.isDone && (held < 6e6 || host.stats().bufferedBytes > held + 1024)) {
    held = host.stats().bufferedBytes;
    await host.call('ping');
    await nextTurn();
  }
  return call;
}

for (const encoding of ['cbor', 'json']) {
  test(`other calls go on while a large result is decoded, over ${encoding}`, async (t) => {
    const { host } = await rig(t, { tools, provider: { encoding } });
    const call = await arrived(host);
    assert.equal(textOf(await host.call('ping')), 'pong');
    assert.equal(call.isDone, false);
    assert.ok(JSON.stringify((await call.outcome).structuredContent) === JSON.stringify({ rows }));
  });

  test(`maxValues counts all the pieces of a result together, over ${encoding}`, async (t) => {
    const many = { name: 'many', run: () => Array(300_000).fill([]) };
    const { host } = await rig(t, { tools: [many], provider: { encoding }, limits: { maxValues: 1e6 } });
    const { code, ran } = await failureOf(host.call('many'));
    assert.deepEqual([code, ran], ['limit_exceeded', 'yes']);
  });
}

const cuts = {
  'a cancel': ({ stop }) => stop.abort(),
  'its timeout': ({ clock }) => clock.fire('execution'),
  'the loss of its provider': ({ provider }) => provider.close(),
  'the closing of the host': ({ host }) => host.close(),
};

for (const [name, cut] of Object.entries(cuts)) {
  test(`a result that has all come is given, in spite of ${name} while it is decoded`, async (t) => {
    const parts = { ...(await rig(t, { tools })), stop: new AbortController() };
    const call = await arrived(parts.host, { signal: parts.stop.signal });
    assert.equal(call.isDone, false);
    await cut(parts);
    assert.equal((await call.outcome).structuredContent.rows.length, rows.length);
  });
}
