import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { systemClock } from '#protocol';
import { resolveSessionLimits } from '../../packages/session/src/limits.js';
import { decode, encode } from '../../packages/session/src/store/database.js';
import { openStore } from '../../packages/session/src/store/store.js';
import { scratchFile } from '../command.js';
import { sessionRig } from './rig.js';

async function storeWith(t, ...sessionIds) {
  const settings = { clock: systemClock, log() {}, limits: resolveSessionLimits(), retain: undefined };
  const store = await openStore(undefined, settings);
  t.after(() => {
    store.stopWriting();
    store.db.close();
  });
  for (const id of sessionIds) await store.writer.request(() => store.sessions.insert({ id }));
  return store;
}

function start({ calls }, sessionId, callId) {
  const summary = { sessionId, callId, tool: 'echo' };
  return calls.start({ summary, name: 'echo', invocationId: callId, admitted: false }, {});
}

const logOf = ({ log }, sessionId) =>
  log.page(sessionId, 0).map(({ id, data }) => `${id} ${JSON.parse(data).callId}`);

test('of the changes in one transaction, only those that fail are lost', async (t) => {
  const store = await storeWith(t, 'one', 'two');
  const changes = [
    () => start(store, 'one', 'a'),
    () => start(store, 'one', 'a'),
    () => start(store, 'two', 'b'),
    () => start(store, 'missing', 'c'),
    () => store.calls.admit(999, { sessionId: 'one', callId: 'unknown' }, undefined),
    () => {
      start(store, 'one', 'd');
      throw new Error('after its write');
    },
    () => start(store, 'one', 'e'),
  ];
  const fates = await Promise.allSettled(changes.map((change) => store.writer.request(change)));
  assert.deepEqual(
    fates.flatMap(({ status }, at) => (status === 'fulfilled' ? [at] : [])),
    [0, 2, 6],
  );
  assert.deepEqual([logOf(store, 'one'), logOf(store, 'two')], [['1 a', '2 e'], ['1 b']]);
  assert.equal(store.calls.has('one', 'd'), false);
});

test('an admission that finds no call is refused, though it shares its statement with one that does', async (t) => {
  const store = await storeWith(t, 'one');
  const position = await store.writer.request(() => start(store, 'one', 'a'));
  const admit = (at) => store.writer.request(() => store.calls.admit(at, {}, undefined));
  const fates = await Promise.allSettled([admit(position), admit(position + 1)]);
  assert.deepEqual(
    fates.map(({ status }) => status),
    ['fulfilled', 'rejected'],
  );
  assert.equal(store.db.number('SELECT admitted FROM calls'), 1);
});

test('an admission in the same transaction as its start is kept, with its holder and record', async (t) => {
  const store = await storeWith(t, 'one');
  let position = 0;
  await Promise.all([
    store.writer.request(() => (position = start(store, 'one', 'a'))),
    store.writer.request(() => start(store, 'one', 'b')),
    store.writer.request(() => store.calls.admit(position, { tool: 'later' }, 'instance')),
  ]);
  const admitted = 'SELECT count(*) FROM calls WHERE admitted';
  assert.equal(store.db.number(admitted), 1);
  const whole = "call_id = 'a' AND holder = 'instance' AND record ->> 'tool' = 'later'";
  assert.equal(store.db.number(`${admitted} AND ${whole}`), 1);
});

/** A call that the app makes is not held for its session's write, which may wait behind a large value. */
const auditOrders = [
  [['open'], ['expect'], ['record']],
  [['open', 'record']],
  [['expect'], ['open'], ['record']],
  [['expect'], ['open', 'record']],
  [['expect', 'open', 'record']],
  [['expect'], ['record', 'open']],
  [['record'], ['open']],
];

for (const order of auditOrders)
  test(`a call has one audit entry, written once, after ${order.join(' and then ')}`, async (t) => {
    const { audit, writer } = await storeWith(t);
    const call = { at: 1, invocationId: 'a', tool: 'echo', provider: 'p', digest: 'd' };
    const entry = { ...call, decision: 'allow', by: 'person' };
    const ifCutOff = { ...call, decision: 'deny', by: 'nobody' };
    const writes = {
      open: () => audit.open(ifCutOff, { n: 1 }, 1),
      expect: () => audit.expect(ifCutOff),
      record: () => audit.record(entry),
    };
    const ran = [];
    const write = (name) => writer.request(() => ran.push(name) && writes[name]());
    for (const transaction of order) await Promise.all(transaction.map(write));
    await writer.request(() => audit.settle('a', { state: 'completed', ran: 'yes', at: 2 }));
    const entries = audit.search({ limit: 9 }).map(({ decision, args }) => [decision, args]);
    assert.deepEqual([entries, audit.unsettled(), ran], [[['allow', { n: 1 }]], [], order.flat()]);
  });

test('a burst of changes over two turns shares one commit', async (t) => {
  const store = await storeWith(t, 'one');
  const before = store.writer.transactions;
  const burst = (name) =>
    Array.from({ length: 20 }, (_, n) => store.writer.request(() => start(store, 'one', name + n)));
  const first = burst('a');
  await setImmediate();
  await Promise.all([...first, ...burst('b')]);
  assert.equal(store.writer.transactions - before, 1);
});

test('a change reads what earlier ones in its transaction wrote', async (t) => {
  const store = await storeWith(t, 'one');
  const [, seen] = await Promise.all([
    store.writer.request(() => start(store, 'one', 'a')),
    store.writer.request(() => [store.calls.has('one', 'a'), store.log.lastId('one')]),
  ]);
  assert.deepEqual(seen, [true, 1]);
});

test('bytes, and what looks like them, are read back as they were written', () => {
  const value = { list: [{ data: Uint8Array.of(1, 2) }] };
  assert.deepEqual([...decode(encode(value)).list[0].data], [1, 2]);
  for (const alike of [{ a: [{ $bytes: 'AQI=' }] }, { $$bytes: 1 }, { $ref: '#' }])
    assert.deepEqual(decode(encode(alike)), alike);
});

test('many calls at once each keep their own arguments, result and audit entry', async (t) => {
  const { client, server, serve } = await sessionRig(t, { store: scratchFile(undefined, 'sessions.db') });
  const numbers = Array.from({ length: 75 }, (_, n) => n);
  await Promise.all(numbers.map((n) => client.run('echo', { n }, { callId: `c${n}` })));
  await server.close();

  const { client: again, overview } = await serve();
  const entries = await overview.audit({ limit: 100 });
  assert.equal(entries.length, numbers.length);
  for (const n of numbers) {
    const { args, result } = await again.getCall(`c${n}`);
    const entry = entries.find(({ callId }) => callId === `c${n}`);
    assert.deepEqual([args, result.structuredContent, entry.args], [{ n }, { n }, { n }]);
    assert.equal(entry.outcome.state, 'completed');
  }
});
