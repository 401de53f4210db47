import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHost } from 'capbroker';
import fc from 'fast-check';
import * as z from 'zod';
import { RecentMap } from '../packages/host/src/recent-map.js';
import { deferred, failureOf, rig } from './rig.js';

const echo = { name: 'echo', run: (args) => args };
const service = { serviceId: 'index', version: '1' };
const services = [{ ...service, methods: { find: (input, ctx) => ctx.progress({ current: 1 }) ?? input } }];
const CALL_EVENTS = [
  'call_started',
  'call_progress',
  'call_ended',
  'permission_request',
  'permission_resolved',
];

test('a listener cannot change the arguments that run', async (t) => {
  const { host } = await rig(t, { tools: [echo] });
  host.on('call_started', ({ call }) => {
    call.args.to[0] = 'other';
  });
  assert.deepEqual((await host.call('echo', { to: ['first'] })).structuredContent, { to: ['first'] });
});

test("a policy that edits the arguments denies the call, and a prompt's edits change nothing", async (t) => {
  const policy = ({ args }) => (args.edit && delete args.to ? 'allow' : 'ask');
  const onPermission = ({ args }) => args.to.sort() && { decision: 'allow' };
  const { host } = await rig(t, { tools: [echo], policy, onPermission });
  await assert.rejects(host.call('echo', { edit: true, to: [] }), { code: 'denied' });
  assert.deepEqual((await host.call('echo', { to: ['b', 'a'] })).structuredContent.to, ['b', 'a']);
});

test('arguments that cannot be sent are refused at once, and cannot be mended after the policy has looked', async (t) => {
  const policy = t.mock.fn(async () => 'allow');
  const { host } = await rig(t, { tools: [echo], policy });
  const args = { to: () => {} };
  const call = failureOf(host.call('echo', args));
  args.to = 'unjudged';
  assert.match((await call).message, /args\.to is a function/);
  assert.equal(policy.mock.callCount(), 0);
});

test('host.cancel ends a call that waits on its policy, and its late answer is no decision', async (t) => {
  const ruling = deferred();
  const seen = deferred();
  const { host } = await rig(t, { tools: [echo], policy: (call) => seen.resolve(call) ?? ruling.promise });
  const call = failureOf(host.call('echo', {}, { permissionTimeoutMs: 1_000 }));
  host.cancel((await seen.promise).invocationId);
  assert.deepEqual([(await call).code, (await call).ran, host.stats().invocations], ['cancelled', 'no', 0]);
  ruling.resolve('allow');
  await new Promise(setImmediate);
  assert.deepEqual(
    host.audit().map(({ decision, by, outcome }) => [decision, by, outcome.code]),
    [['deny', 'nobody', 'cancelled']],
  );
});

test('a service call appears in the events, waits for the journal, and is not put to the policy', async (t) => {
  const { host } = await rig(t, { provider: { services }, policy: () => 'deny' });
  const seen = [];
  for (const name of CALL_EVENTS)
    host.on(name, ({ call }) => seen.push([name, call.tool, call.service.method]));
  const journal = t.mock.fn(async () => {});
  host.attachSink('kept', { journal });
  host.attachSink('broken', { journal: () => Promise.reject(new Error('no room')) });
  const find = (sessionId, input) => host.callService({ ...service, method: 'find', input, sessionId });

  const input = { word: 'a' };
  const found = find('kept', input);
  input.word = 'b';
  assert.deepEqual(await found, { word: 'a' });
  assert.deepEqual(journal.mock.calls[0].arguments[0].args, { word: 'a' });
  assert.deepEqual(
    seen,
    CALL_EVENTS.slice(0, 3).map((name) => [name, 'index.find', 'find']),
  );
  await assert.rejects(find('broken'), { code: 'store_failed', ran: 'no', message: /no room/ });
  assert.deepEqual(host.audit(), []);
});

test('a ledger or a logger that rejects is as harmless as one that throws', async (t) => {
  const lines = [];
  const reject = (line) => lines.push(line) && Promise.reject(new Error('it is down'));
  const { host } = await rig(t, {
    tools: [echo],
    policy: () => 'ask',
    onPermission: () => ({ decision: 'allow', scope: 'always' }),
    logger: { error: reject, warn: reject, info: reject },
  });
  const down = () => Promise.reject(new Error('the ledger is down'));
  assert.throws(() => host.attachLedger({ grants: down }), /must return a list/);
  await host.call('echo');
  host.attachLedger({ grants: () => [], audit: () => [], record: down, saveGrant: down, deleteGrant: down });
  await host.call('echo');
  assert.equal(host.revokeGrant(host.grants()[0].id), true);
  await new Promise(setImmediate);
  assert.equal(lines.filter((line) => line.includes('the ledger is down')).length, 4);
});

test('host.own gives a class instance back whole, and closes it once', async () => {
  class Adapter {
    #closes = 0;
    get closes() {
      return this.#closes;
    }
    async close() {
      this.#closes++;
    }
  }
  const host = createHost();
  const [early, late] = [
    await host.own(async () => new Adapter()),
    await host.own(async () => new Adapter()),
  ];
  const frozen = await host.own(async () => Object.freeze({ name: 'kept', close: async () => {} }));
  await early.close();
  await host.close();
  assert.deepEqual([early.closes, late.closes, late instanceof Adapter, frozen.name], [1, 1, true, 'kept']);
});

test('pairings are forgotten in the order of their last use', () => {
  const step = fc.tuple(fc.constantFrom('set', 'take'), fc.constantFrom(...'abcde'));
  const property = fc.property(fc.array(step, { size: 'medium' }), (steps) => {
    const [map, model] = [new RecentMap(3), new Map()];
    for (const [at, [act, key]] of steps.entries()) {
      if (act === 'take') assert.equal(map.take(key), model.get(key));
      else map.set(key, at);
      model.delete(key);
      if (act === 'set') model.set(key, at);
      if (model.size > 3) model.delete([...model.keys()][0]);
    }
  });
  fc.assert(property, { seed: 1 });
});

for (const encoding of ['cbor', 'json']) {
  test(`over ${encoding}, a result or arguments past maxValues fail their own call, and name the limit`, async (t) => {
    const many = { name: 'many', run: ({ count }) => Array(count).fill({}) };
    const { host } = await rig(t, {
      tools: [many, echo],
      provider: { encoding },
      limits: { maxValues: 1e6 },
    });
    const message = /limits\.maxValues \(1000000\)/;
    await assert.rejects(host.call('many', { count: 250_000 }), {
      code: 'limit_exceeded',
      ran: 'yes',
      message,
    });
    await assert.rejects(host.call('echo', { list: Array(250_000).fill({}) }), {
      code: 'limit_exceeded',
      ran: 'no',
      message,
    });
    assert.equal((await host.call('many', { count: 50_000 })).structuredContent.length, 50_000);
  });
}

const listsOfText = {
  zod: z.object({ list: z.array(z.string()) }),
  'JSON Schema': { type: 'object', properties: { list: { type: 'array', items: { type: 'string' } } } },
};
for (const [kind, input] of Object.entries(listsOfText)) {
  test(`a tool's ${kind} input lists every fault of small arguments, and the first of large ones`, async (t) => {
    const { host } = await rig(t, { tools: [{ ...echo, input }] });
    const faultsIn = async (count) =>
      (await failureOf(host.call('echo', { list: Array(count).fill(0) }))).message;
    assert.match(await faultsIn(7), /and 2 more/);
    assert.doesNotMatch(await faultsIn(5_000), /more/);
    assert.equal(
      (await host.call('echo', { list: Array(5_000).fill('a') })).structuredContent.list.length,
      5_000,
    );
  });
}
