import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { MessageChannel, Worker } from 'node:worker_threads';
import { connectProvider, createHost } from 'capbroker';
import { ServerClient } from 'capbroker/client';
import { serveSessions } from 'capbroker/session';
import { ManualClock } from 'capbroker/testkit';
import { systemClock } from '#protocol';
import { deferred, failureOf, IDLE, nextEvent, textOf } from './rig.js';
import { bundle } from './transports/bundle.js';
import { asMessagePortMain } from './transports/fixtures/electron-port.js';

const MANUAL = new Set(['restart', 'resume_grace', 'deadline', 'startup', 'drain']);
const stateIs = (host, state) =>
  nextEvent(host, 'health_changed', ({ provider }) => provider.state === state);

function hostFor(t, options = {}) {
  const clock = new ManualClock();
  const scheduleTimeout = (callback, ms, info) =>
    (MANUAL.has(info.purpose) ? clock : systemClock).scheduleTimeout(callback, ms, info);
  const restarts = [];
  const logger = { warn: (line) => line.includes('restarting in') && restarts.splice(0).map((go) => go()) };
  const host = createHost({ scheduleTimeout, now: clock.now, logger, ...options });
  t.after(async () => {
    await host.close();
    assert.deepEqual([host.stats(), host.health()], [IDLE, []]);
  });
  const restartIsDue = () => clock.pending('restart')[0] ?? new Promise((go) => restarts.push(go));
  const restart = async () => {
    await restartIsDue();
    clock.fire('restart');
  };
  return { host, clock, restart, restartIsDue };
}

/** A provider `p` on a port. `toolsFor` gives each life its tools, and `crash` ends the present one. */
async function supervised(t, { host: hostOptions, toolsFor, ...options } = {}) {
  const parts = hostFor(t, hostOptions);
  const [lives, runs] = [[], []];
  const start = () => {
    const { port1, port2 } = new MessageChannel();
    const [exit, life] = [deferred(), lives.length + 1];
    const echo = { name: 'echo', run: (args) => runs.push(args) && { life, ...args } };
    const services = [{ serviceId: 's', version: '1', methods: { life: () => life } }];
    const tools = toolsFor?.(life, echo) ?? [echo];
    const provider = connectProvider({ port: port2, name: 'own', tools, services });
    provider
      .then(({ closed }) => closed)
      .then(
        () => exit.resolve(0),
        () => exit.resolve(1),
      );
    lives.push({ provider, crash: (code) => exit.resolve(code) ?? port2.close() });
    return { port: port1, exited: exit.promise, stop() {} };
  };
  const joined = await parts.host.supervise({ name: 'p', start, ...options });
  const crash = async (code = 7) => {
    const down = nextEvent(parts.host, 'health_changed');
    lives.at(-1).crash(code);
    await down;
  };
  return { ...parts, joined, lives, runs, crash };
}

test('health follows a provider from its start, through a crash, to its close', async (t) => {
  const { host, crash, restart, joined } = await supervised(t);
  const states = [];
  host.on('health_changed', ({ provider }) => states.push(provider.state));
  assert.deepEqual(host.health(), [{ name: 'p', state: 'up' }]);
  await crash();
  const down = [{ name: 'p', state: 'restarting', reason: 'it exited with code 7' }];
  assert.deepEqual([host.health(), host.tools()], [down, []]);

  await using server = await serveSessions({ host });
  assert.deepEqual(await new ServerClient(server).health(), down);
  await Promise.all([stateIs(host, 'up'), restart()]);
  await joined.close();
  assert.deepEqual([states, host.health()], [['restarting', 'up'], []]);
});

test('a call that waits for a restart is masked by the marks of both lives', async (t) => {
  const toolsFor = (life, echo) => [{ ...echo, input: { properties: { [`key${life}`]: { secret: true } } } }];
  const { host, crash, restart, runs } = await supervised(t, { toolsFor });
  await crash();
  const [ended, args] = [nextEvent(host, 'call_ended'), { key1: 'old', key2: 'new' }];
  await Promise.all([host.call('echo', args), restart()]);
  assert.deepEqual([(await ended).call.args, runs], [{ key1: '[secret]', key2: '[secret]' }, [args]]);
});

test('calls wait for a restart, in order, and each runs once on the new life', async (t) => {
  const { host, crash, restart, runs } = await supervised(t);
  await crash();
  const args = { n: 1 };
  const calls = [host.call('echo', args), host.toolsOf('p').echo({ n: 2 })];
  const service = host.callService({ serviceId: 's', version: '1', method: 'life' });
  args.n = 'changed while it waited';
  assert.equal((await failureOf(host.call('p/other'))).code, 'unknown_tool');
  await restart();
  assert.deepEqual(
    (await Promise.all(calls)).map(({ structuredContent }) => structuredContent),
    [
      { life: 2, n: 1 },
      { life: 2, n: 2 },
    ],
  );
  assert.deepEqual([await service, runs], [2, [{ n: 1 }, { n: 2 }]]);
});

test('a call made from the very event that tells of the crash waits too', async (t) => {
  const { host, crash, restart } = await supervised(t);
  const calls = [];
  const stops = ['tools_changed', 'health_changed', 'provider_disconnected'].map((name) =>
    host.on(name, () => calls.push(host.call('echo'))),
  );
  await Promise.all([crash(), nextEvent(host, 'provider_disconnected')]);
  for (const stop of stops) stop();
  await restart();
  assert.ok((await Promise.all(calls)).length >= 3);
});

const endings = {
  'resumeGraceMs passes': [{}, ({ clock }) => clock.fire('resume_grace'), 'capability_lost', /15000.*code 7/],
  'its own timeoutMs passes': [
    { timeoutMs: 50 },
    ({ clock }) => clock.fire('resume_grace'),
    'timed_out',
    /code 7/,
  ],
  'its deadline passes': [
    { deadlineMs: 50 },
    ({ clock }) => clock.fire('deadline'),
    'timed_out',
    /deadlineMs/,
  ],
  'its signal aborts': [{}, ({ abort }) => abort.abort(), 'cancelled', /cancelled/],
  'the provider is closed': [{}, ({ joined }) => joined.close(), 'capability_lost', /closed/],
  'the host closes': [{}, ({ host }) => host.close(), 'cancelled', /closed/],
};
for (const [when, [options, end, code, message]] of Object.entries(endings)) {
  test(`a waiting call ends as not run when ${when}`, async (t) => {
    const rig = await supervised(t);
    const { host, clock, runs } = rig;
    await rig.crash();
    await rig.restartIsDue();
    const [abort, ended] = [new AbortController(), []];
    host.on('call_ended', ({ error }) => ended.push(error?.code));
    const failure = failureOf(host.call('echo', { late: true }, { ...options, signal: abort.signal }));
    await end({ ...rig, abort });
    const error = await failure;
    assert.deepEqual([error.code, error.ran, ended], [code, 'no', [code]]);
    assert.match(error.message, message);
    assert.deepEqual([clock.pending('resume_grace'), host.stats().invocations], [[], 0]);
    if (host.health().length === 0) return;
    await Promise.all([host.call('echo'), rig.restart()]);
    assert.deepEqual(runs, [{}]);
  });
}

test('no more calls wait than a provider may have in flight', async (t) => {
  const { host, crash, restart } = await supervised(t, { host: { limits: { maxCallsPerConnection: 2 } } });
  await crash();
  const waiting = [host.call('echo'), host.call('echo')];
  assert.equal((await failureOf(host.call('echo'))).code, 'provider_overloaded');
  await Promise.all([...waiting, restart()]);
});

test('a waiting call is judged on the tool as it comes back, and a snapshot takes only the same tool', async (t) => {
  const { host, crash, restart, runs } = await supervised(t, {
    host: { policy: ({ definition }) => (definition.readOnly ? 'allow' : 'deny') },
    toolsFor: (life, echo) => [
      { ...echo, readOnly: life === 1 },
      { name: 'same', readOnly: true, run: () => `life ${life}` },
      ...(life === 1 ? [{ ...echo, name: 'dropped' }] : []),
    ],
  });
  host.on('call_started', () => {});
  using snapshot = host.snapshot();
  await crash();
  const failures = [host.call('echo'), host.call('dropped'), snapshot.call('echo')].map(failureOf);
  const [same] = await Promise.all([snapshot.call('same'), restart()]);
  assert.deepEqual(
    (await Promise.all(failures)).map(({ code }) => code),
    ['denied', 'unknown_tool', 'capability_lost'],
  );
  assert.deepEqual([textOf(same), textOf(await snapshot.call('same')), runs], ['life 2', 'life 2', []]);
});

test('one that will not be restarted has failed, and its calls are told why at once', async (t) => {
  const once = await supervised(t, { restart: false });
  await once.crash(3);
  assert.deepEqual(once.host.health(), [{ name: 'p', state: 'failed', reason: 'it exited with code 3' }]);
  const error = await failureOf(once.host.call('echo'));
  assert.deepEqual([error.code, error.ran], ['capability_lost', 'no']);
  assert.match(error.message, /has failed: it exited with code 3/);

  const leaver = await supervised(t);
  await Promise.all([stateIs(leaver.host, 'failed'), (await leaver.lives[0].provider).close()]);
  assert.match(leaver.host.health()[0].reason, /the provider closed/);
});

test('a first start that fails rejects, stays in health until the name is tried again, and is stopped', async (t) => {
  const { host, clock } = hostFor(t);
  const attempt = (start) => failureOf(host.supervise({ name: 'p', start, stopMs: 0 }));
  const threw = await attempt(() => Promise.reject(new Error('no licence')));
  assert.deepEqual(host.health(), [{ name: 'p', state: 'failed', reason: threw.message }]);
  assert.match((await failureOf(host.call('p/echo'))).message, /no licence/);

  const stopped = [];
  const started = (name, more) => ({
    port: new MessageChannel().port1,
    exited: new Promise(() => {}),
    stop: () => stopped.push(name),
    ...more,
  });
  assert.match(
    (await attempt(() => started('bad', { exited: undefined }))).message,
    /\{ port, exited, stop \}/,
  );
  assert.match((await attempt(() => new MessageChannel().port1)).message, /start must give/);
  const early = await attempt(() => started('early', { exited: Promise.reject(new Error('bad import')) }));
  assert.match(early.message, /did not start: it failed: bad import/);

  const [slow, gone] = [deferred(), deferred()];
  const late = attempt(() => slow.promise);
  assert.deepEqual(host.health(), [{ name: 'p', state: 'starting' }]);
  clock.fire('startup');
  assert.match((await late).message, /startupMs/);
  slow.resolve(started('late', { stop: gone.resolve }));
  await gone.promise;
  assert.deepEqual([stopped, host.health().length], [['bad', 'early'], 1]);
  const broken = await attempt(() => new Worker('throw new Error("bad syntax")', { eval: true }));
  assert.match(broken.message, /it failed: bad syntax/);
  await assert.rejects(host.supervise({ name: 'p' }), /needs start/);
});

test('a worker that is killed comes back, on any kind of port, and none is left', async (t) => {
  const script = bundle('worker');
  for (const kind of ['its own', 'Node', 'Electron']) {
    const { host, restart } = hostFor(t);
    const workers = [];
    await host.supervise({
      name: 'p',
      start() {
        if (kind === 'its own') return workers[workers.push(new Worker(script)) - 1];
        const { port1, port2: port } = new MessageChannel();
        const electron = kind === 'Electron';
        const worker = new Worker(script, { workerData: { port, electron }, transferList: [port] });
        workers.push(worker);
        const ours = electron ? asMessagePortMain(port1) : port1;
        return { port: ours, exited: once(worker, 'exit'), stop: () => worker.terminate() };
      },
    });
    const running = failureOf(host.call('hang', {}, { onProgress: () => workers[0].terminate() }));
    assert.equal((await running).code, 'outcome_unknown');
    assert.match((await running).message, /exited with code 1/);
    await Promise.all([host.call('echo'), restart()]);
    await workers[1].terminate();
    await new Promise(setImmediate);
    await Promise.all([host.call('echo'), restart()]);
    await host.close();
    assert.deepEqual(
      workers.map(({ threadId }) => threadId),
      [-1, -1, -1],
    );
  }
});

test('a tool has stopMs to clean up before stop is called, and an early exit is not waited out', async (t) => {
  const { host } = hostFor(t);
  const [order, exit] = [[], deferred()];
  const { port1, port2 } = new MessageChannel();
  const run = (_args, { signal, progress }) => {
    progress({});
    return once(signal, 'abort').then(() => setImmediate(() => order.push('cleaned') && exit.resolve()));
  };
  void connectProvider({ port: port2, name: 'p', tools: [{ name: 'work', run }] });
  const start = () => ({ port: port1, exited: exit.promise, stop: () => order.push('stopped') });
  const joined = await host.supervise({ name: 'p', start, stopMs: 3_600_000 });
  const closed = deferred();
  await failureOf(host.call('work', {}, { onProgress: () => closed.resolve(joined.close()) }));
  await closed.promise;
  assert.deepEqual(order, ['cleaned', 'stopped']);
});

test("a crashed child's reason has its exit code and last words, and a call waits for the next", async (t) => {
  const { host, restart } = hostFor(t);
  await host.spawn({ name: 'kid', command: process.execPath, args: [bundle('child')] });
  await failureOf(host.call('crash'));
  const [{ state, reason }] = host.health();
  assert.equal(state, 'restarting');
  assert.match(reason, /exited with code 7.*\nout of luck$/s);
  const [{ structuredContent }] = await Promise.all([host.call('echo', { back: true }), restart()]);
  assert.deepEqual(structuredContent, { back: true });
});

test('close can stop waiting for people, and still let tools finish', async (t) => {
  const [shown, bothShown, release] = [[], deferred(), deferred()];
  const ignore = (_request, { signal }) => {
    if (shown.push(signal) === 2) bothShown.resolve();
    return once(signal, 'abort').then(() => ({ action: 'accept', decision: 'allow' }));
  };
  const rules = [{ tool: 'guarded', decision: 'ask' }];
  const { host } = hostFor(t, { onInteraction: ignore, onPermission: ignore, rules });
  const ask = (_args, ctx) => ctx.ask({ message: 'Sure?' });
  const later = (args, ctx) => release.promise.then(() => ask(args, ctx));
  const tools = Object.entries({ ask, later, guarded: assert.fail }).map(([name, run]) => ({ name, run }));
  await connectProvider({ host, name: 'p', tools });
  const calls = [host.call('ask'), host.call('later')];
  const denied = failureOf(host.call('guarded'));
  await bothShown.promise;

  const closed = host.close({ drainMs: 60_000, waitForPeople: false });
  release.resolve();
  for (const { structuredContent } of await Promise.all(calls))
    assert.deepEqual(structuredContent, { action: 'decline', reason: 'unattended' });
  assert.deepEqual([(await denied).code, (await denied).ran], ['denied', 'no']);
  await closed;
  assert.deepEqual(
    shown.map(({ aborted }) => aborted),
    [true, true],
  );
});

test('toolsOf starts no call when it is awaited, printed or serialised', async (t) => {
  const { host } = await supervised(t);
  const tools = await host.toolsOf('p');
  assert.deepEqual(
    [JSON.stringify(tools), String(tools), host.stats().invocations],
    ['{}', '[object Object]', 0],
  );
  assert.throws(() => host.toolsOf('a/b'), /provider's name/);
});

test('a snapshot that is taken during a restart has the tool, and waits for it', async (t) => {
  const { host, crash, restart } = await supervised(t);
  await crash();
  using snapshot = host.snapshot();
  const [{ structuredContent }] = await Promise.all([snapshot.call('echo'), restart()]);
  assert.deepEqual([snapshot.tools.length, structuredContent], [1, { life: 2 }]);
});

test('a bare name never passes to a rival during a restart, and a failed provider is no rival', async (t) => {
  const { host, crash, restart } = await supervised(t);
  const exit = deferred();
  const start = () => {
    const { port1, port2: port } = new MessageChannel();
    void connectProvider({ port, name: 'q', tools: [{ name: 'echo', run: () => 'rival' }] });
    return { port: port1, exited: exit.promise, stop() {} };
  };
  await host.supervise({ name: 'q', start, restart: false });
  await crash();
  assert.match((await failureOf(host.call('echo'))).message, /call one of q\/echo, p\/echo/);
  await Promise.all([stateIs(host, 'failed'), exit.resolve(1)]);
  const [{ structuredContent }] = await Promise.all([host.call('echo'), restart()]);
  assert.deepEqual(structuredContent, { life: 2 });
});

test('a failed name can be taken at once, by a new start or by a provider that joins', async (t) => {
  const { host, crash } = await supervised(t, { restart: false });
  const again = deferred();
  const stop = host.on('health_changed', () => {
    stop();
    again.resolve(failureOf(host.supervise({ name: 'p', start: () => assert.fail('tried') })));
  });
  await crash();
  assert.match((await again.promise).message, /tried/);
  await connectProvider({ host, name: 'p', tools: [] });
  assert.deepEqual(host.health(), []);
});

test('closing during a start leaves no worker, and starts none that it need not', async (t) => {
  const { host } = hostFor(t);
  let worker;
  const start = async () => {
    worker = new Worker('setInterval(() => {}, 1000)', { eval: true });
    await once(worker, 'online');
    return worker;
  };
  const starting = failureOf(host.supervise({ name: 'p', start, stopMs: 0 }));
  await host.close();
  assert.deepEqual([worker.threadId, (await starting).code], [-1, 'closed']);

  const hasty = hostFor(t).host;
  hasty.on('health_changed', () => hasty.close());
  assert.equal((await failureOf(hasty.supervise({ name: 'p', start: assert.fail }))).code, 'closed');
});
