import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Link } from '#protocol';
import { deferred, failureOf, nextEvent, rig, textOf } from './rig.js';

const says = (name, text = name) => ({ name, run: () => text });
const names = (tools) => tools.map(({ provider, name }) => `${provider}/${name}`).sort();

/** Lists the `registration_release` frames sent from now on, which the SDK does not show. */
function watchReleases(t) {
  const send = t.mock.method(Link.prototype, 'send');
  return () => send.mock.calls.filter((call) => call.arguments[0].kind.endsWith('.registration_release'));
}

/** Two instances of one provider, whose tool `who` says which it is. */
async function pair(t, affinity, hostOptions = {}) {
  const options = (instance) => ({ instance, affinity, tools: [says('who', instance)] });
  const { host, provider, connect } = await rig(t, { provider: options('a'), ...hostOptions });
  const instances = { a: provider, b: await connect(options('b')) };
  return { host, instances, who: async (context) => textOf(await host.call('who', {}, context)) };
}

test('one bad tool in a hundred is refused with its reason, and the rest work', async (t) => {
  const good = Array.from({ length: 98 }, (_, at) => says(`t${at}`));
  const bad = [says(' spaced'), { ...says('listy'), input: { type: 'array' } }];
  const { host, provider } = await rig(t, { tools: [...bad, ...good] });
  assert.deepEqual(
    provider.refused.map(({ name }) => name),
    [' spaced', 'listy'],
  );
  assert.equal(host.tools().length, 98);
  assert.equal(textOf(await host.call('t97')), 't97');
  await assert.rejects(host.call('listy'), { code: 'unknown_tool', message: /must describe an object/ });
});

test('refused tools do not use up maxToolsPerProvider', async (t) => {
  const tools = [says(' x'), says(' y'), says('a'), says('b')];
  const { host, provider } = await rig(t, { tools, limits: { maxToolsPerProvider: 2 } });
  assert.deepEqual(names(host.tools()), ['p/a', 'p/b']);
  const { refused } = await provider.setTools([says('a'), says('b'), says('c')]);
  assert.match(refused[0].reason, /maxToolsPerProvider/);
});

test('a name that two providers publish is ambiguous, and each is callable in full', async (t) => {
  const { host, connect } = await rig(t, { tools: [says('find', 'from p')] });
  await connect({ name: 'q', tools: [says('find', 'from q')] });
  await assert.rejects(host.call('find'), { code: 'capability_ambiguous', message: /p\/find, q\/find/ });
  assert.equal(textOf(await host.call('p/find')), 'from p');
  assert.equal(textOf(await host.call('q/find')), 'from q');
});

test('offers are published, replaced and withdrawn', async (t) => {
  const { host, provider } = await rig(t);
  const offer = (version) => ({ offerId: 'files', version, tools: [says('read', version)] });
  for (const version of ['1', '2']) {
    await provider.setOffers([offer(version)]);
    assert.deepEqual(
      host.tools().map((tool) => [tool.offerId, tool.version]),
      [['files', version]],
    );
    assert.equal(textOf(await host.call('read')), version);
  }
  await provider.setOffers([]);
  await assert.rejects(host.call('read'), { code: 'unknown_tool', ran: 'no' });
});

test('a replaced registration serves its calls, and is released after the last', async (t) => {
  const gates = [deferred(), deferred()];
  const { host, provider } = await rig(t, { tools: [{ name: 'job', run: ({ at }) => gates[at].promise }] });
  const releases = watchReleases(t);
  const calls = gates.map((_gate, at) => host.call('job', { at }));
  await provider.setTools([says('job', 'new')]);
  assert.equal(textOf(await host.call('job')), 'new');
  for (const [at, gate] of gates.entries()) {
    assert.equal(releases().length, 0);
    gate.resolve('old');
    assert.equal(textOf(await calls[at]), 'old');
  }
  assert.equal(releases().length, 1);
});

test('a snapshot keeps its tools callable until it is released', async (t) => {
  const { host, provider } = await rig(t, { tools: [says('job', 'old')] });
  const releases = watchReleases(t);
  const snapshot = host.snapshot();
  await provider.setTools([says('job', 'new'), says('extra')]);
  assert.deepEqual(names(snapshot.tools), ['p/job']);
  assert.equal(textOf(await snapshot.call('job')), 'old');
  await assert.rejects(snapshot.call('extra'), { code: 'unknown_tool' });
  assert.equal(releases().length, 0);
  snapshot.release();
  snapshot.release();
  assert.equal(releases().length, 1);
  await assert.rejects(snapshot.call('job'), { code: 'capability_lost' });
});

test('a snapshot of a provider that has left says that it is lost', async (t) => {
  const { host, provider } = await rig(t, { tools: [says('job')] });
  const snapshot = host.snapshot();
  await Promise.all([nextEvent(host, 'provider_disconnected'), provider.close()]);
  await assert.rejects(snapshot.call('job'), { code: 'capability_lost', ran: 'no' });
});

test('turns that each take a snapshot are spread over the instances', async (t) => {
  const { host } = await pair(t, 'turn');
  const used = [];
  for (const turnId of ['1', '2']) used.push(textOf(await host.snapshot().call('who', {}, { turnId })));
  assert.deepEqual(used.sort(), ['a', 'b']);
});

test('call affinity takes the instances in turn', async (t) => {
  const { host, who } = await pair(t, 'call');
  assert.notEqual(await who({ sessionId: 's' }), await who({ sessionId: 's' }));
  assert.deepEqual(names(host.tools()), ['p/who']);
});

test('turn affinity keeps a turn with one instance', async (t) => {
  const { who } = await pair(t, 'turn');
  const first = await who({ sessionId: 's', turnId: '1' });
  assert.equal(await who({ sessionId: 's', turnId: '1' }), first);
  assert.notEqual(await who({ sessionId: 's', turnId: '2' }), first);
});

test('session affinity spans turns, and says once that its instance is gone', async (t) => {
  const { host, instances, who } = await pair(t, 'session');
  const first = await who({ sessionId: 's', turnId: '1' });
  assert.equal(await who({ sessionId: 's', turnId: '2' }), first);
  await Promise.all([nextEvent(host, 'provider_disconnected'), instances[first].close()]);
  await assert.rejects(who({ sessionId: 's' }), { code: 'capability_lost', ran: 'no' });
  assert.notEqual(await who({ sessionId: 's' }), first);
});

test('a session keeps its instance after asking for a tool that only another has', async (t) => {
  const { host, instances, who } = await pair(t, 'session');
  const session = { sessionId: 's' };
  const first = await who(session);
  const other = first === 'a' ? 'b' : 'a';
  await instances[other].setTools([says('who', other), says('newer')]);
  await assert.rejects(host.call('newer', {}, session), {
    code: 'capability_lost',
    message: /does not have/,
  });
  assert.equal(await who(session), first);
});

test('past maxAffinities the pairing used longest ago is forgotten', async (t) => {
  const { who } = await pair(t, 'session', { limits: { maxAffinities: 2 } });
  const [kept, dropped] = [await who({ sessionId: '1' }), await who({ sessionId: '2' })];
  await who({ sessionId: '1' });
  await who({ sessionId: '3' });
  assert.equal(await who({ sessionId: '1' }), kept);
  await who({});
  assert.notEqual(await who({ sessionId: '2' }), dropped);
});

test('only an offer with hostPathAccess is told the working directory', async (t) => {
  const where = (name) => ({ name, run: (_args, { cwd }) => cwd ?? 'hidden' });
  const offers = [{ offerId: 'local', hostPathAccess: 'cwd', tools: [where('local')] }];
  const { host } = await rig(t, { tools: [where('remote')], provider: { offers } });
  assert.equal(textOf(await host.call('local', {}, { cwd: '/project' })), '/project');
  assert.equal(textOf(await host.call('remote', {}, { cwd: '/project' })), 'hidden');
});

test('a service is called by id and exact version, and is not a tool', async (t) => {
  const services = ['1', '2'].map((version) => ({
    serviceId: 'index',
    version,
    methods: { find: (input) => `${version}:${input}`, fail: () => assert.fail('boom') },
  }));
  const { host, connect } = await rig(t, { provider: { services }, policy: () => 'deny' });
  const call = (version, method = 'find') =>
    host.callService({ serviceId: 'index', version, method, input: 'x' });
  assert.deepEqual([await call('1'), await call('2')], ['1:x', '2:x']);
  assert.deepEqual(host.tools(), []);
  await assert.rejects(call('3'), { code: 'unknown_tool' });
  await assert.rejects(call('1', 'toString'), { ran: 'no' });
  await assert.rejects(call('1', 'fail'), { code: 'provider_failed', message: /boom/ });
  await connect({ name: 'q', services });
  await assert.rejects(call('1'), { code: 'capability_ambiguous', message: /p, q/ });
});

test("the host's resetTimeoutOnProgress covers services", async (t) => {
  const [started, reported, finish] = [deferred(), deferred(), deferred()];
  const build = (_input, ctx) => {
    started.resolve(ctx);
    return finish.promise;
  };
  const service = { serviceId: 'index', version: '1' };
  const { host, clock } = await rig(t, {
    provider: { services: [{ ...service, methods: { build } }] },
    timeoutMs: 100,
    resetTimeoutOnProgress: true,
  });
  const call = host.callService({ ...service, method: 'build', onProgress: reported.resolve });
  const ctx = await started.promise;
  clock.advance(60);
  ctx.progress({ current: 1 });
  await reported.promise;
  clock.advance(60);
  finish.resolve('built');
  assert.equal(await call, 'built');
});

test("a session's provider is visible to that session alone", async (t) => {
  const { host, connect } = await rig(t, { tools: [says('shared')] });
  for (const sessionId of ['s1', 's2']) {
    const { url, token } = await host.listen({ port: 0, sessionId });
    await connect({ url, token, name: 'own', tools: [says('mine', sessionId)] });
  }
  assert.deepEqual(names(host.tools()), ['p/shared']);
  assert.deepEqual(names(host.tools({ sessionId: 's1' })), ['own/mine', 'p/shared']);
  assert.equal(textOf(await host.call('mine', {}, { sessionId: 's2' })), 's2');
  assert.equal(textOf(await host.snapshot({ sessionId: 's1' }).call('mine')), 's1');
  const error = await failureOf(host.call('mine', {}, { sessionId: 's3' }));
  assert.equal(error.code, 'unknown_tool');
  assert.doesNotMatch(error.message, /own\//);
});

test("events follow a provider's coming, changing and going", async (t) => {
  const { host, connect } = await rig(t);
  const seen = [];
  for (const name of ['provider_connected', 'tools_changed', 'provider_disconnected'])
    host.on(name, ({ provider }) => seen.push(`${name} [${provider.tools}]`));
  const provider = await connect({ name: 'q', tools: [says('a')] });
  await provider.setTools([says('b')]);
  await Promise.all([nextEvent(host, 'provider_disconnected'), provider.close()]);
  assert.deepEqual(seen, [
    'provider_connected [a]',
    'tools_changed [a]',
    'tools_changed [b]',
    'tools_changed []',
    'provider_disconnected []',
  ]);
});

test('waitForTool ends when the tool appears, its signal aborts or the host closes', async (t) => {
  const { host, provider } = await rig(t, { tools: [says('here')] });
  assert.equal((await host.waitForTool('p/here')).name, 'here');
  const cancel = new AbortController();
  const later = host.waitForTool('later');
  const cancelled = failureOf(host.waitForTool('never', { signal: cancel.signal }));
  const abandoned = failureOf(host.waitForTool('never'));
  await provider.setTools([says('later')]);
  assert.equal((await later).provider, 'p');
  cancel.abort();
  assert.equal((await cancelled).code, 'cancelled');
  await host.close();
  assert.equal((await abandoned).code, 'capability_lost');
});
