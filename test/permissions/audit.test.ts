// What an entry says, in memory, in a store, and in a ledger that has only the first five methods.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { connectProvider, createHost, toolResult } from 'capbroker';
import { Database } from '../../packages/session/src/store/database.js';
import { deferred, failureOf, nextEvent } from '../rig.js';
import { outcomeOf, raise, scratchFolder, sessionRig } from '../sessions/rig.js';

const MiB = 1024 * 1024;
const caller = { id: 'requester', roles: ['call'] };
const plain = (value) => JSON.parse(JSON.stringify(value));
const idsOf = (entries) => entries.map(({ id }) => id);
const tools = [
  { name: 'write', run: () => 'written' },
  { name: 'sulk', run: () => toolResult({ content: [], isError: true }) },
  { name: 'strict', input: { type: 'object', required: ['path'] }, run: () => 'ran' },
  {
    name: 'login',
    input: { type: 'object', properties: { password: { type: 'string', writeOnly: true } } },
    run: () => 'in',
  },
];

function fiveMethods() {
  const entries = [];
  return {
    grants: () => [],
    saveGrant() {},
    deleteGrant() {},
    record: (entry) => entries.unshift({ id: entries.length + 1, ...entry }),
    // It gives short pages, as one with a bound of its own would.
    audit: ({ sessionId, before = Infinity, limit }) =>
      entries
        .filter((entry) => entry.id < before && (sessionId ?? entry.sessionId) === entry.sessionId)
        .slice(0, limit > 100 ? 2 : limit),
  };
}

/** `settled` resolves once what has happened can be read. */
async function inMemory(t, options, ledger) {
  const host = createHost(options);
  if (ledger) host.attachLedger(ledger);
  await connectProvider({ host, name: 'p', tools });
  t.after(() => host.close());
  return { host, settled() {} };
}

async function inStore(t, host, options) {
  const rig = await sessionRig(t, { host, tools, ...options });
  return { ...rig, settled: () => rig.client.setPermissionMode('default') };
}

for (const [where, open] of Object.entries({ memory: inMemory, 'a store': inStore })) {
  test(`in ${where}, an entry has who asked for what, who agreed, and how it ended`, async (t) => {
    const { host, settled } = await open(t, {
      now: () => 7,
      rules: [{ tool: 'write', decision: 'ask', approvers: ['operator'] }],
      onPermission: () => ({ decision: 'allow', approver: 'operator', surface: 'desk' }),
    });
    const args = { text: 'x'.repeat(5_000) };
    await host.call('write', args, { caller, toolCallId: 'c', turnId: 't' });
    await host.call('sulk');
    await host.call('login', { password: 'open sesame' });
    await settled();
    const [login, sulked, { invocationId: _, digest: _digest, ...written }] = plain(host.audit());
    assert.deepEqual(written, {
      ...{ id: 1, at: 7, callId: 'c', turnId: 't', provider: 'p', tool: 'write', caller: 'requester', args },
      ...{ rule: '*/write', approvers: ['operator'], decision: 'allow', by: 'person', scope: 'once' },
      ...{ approver: 'operator', surface: 'desk' },
      outcome: { at: 7, state: 'completed', ran: 'yes', isError: false },
    });
    assert.deepEqual([sulked.outcome.isError, login.args], [true, { password: '[secret]' }]);
  });

  test(`in ${where}, a denial's reason is in its entry and reaches the caller`, async (t) => {
    const onPermission = () => ({ decision: 'deny', reason: 'not on a Friday' });
    const { host, settled } = await open(t, { rules: [{ decision: 'ask' }], onPermission });
    assert.match((await failureOf(host.call('write'))).message, /not on a Friday/);
    await settled();
    const [{ reason, outcome }] = host.audit();
    assert.deepEqual([reason, outcome.code, outcome.ran], ['not on a Friday', 'denied', 'no']);
  });

  test(`in ${where}, a call that ends before it is decided has one entry`, async (t) => {
    const thinking = deferred();
    const policy = (call) =>
      call.tool === 'write' ? (thinking.resolve(call) ?? new Promise(() => {})) : 'ask';
    const { host, settled } = await open(t, { policy });
    await failureOf(host.call('strict'));
    const cancelled = failureOf(host.call('write'));
    host.cancel((await thinking.promise).invocationId);
    await cancelled;
    await failureOf(host.call('missing'));
    await settled();
    assert.deepEqual(
      host.audit().map(({ decision, by, outcome }) => `${decision} ${by} ${outcome.code} ${outcome.ran}`),
      ['deny nobody cancelled no', 'deny nobody invalid_arguments no'],
    );
  });

  test(`in ${where}, an allow names its grant, and a revocation is an entry where a lapse is none`, async (t) => {
    const onPermission = ({ sessionId }) => ({ decision: 'allow', scope: sessionId ? 'session' : 'always' });
    const { host, settled } = await open(t, { rules: [{ decision: 'ask' }], onPermission });
    await host.call('sulk', {}, { sessionId: 'passing' });
    host.endSession('passing');
    for (const _ of [1, 2]) await host.call('write');
    const [{ id }] = host.grants();
    for (const _ of [1, 2]) host.revokeGrant(id, { approver: 'operator', surface: 5 });
    await settled();
    const [{ revoked, approver, surface, tool, argsDropped }, granted, ...rest] = host.audit();
    assert.deepEqual(
      [revoked, approver, surface, tool, argsDropped],
      [id, 'operator', undefined, 'write', undefined],
    );
    assert.deepEqual([granted.grantId, granted.rule, rest.length], [id, '*/*', 2]);
  });
}

const FILTERED = [
  [{}, [4, 3, 2, 1]],
  [{ sessionId: 'b' }, [2]],
  [{ callId: 'third' }, [3]],
  [{ caller: 'requester' }, [3, 1]],
  [{ approver: 'operator' }, [3]],
  [{ person: 'operator' }, [3, 2]],
  [{ provider: 'p', limit: 3 }, [4, 3, 2]],
  [{ provider: 'q' }, []],
  ...['write', 'p/write', 'p__write'].map((tool) => [{ tool }, [2, 1]]),
  [{ tool: 'q/write' }, []],
  [{ decision: 'deny' }, [4]],
  [{ by: 'default', limit: 1 }, [2]],
  [{ since: 20, until: 30 }, [3, 2]],
  [{ before: 3, caller: 'requester' }, [1]],
  [{ after: 1, limit: 2 }, [2, 3]],
  [{ caller: undefined, before: 2 }, [1]],
];
const WRONG = [
  { user: 'x' },
  { decision: 'maybe' },
  { by: '' },
  { since: 'today' },
  { until: '' },
  { limit: -1 },
];

for (const [where, open] of Object.entries({
  memory: inMemory,
  'a store': inStore,
  'a ledger that knows none of them': (t, options) => inMemory(t, options, fiveMethods()),
}))
  test(`the filters work in ${where}, and a wrong one is an error`, async (t) => {
    let now = 0;
    const { host, settled, overview, request } = await open(t, {
      now: () => now,
      rules: [
        { tool: 'sulk', decision: 'ask' },
        { tool: 'strict', decision: 'deny' },
      ],
      onPermission: () => ({ decision: 'allow', approver: 'operator' }),
    });
    for (const [tool, options] of [
      ['write', { caller }],
      ['write', { caller: { id: 'operator' }, sessionId: 'b' }],
      ['sulk', { caller, toolCallId: 'third' }],
      ['strict'],
    ]) {
      now += 10;
      await host.call(tool, {}, options).catch(() => {});
    }
    await settled();
    const known = /The filters are sessionId, .*caller, .*limit/;
    for (const reader of overview ? [host, overview] : [host]) {
      for (const [query, ids] of FILTERED)
        assert.deepEqual(idsOf(await reader.audit(query)), ids, JSON.stringify(query));
      for (const query of WRONG)
        await assert.rejects(async () => reader.audit(query), { name: 'TypeError', message: known });
    }
    assert.equal(host.audit({ limit: Infinity, tool: 'write' }).length, 2);
    for (const query of request ? [...WRONG, 'by=rule&by=mode'] : []) {
      const { status, body } = await request('GET', `/api/audit?${new URLSearchParams(query)}`);
      assert.equal(status, 400);
      assert.match(body.error.message, known);
    }
  });

test("`after` reads no further back in a ledger of one's own than it must", async (t) => {
  const ledger = fiveMethods();
  const { host } = await inMemory(t, {}, ledger);
  for (let count = 0; count < 10; count++) await host.call('write');
  const pages = t.mock.method(ledger, 'audit');
  assert.deepEqual([idsOf(host.audit({ after: 7 })), pages.mock.callCount()], [[8, 9, 10], 2]);
});

test('the trail in memory drops the oldest large arguments, and says so', async (t) => {
  const { host } = await inMemory(t, { rules: [{ decision: 'deny' }] });
  for (const size of [10, 12 * MiB, 12 * MiB, 12 * MiB, 33 * MiB])
    await failureOf(host.call('write', { text: 'x'.repeat(size) }));
  assert.deepEqual(
    host
      .audit({ after: 0 })
      .map(({ args, argsDropped, outcome }) => [argsDropped ?? args.text.length, outcome.code]),
    [10, true, 12 * MiB, 12 * MiB, true].map((kept) => [kept, 'denied']),
  );
});

test('arguments outlive their session and retain, up to maxAuditBytes', async (t) => {
  const { client, overview } = await inStore(
    t,
    {},
    { retain: { bytes: 1 }, limits: { maxAuditBytes: 250_000 } },
  );
  for (const size of [10, 100_000, 100_001, 100_002])
    await client.run('write', { text: 'x'.repeat(size) }, { callId: `c${size}` });
  await client.delete();
  const kept = async (options) =>
    (await overview.audit({ after: 0, ...options })).map(({ callId, args, argsDropped }) => [
      callId,
      argsDropped ?? args?.text.length,
    ]);
  assert.deepEqual(await kept(), [
    ['c10', 10],
    ['c100000', true],
    ['c100001', 100_001],
    ['c100002', 100_002],
  ]);
  assert.deepEqual((await kept({ brief: true })).at(-1), ['c100002', undefined]);
});

test("an outcome is written in the commit that ends its session's call", async (t) => {
  const { client } = await inStore(t, {});
  const run = t.mock.method(Database.prototype, 'run');
  await client.run('write');
  const commits = run.mock.calls
    .map((call) => call.arguments[0])
    .join('\n')
    .split('COMMIT');
  const ofTrail = commits.filter((sql) => /(INTO|UPDATE|FAIL|FROM) (audit|undecided)/.test(sql));
  assert.deepEqual(
    ofTrail.map((sql) => [/INSERT INTO calls/.test(sql), /SET ended = 1/.test(sql), /is_open = 0/.test(sql)]),
    [
      [true, false, false],
      [false, false, false],
      [false, true, true],
    ],
  );
});

test('closing the server leaves no entry without its outcome, in a session or outside one', async (t) => {
  const big = { text: 'x'.repeat(100_000) };
  const { host, client, server, serve } = await inStore(
    t,
    {
      rules: [{ tool: 'write', decision: 'ask' }],
      onPermission: (_call, { signal }) =>
        new Promise((resolve) => signal.addEventListener('abort', resolve)),
    },
    { store: join(scratchFolder(), 'sessions.db') },
  );
  const waiting = await raise(client, 'write');
  const stop = new AbortController();
  const outside = (tool, options) =>
    void failureOf(host.call(tool, big, { signal: stop.signal, ...options }));
  for (const [event, ...call] of [
    ['call_progress', 'hang', { sessionId: 's' }],
    ['call_progress', 'hang'],
    ['permission_request', 'write'],
  ]) {
    const begun = nextEvent(host, event);
    outside(...call);
    await begun;
  }
  await server.close();
  stop.abort();

  const again = await serve();
  const trail = await again.overview.audit();
  assert.deepEqual(
    trail
      .map(
        ({ sessionId = 'none', decision, by, outcome }) =>
          `${sessionId} ${decision} ${by} ${outcome.code} ${outcome.ran}`,
      )
      .sort(),
    [
      'none allow default outcome_unknown maybe',
      's allow default outcome_unknown maybe',
      's deny nobody capability_lost no',
    ],
  );
  for (const { callId, args, sessionId, outcome } of trail) {
    assert.deepEqual(args, callId === waiting.callId ? {} : big);
    if (sessionId) assert.equal(outcome.code, (await outcomeOf(again.client, { callId })).error.code);
  }
});

test('a call outside the sessions that waits on past its server has one entry, which is its real decision', async (t) => {
  const answer = deferred();
  const { host, runs, server, serve } = await inStore(
    t,
    { rules: [{ decision: 'ask' }], onPermission: () => answer.promise },
    { store: join(scratchFolder(), 'sessions.db') },
  );
  const asked = nextEvent(host, 'permission_request');
  const call = host.call('echo', { n: 1 });
  await asked;
  await server.close();
  const { client } = await serve();
  answer.resolve({ decision: 'allow', approver: 'operator' });
  await call;
  await client.setPermissionMode('default');
  assert.deepEqual(
    [
      runs,
      host.audit().map(({ decision, approver, args, outcome }) => [decision, approver, args, outcome.ran]),
    ],
    [['echo'], [['allow', 'operator', { n: 1 }, 'yes']]],
  );
});

test("a person's yes to a call outside the sessions counts only once it is in the store", async (t) => {
  const answer = deferred();
  const { host, runs, errors, settled } = await inStore(t, {
    rules: [{ decision: 'ask' }],
    onPermission: () => answer.promise,
  });
  const asked = nextEvent(host, 'permission_request');
  const call = failureOf(host.call('echo'));
  await asked;
  await settled();
  const { run } = Database.prototype;
  const full = t.mock.method(Database.prototype, 'run', function (sql, ...rest) {
    if (sql === 'COMMIT') throw Object.assign(new Error('database or disk is full'), { errcode: 13 });
    return run.call(this, sql, ...rest);
  });
  answer.resolve({ decision: 'allow' });
  assert.deepEqual([(await call).code, runs], ['store_failed', []]);
  full.mock.restore();
  await settled();
  assert.deepEqual(
    [host.audit()[0].decision, host.audit()[0].outcome.ran, errors.splice(0).length],
    ['allow', 'no', 1],
  );
});
