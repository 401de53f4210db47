import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { connectMcp, serveMcp } from 'capbroker/mcp';
import { openSessions } from 'capbroker/session';
import { ManualClock } from 'capbroker/testkit';
import fc from 'fast-check';
import { deferred, failureOf, nextEvent, textOf } from '../rig.js';
import { hanging, memoChild, memoOverHttp, recall } from './memo-rig.js';
import { clientOver, hostFor, isAlive } from './rig.js';

async function webHost(t, options = {}, hostOptions = {}, serverOptions = {}) {
  const rig = hostFor(t, hostOptions);
  const web = await memoOverHttp(t, serverOptions);
  await connectMcp(rig.host, { name: 'm', url: web.url, ...options });
  return { ...rig, web };
}

/** Resolves once a call that is made next has come to the gate. */
const atGate = (host) => nextEvent(host, 'call_phase', ({ phase }) => phase === 'admitting');

test("a session keeps its own process through another's slow call and its crash, and none is left", async (t) => {
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'm', ...memoChild(), maxConnections: 2 });
  const a = await recall(host, 'a', 'mine');
  const { ended } = await hanging(host, 'b');
  const b = await recall(host, 'b');
  assert.deepEqual([(await recall(host, 'a')).value, b.value], ['mine', null]);
  await Promise.all([failureOf(host.call('crash', {}, { sessionId: 'b' })), ended]);
  assert.equal(host.health()[0].state, 'up');
  const [again, still] = [await recall(host, 'b'), await recall(host, 'a')];
  assert.deepEqual([again.restarted, still.restarted, still.value], [true, false, 'mine']);
  await host.close();
  assert.deepEqual(
    [a, b, again].filter(({ connection }) => isAlive(connection)),
    [],
  );
});

test('a first call finds a connection ready, and a host with one session starts no second', async (t) => {
  const { host, web } = await webHost(t);
  assert.equal((await recall(host, undefined)).connection, 'm1');
  assert.equal(web.made, 1);
  await recall(host, 'a');
  await web.until(() => web.made === 3);
  assert.equal((await recall(host, 'b')).connection, 'm3');

  const alone = await webHost(t, { keepSpare: false });
  await recall(alone.host, 'a');
  await recall(alone.host, 'a');
  assert.equal(alone.web.made, 1);
});

test('at the cap the longest idle makes way, and is told so in its next result alone', async (t) => {
  const { host, web } = await webHost(t, { maxConnections: 2 });
  for (const session of ['a', 'b', 'a', 'c']) await recall(host, session, session);
  const seen = [await recall(host, 'a'), await recall(host, 'b'), await recall(host, 'b')];
  assert.deepEqual(
    seen.map(({ value, restarted }) => [value, restarted]),
    [
      ['a', false],
      [null, true],
      [null, false],
    ],
  );
  assert.equal(web.most, 2);
});

test('a call that waits for a connection has not run, whichever way it ends', async (t) => {
  const clock = new ManualClock();
  const runs = [];
  const { host } = await webHost(
    t,
    { maxConnections: 2 },
    { scheduleTimeout: clock.scheduleTimeout },
    { onRun: ({ set }) => runs.push(set) },
  );
  const [a] = [await hanging(host, 'a'), await hanging(host, 'b')];
  const waiting = async (set, options) => {
    const there = atGate(host);
    const outcome = recall(host, 'c', set, options).catch((error) => error);
    await there;
    await new Promise(setImmediate);
    return { outcome };
  };
  const stop = new AbortController();
  const calls = [
    await waiting(1, { signal: stop.signal }),
    await waiting(2, { timeoutMs: 10 }),
    await waiting(3, { deadlineMs: 20 }),
  ];
  const patient = await waiting(4);
  stop.abort();
  clock.advance(20);
  const errors = await Promise.all(calls.map(({ outcome }) => outcome));
  assert.deepEqual(
    errors.map(({ code, ran }) => `${code} ${ran}`),
    ['cancelled no', 'timed_out no', 'timed_out no'],
  );
  assert.match(errors[1].message, /maxConnections/);
  a.stop.abort();
  assert.equal((await patient.outcome).value, 4);
  assert.deepEqual(runs.filter(Boolean), [4]);
});

test("a server's own timeoutMs stands between the call's and the host's", async (t) => {
  const clock = new ManualClock();
  const { host } = await webHost(
    t,
    { timeoutMs: 20 },
    { timeoutMs: 10, scheduleTimeout: clock.scheduleTimeout },
  );
  await hanging(host);
  await hanging(host, undefined, { timeoutMs: 30 });
  assert.deepEqual(
    clock.pending('execution').map(({ ms }) => ms),
    [20, 30],
  );
});

test("a call that waits for permission, or is denied, takes nobody's place", async (t) => {
  const [asked, verdict] = [deferred(), deferred()];
  const rules = [{ tool: 'hang', decision: 'ask' }];
  const onPermission = () => asked.resolve() ?? verdict.promise;
  const { host } = await webHost(t, { maxConnections: 2 }, { rules, onPermission });
  for (const session of ['a', 'b']) await recall(host, session, session);
  const denied = failureOf(host.call('hang', {}, { sessionId: 'c' }));
  await asked.promise;
  assert.equal((await recall(host, 'a')).value, 'a');
  verdict.resolve(false);
  assert.equal((await denied).code, 'denied');
  assert.equal((await recall(host, 'b')).value, 'b');
});

test('a session that ends gives up its connection, and its id starts afresh', async (t) => {
  const { host, web } = await webHost(t, { keepSpare: false });
  const sessions = await openSessions({ host });
  const client = await sessions.session('s');
  await client.run('memo', { set: 'secret' });
  await client.delete();
  await web.until(() => !web.sessions.has('m1'));
  const next = await recall(host, 's');
  assert.deepEqual([next.value, next.restarted, host.health()[0].state], [null, false, 'up']);
});

test('a session that ends while its call waits, or whose call gives up, leaves no connection', async (t) => {
  const clock = new ManualClock();
  const { host, web } = await webHost(t, { keepSpare: false }, { scheduleTimeout: clock.scheduleTimeout });
  await recall(host, 'a');
  const whileStarting = (act) => {
    web.intercept = ({ method }) => void (method === 'initialize' && act());
  };
  whileStarting(() => host.endSession('b'));
  await recall(host, 'b');
  await web.until(() => web.sessions.size === 1);

  const stop = new AbortController();
  whileStarting(() => stop.abort());
  await failureOf(recall(host, 'c', 1, { signal: stop.signal }));
  while (clock.pending('idle').length === 0) await new Promise(setImmediate);
  clock.fire('idle');
  await web.until(() => !web.sessions.has('m3'));
  assert.deepEqual([...web.sessions.keys()], ['m1']);
});

test('behind the gateway each client keeps its state, and a 2025 one gives it up as it leaves', async (t) => {
  const { host, web } = await webHost(t);
  const { url, token } = await serveMcp({ host });
  const join = async (era) => {
    const transport = new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    });
    const client = await clientOver(t, transport, { era });
    const memo = async (set) =>
      JSON.parse(textOf(await client.callTool({ name: 'memo', arguments: { set } })));
    return { transport, memo };
  };
  const [old, modern] = [await join('2025'), await join('2026')];
  const { connection } = await old.memo('old');
  assert.deepEqual([(await modern.memo('new')).was, (await modern.memo()).value], [null, 'new']);
  await old.transport.terminateSession();
  await web.until(() => !web.sessions.has(connection));
});

test('with maxConnections: 1 all share one in turn, and a stream of calls starves nobody', async (t) => {
  const holds = new Map([1, 2].map((set) => [set, { reached: deferred(), go: deferred() }]));
  const order = [];
  const onRun = ({ set }) =>
    order.push(set) && (holds.get(set)?.reached.resolve() ?? holds.get(set)?.go.promise);
  const { host, web } = await webHost(t, { maxConnections: 1 }, {}, { onRun });
  const first = recall(host, 'a', 1);
  await holds.get(1).reached.promise;
  const calls = [recall(host, 'b', 'b'), recall(host, 'a', 2)];
  await holds.get(2).reached.promise;
  holds.get(1).go.resolve();
  await first;
  const there = atGate(host);
  calls.push(recall(host, 'a', 3));
  await there;
  holds.get(2).go.resolve();
  assert.equal((await Promise.all(calls))[0].was, 2);
  assert.deepEqual([order, web.made], [[1, 2, 'b', 3], 1]);
});

test('a stateless server gets another connection only while it is busy, and gives it up when idle', async (t) => {
  const clock = new ManualClock();
  const { host, web } = await webHost(t, { stateless: true }, { scheduleTimeout: clock.scheduleTimeout });
  for (const session of ['a', 'b', 'c']) await recall(host, session);
  assert.equal(web.made, 1);
  await hanging(host, 'a');
  const { connection, restarted } = await recall(host, 'b');
  assert.deepEqual([connection, restarted], ['m2', false]);
  clock.fire('idle');
  await web.until(() => web.sessions.size === 1);
});

test('a connection whose call was cut off is not given to another session, since that call may yet ask', async (t) => {
  const { host, web } = await webHost(t, { stateless: true });
  web.intercept = ({ method }, response) => method === 'tools/call' && response.destroy();
  assert.equal((await failureOf(recall(host, 'a'))).ran, 'maybe');
  web.intercept = undefined;
  assert.equal((await recall(host, 'b')).connection, 'm2');
  assert.equal((await recall(host, 'a')).connection, 'm1');
});

test('a program that cannot run twice serves each session afresh, and the log names the remedy', async (t) => {
  const { host, lines } = hostFor(t);
  const free = await memoOverHttp(t);
  const LOCK = new URL(free.url).port;
  free.close();
  await connectMcp(host, { name: 'm', ...memoChild({ LOCK }), keepSpare: false });
  await recall(host, 'a', 'mine');
  assert.equal((await recall(host, 'b')).value, null);
  assert.match(lines.join('\n'), /EADDRINUSE.*set maxConnections: 1/s);
});

test('an HTTP server that refuses one more session costs the others nothing', async (t) => {
  const { host, web } = await webHost(t, { keepSpare: false });
  await recall(host, 'a', 'mine');
  web.intercept = ({ method }, response) => method === 'initialize' && response.writeHead(503).end();
  const { code, ran, message } = await failureOf(recall(host, 'b'));
  assert.deepEqual([code, ran, (await recall(host, 'a')).value], ['capability_lost', 'no', 'mine']);
  assert.match(message, /503/);
});

test('a tool that one session switches on is listed, and a new connection changes nothing', async (t) => {
  const { host } = await webHost(t);
  let changes = 0;
  host.on('tools_changed', () => changes++);
  await recall(host, 'a');
  await host.call('grow', {}, { sessionId: 'b' });
  await host.waitForTool('grown');
  await recall(host, 'c');
  assert.deepEqual([textOf(await host.call('grown', {}, { sessionId: 'b' })), changes], ['"grown"', 1]);
});

for (const roots of ['follow', 'per-call']) {
  test(`a server that reads its roots (${roots}) has each session's folder from the first call`, async (t) => {
    const { host } = hostFor(t);
    await connectMcp(host, {
      name: 'm',
      ...memoChild({ ROOTS: roots }),
      hostPathAccess: 'cwd',
      maxConnections: 1,
    });
    for (const cwd of [resolve('a b#'), resolve('c')])
      assert.deepEqual((await recall(host, cwd, 1, { cwd })).roots, [pathToFileURL(cwd).href]);
    assert.deepEqual((await recall(host, 'none')).roots, []);
  });
}

test('without hostPathAccess a server is told of no folder', async (t) => {
  const { host } = await webHost(t, {}, {}, { roots: 'per-call' });
  assert.equal((await recall(host, 'a', 1, { cwd: resolve('.') })).roots, 'refused');
});

test('however calls, cancels, endings and expiries interleave, state stays with its session or its loss is told', async (t) => {
  const session = fc.constantFrom('a', 'b', 'c', 'd');
  const step = fc.record({
    session,
    does: fc.constantFrom('call', 'call', 'call', 'cancel', 'end', 'expire'),
    ticks: fc.nat(3),
  });
  const rounds = fc.array(fc.uniqueArray(step, { selector: (one) => one.session }), {
    minLength: 3,
    maxLength: 6,
  });
  const check = async (maxConnections, script) => {
    const runs = [];
    const { host, web } = await webHost(t, { maxConnections }, {}, { onRun: ({ set }) => runs.push(set) });
    const [known, unrun] = [new Map(), []];
    let count = 0;
    const play = async ({ session, does, ticks }) => {
      const [set, stop] = [`${session}${++count}`, new AbortController()];
      const calling = recall(host, session, set, { signal: stop.signal }).catch((error) => error);
      for (let tick = 0; tick < ticks; tick++) await new Promise(setImmediate);
      if (does === 'cancel') stop.abort();
      const outcome = await calling;
      if (outcome.ran === 'no') unrun.push(set);
      else if (outcome.ran) known.delete(session);
      if (outcome instanceof Error) return assert.equal(does, 'cancel', outcome.message);
      assert.equal((outcome.was ?? session)[0], session);
      if (known.has(session)) assert.equal(outcome.was, outcome.restarted ? null : known.get(session));
      known.set(session, set);
      if (does === 'expire') web.sessions.delete(outcome.connection);
      if (does === 'end') host.endSession(session);
      if (does === 'end') known.set(session, null);
    };
    for (const round of script) await Promise.all(round.map(play));
    await host.close();
    assert.deepEqual([runs.filter((set) => unrun.includes(set)), new Set(runs).size], [[], runs.length]);
    assert.ok(web.most <= maxConnections);
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(2, 3, 8), rounds, check), {
    seed: 16,
    numRuns: Number(process.env.RUNS ?? 8),
  });
});
