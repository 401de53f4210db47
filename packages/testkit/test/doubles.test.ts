import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { connectProvider, createHost } from 'capbroker';
import { ManualClock, ScriptedProvider, SimulatedLink } from 'capbroker/testkit';

function manualHost(t) {
  const clock = new ManualClock();
  const host = createHost({ scheduleTimeout: clock.scheduleTimeout, now: clock.now });
  t.after(() => host.close());
  return { host, clock };
}

/** A host and the real SDK, which dials a new simulated link each time. */
async function linked(t, options = {}) {
  const { host, clock } = manualHost(t);
  const providerClock = new ManualClock();
  const links = [];
  const runs = [];
  const provider = await connectProvider({
    name: 'p',
    tools: [{ name: 'count', run: () => ({ runs: runs.push(1) }) }],
    scheduleTimeout: providerClock.scheduleTimeout,
    now: providerClock.now,
    dial() {
      const link = new SimulatedLink(options);
      links.push(link);
      void host.accept(link.hostEnd, { credential: 'p' });
      return link.providerEnd;
    },
  });
  t.after(() => provider.close());
  return { host, clock, providerClock, links, runs };
}

for (const encoding of ['cbor', 'json']) {
  test(`a held ${encoding} link moves one write at a time, and nothing runs before admission arrives`, async (t) => {
    const { host, links, runs } = await linked(t, { encoding });
    const [link] = links;
    link.hold();
    const call = host.call('count');
    for (const to of ['provider', 'host', 'provider']) {
      await turn();
      assert.equal(runs.length, 0);
      assert.ok(link.deliver(to));
    }
    link.flow();
    assert.deepEqual((await call).structuredContent, { runs: 1 });
  });
}

test('a write that a cut loses is replayed on the next link', async (t) => {
  const { host, providerClock, links } = await linked(t);
  links[0].hold();
  const call = host.call('count');
  await turn();
  assert.equal(links[0].held('provider'), 1);
  links[0].cut();
  await turn();
  if (links.length === 1) providerClock.fire('reconnect');
  assert.deepEqual((await call).structuredContent, { runs: 1 });
  assert.deepEqual(
    links.map(({ isAlive }) => isAlive),
    [false, true],
  );
});

test('a failed write is noticed by its writer alone', async (t) => {
  const { host, clock, links } = await linked(t);
  links[0].fail('host');
  await turn();
  const call = host.call('count');
  await turn();
  clock.fire('resume_grace');
  await assert.rejects(call, { code: 'capability_lost', ran: 'no' });
  assert.equal(links.length, 1);
});

test('a scripted provider plays a call frame by frame', async (t) => {
  const { host, clock } = manualHost(t);
  const provider = await ScriptedProvider.connect(host, { name: 'p', tools: [{ name: 'echo' }] });
  const call = host.call('echo', { a: 1 });
  const { invocationId, args } = await provider.next('call');
  provider.send({ kind: 'accepted', invocationId });
  await provider.next('admitted');
  provider.send({ kind: 'result', invocationId, result: { content: [], structuredContent: args } });
  assert.deepEqual((await call).structuredContent, { a: 1 });
  clock.fire('flush');
  assert.equal((await provider.next('release')).invocationId, invocationId);
});

test('a scripted provider can send a frame out of order, over a simulated link too', async (t) => {
  const { host } = manualHost(t);
  const link = new SimulatedLink({ networked: false });
  const provider = new ScriptedProvider(link.providerEnd, { name: 'p', tools: [{ name: 'echo' }] });
  await host.accept(link.hostEnd);
  const call = host.call('echo');
  const { invocationId } = await provider.next('call');
  provider.send({ kind: 'result', invocationId, result: { content: [] } });
  await assert.rejects(call, { code: 'protocol_violation' });
});

for (const ending of ['garbage', 'close']) {
  test(`a wait for a frame rejects when ${ending} ends the connection`, async (t) => {
    const { host } = manualHost(t);
    const provider = await ScriptedProvider.connect(host, { name: 'p', tools: [{ name: 'echo' }] });
    const waiting = provider.next('call');
    if (ending === 'close') provider.close();
    else provider.sendBytes(new Uint8Array([0xff]));
    await assert.rejects(waiting, (error) => error === provider.ended);
  });
}
