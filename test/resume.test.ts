import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { defineTool } from 'capbroker';
import { defaultLimits } from 'capbroker/protocol';
import { dial } from 'capbroker/transport';
import { proxied, until } from './resume-rig.js';
import { aborted, deferred, failureOf, IDLE, nextEvent, textOf } from './rig.js';

const { heartbeatMs, handshakeMs, resumeGraceMs } = defaultLimits;
const tool = (name, run) => defineTool({ name, description: name, run });
const echo = tool('echo', () => 'echo');
const linkOf = (host) => host.providers()[0]?.link;

/** A tool that runs until it is aborted. `signals` has one for each run. */
function endless() {
  const signals = [];
  const wait = tool('wait', (_args, { signal }) => {
    signals.push(signal);
    return aborted(signal);
  });
  return { wait, signals };
}

/** One call that is running and one that never reached the provider, on a link that `drop` takes down. */
async function strand(host, signals, drop) {
  const running = failureOf(host.call('wait'));
  await until(() => signals.length === 1);
  await drop();
  const unsent = failureOf(host.call('wait'));
  return async () => (await Promise.all([running, unsent])).map(({ code, ran }) => [code, ran]);
}
const LOST = [
  ['outcome_unknown', 'maybe'],
  ['capability_lost', 'no'],
];

test('a payment whose result is lost with the socket is answered after resume, and ran once', async (t) => {
  let payments = 0;
  const pay = tool('pay', () => {
    wire().stall('host');
    return `payment ${++payments}`;
  });
  const { host, wire, cut, retry } = await proxied(t, { tools: [pay] });
  const call = host.call('pay');
  await until(() => wire().heldFor('host') > 50);
  await cut();
  assert.equal(host.stats().invocations, 1);
  await retry();
  assert.equal(textOf(await call), 'payment 1');
  assert.equal(payments, 1);
});

test('an open form survives a drop, and an answer given meanwhile reaches the tool', async (t) => {
  const ask = tool('ask', async (_args, ctx) => (await ctx.ask({ message: 'Sure?', fields: [] })).action);
  const { host, cut, retry } = await proxied(t, { tools: [ask] });
  const answer = deferred();
  const shown = [];
  const onInteraction = (_form, { signal }) => {
    shown.push(signal);
    return answer.promise;
  };
  const call = host.call('ask', {}, { onInteraction });
  await until(() => shown.length > 0);
  await cut();
  assert.equal(shown[0].aborted, false);
  answer.resolve({ action: 'accept', values: {} });
  await retry();
  assert.equal(textOf(await call), 'accept');
  assert.equal(shown.length, 1);
});

for (const kind of ['result', 'stream']) {
  test(`a half-sent ${kind} goes on from where it was cut`, async (t) => {
    const data = randomBytes(4_000_000);
    async function* pieces() {
      for (let at = 0; at < data.length; at += 50_000) yield data.subarray(at, at + 50_000);
    }
    const read = tool('read', () => (kind === 'stream' ? pieces() : data));
    const { host, proxy, wire, retry } = await proxied(t, { tools: [read] });
    let carried = 0;
    const meter = (one, cutAt) => {
      one.relay = (to, bytes) => {
        carried += bytes.length;
        if (carried > cutAt) one.cut();
        else one.write(to, bytes);
      };
    };
    meter(wire(), 3_000_000);
    proxy.onWire = (next) => meter(next, Infinity);
    const chunks = [];
    const call = host.call('read', {}, { onChunk: (chunk) => void chunks.push(chunk) });
    await retry();
    const result = await call;
    assert.ok(data.equals(kind === 'stream' ? Buffer.concat(chunks) : result.content[0].data));
    assert.ok(carried < 6_000_000, `it was sent again from the start: ${carried} bytes in all`);
  });
}

test('each end drops a silent link at the third missed heartbeat, and the link resumes', async (t) => {
  const { host, wire, clock, hostClock, retry } = await proxied(t, { tools: [echo] });
  wire().halfOpen();
  const call = host.call('echo');
  for (const end of [hostClock, clock]) {
    // The first of these beats still has the registration to count.
    end.advance(3 * heartbeatMs);
    assert.equal(end.pending('resume_grace').length, 0);
    end.advance(heartbeatMs);
    assert.equal(end.pending('resume_grace').length, 1);
  }
  assert.equal(linkOf(host), 'down');
  await retry();
  assert.equal(textOf(await call), 'echo');
});

test('a provider resumes a link that the host still takes to be up', async (t) => {
  const { host, proxy, wire, retry } = await proxied(t, { tools: [echo] });
  const old = wire();
  old.halfOpen('provider');
  const call = host.call('echo');
  await retry();
  assert.equal(textOf(await call), 'echo');
  await until(() => !proxy.wires.has(old));
});

test('a process that was itself stalled blames its peer neither for silence nor for lateness', async (t) => {
  const { host, clock, hostClock, cut, retry } = await proxied(t, { tools: [echo], timeoutMs: Infinity });
  const sleepAnHour = () => {
    for (const end of [hostClock, clock]) {
      end.stall(3_600_000);
      end.advance(0);
    }
  };
  sleepAnHour();
  assert.equal(linkOf(host), 'up');
  assert.equal(textOf(await host.call('echo')), 'echo');
  await cut();
  const call = host.call('echo');
  sleepAnHour();
  assert.equal(linkOf(host), 'down');
  assert.equal(textOf(await call), 'echo');
  await cut();
  await retry();
  await until(() => linkOf(host) === 'up');
});

test('a message that trickles in is not silence, on a channel that counts its bytes', async (t) => {
  let bytesRead = 0;
  const counting = async (url, signal) =>
    Object.defineProperty(await dial(url, { signal }), 'bytesRead', { get: () => bytesRead });
  const { host, wire, clock } = await proxied(t, {
    tools: [echo],
    provider: (url) => ({ url: undefined, dial: (signal) => counting(url, signal) }),
  });
  const slow = wire();
  const arrive = slow.stall('provider');
  const call = host.call('echo', { padding: 'x'.repeat(100_000) });
  await until(() => slow.heldFor('provider') > 100_000);
  let pings = 0;
  slow.relay = (to, bytes) => {
    if (to === 'host') pings++;
    slow.write(to, bytes);
  };
  for (let beat = 0; beat < 10; beat++) {
    bytesRead += 1_000;
    clock.advance(heartbeatMs);
    assert.equal(clock.pending('resume_grace').length, 0);
    // The sender's own pings wait behind its message, so it relies on the receiver's.
    await until(() => pings >= beat);
  }
  arrive();
  assert.equal(textOf(await call), 'echo');
});

test('timeoutMs runs while the link is down, and a call that it ends unsent never runs', async (t) => {
  const { wait, signals } = endless();
  const { host, hostClock, cut, retry } = await proxied(t, { tools: [wait, echo], timeoutMs: 1_000 });
  const outcomes = await strand(host, signals, cut);
  hostClock.advance(1_000);
  assert.deepEqual(await outcomes(), [
    ['outcome_unknown', 'maybe'],
    ['timed_out', 'no'],
  ]);
  await retry();
  await host.call('echo');
  assert.deepEqual(
    signals.map((signal) => signal.aborted),
    [true],
  );
});

for (const first of ['host', 'provider']) {
  test(`when the ${first}'s grace ends, calls settle truly, tools abort and the provider registers afresh`, async (t) => {
    const { wait, signals } = endless();
    const { host, clock, hostClock, cut, retry } = await proxied(t, { tools: [wait, echo] });
    const outcomes = await strand(host, signals, cut);
    const back = nextEvent(host, 'provider_connected');
    if (first === 'host') hostClock.advance(resumeGraceMs);
    else clock.fire('resume_grace');
    assert.equal(signals[0].aborted, first === 'provider');
    await retry();
    await back;
    assert.deepEqual(await outcomes(), LOST);
    assert.equal(textOf(await host.call('echo')), 'echo');
    assert.deepEqual(
      signals.map((signal) => signal.aborted),
      [true],
    );
  });
}

test('a provider that finds a restarted host aborts its tools and registers afresh', async (t) => {
  const { wait, signals } = endless();
  const { host, cut, retry, startHost } = await proxied(t, { tools: [wait, echo] });
  await strand(host, signals, cut);
  const restarted = await startHost();
  assert.equal(signals[0].aborted, false);
  await retry();
  await restarted.waitForTool('echo');
  assert.equal(textOf(await restarted.call('echo')), 'echo');
  assert.deepEqual(
    signals.map((signal) => signal.aborted),
    [true],
  );
});

test("a provider restarted under its old instance settles the old one's calls without the grace", async (t) => {
  const { wait, signals } = endless();
  const options = { tools: [wait, echo], provider: () => ({ instance: 'one' }) };
  const { host, provider, cut, connect } = await proxied(t, options);
  const outcomes = await strand(host, signals, cut);
  await provider.close();
  await connect({ instance: 'one' });
  assert.deepEqual(await outcomes(), LOST);
  assert.equal(textOf(await host.call('echo')), 'echo');
  assert.equal(signals.length, 1);
});

for (const way of ['resumed', 'fresh']) {
  test(`setTools while the link is down takes effect on the ${way} link`, async (t) => {
    const { host, provider, hostClock, cut, retry } = await proxied(t, { tools: [echo] });
    await cut();
    const published = provider.setTools([tool('next', () => 'next')]);
    if (way === 'fresh') hostClock.advance(resumeGraceMs);
    await retry();
    await published;
    assert.deepEqual(
      host.tools().map(({ name }) => name),
      ['next'],
    );
    assert.equal(textOf(await host.call('next')), 'next');
  });
}

/** Lets the next connection send `messages` things to the host, the upgrade first, and keeps the one after. */
function intercept(proxy, messages) {
  const caught = deferred();
  proxy.onWire = (wire) => {
    proxy.onWire = () => {};
    let sent = 0;
    wire.relay = (to, bytes) => {
      if (to === 'provider' || sent++ < messages) return wire.write(to, bytes);
      wire.halfOpen();
      caught.resolve({ wire, deliver: () => wire.write('host', bytes) });
    };
  };
  return caught.promise;
}

test('a delayed hello cannot displace the one that overtook it', async (t) => {
  const warnings = [];
  const ignore = () => {};
  const logger = { debug: ignore, info: ignore, error: ignore, warn: (line) => warnings.push(line) };
  const { host, proxy, clock, cut, retry } = await proxied(t, { tools: [echo], logger });
  await cut();
  const caught = intercept(proxy, 1);
  await retry();
  const { deliver } = await caught;
  clock.advance(handshakeMs);
  await retry();
  await host.call('echo');
  deliver();
  await until(() => warnings.some((line) => line.includes('a later attempt has resumed')));
  assert.equal(textOf(await host.call('echo')), 'echo');
});

test('a delayed registration cannot displace the link that overtook it', async (t) => {
  const { host, proxy, clock, cut, retry } = await proxied(t, { tools: [echo] });
  await cut();
  clock.fire('resume_grace');
  const caught = intercept(proxy, 2);
  await retry();
  const { wire, deliver } = await caught;
  wire.halfOpen('provider');
  await until(() => clock.pending('resume_grace').length > 0);
  clock.fire('resume_grace');
  const back = nextEvent(host, 'provider_connected');
  await retry();
  await back;
  await until(() => host.stats().connections === 2);
  deliver();
  await until(() => host.stats().connections === 1);
  const call = host.call('echo', {}, { signal: AbortSignal.timeout(5_000) });
  assert.equal(textOf(await call), 'echo');
});

test('a full replay buffer holds a producer back until the link returns', async (t) => {
  const go = deferred();
  let produced = 0;
  const read = tool('read', async function* () {
    await go.promise;
    for (; produced < 200; produced++) yield new Uint8Array(1_000);
  });
  const limits = { maxReplayBytes: 10_000, streamWindowChunks: 1_000 };
  const { host, cut, retry } = await proxied(t, { tools: [read, echo], limits });
  const call = host.call('read');
  // Three round trips: the call, its admission, and the stream's credit.
  for (let trips = 0; trips < 3; trips++) await host.call('echo');
  await cut();
  go.resolve();
  await until(() => produced > 0);
  assert.ok(produced <= 10, `${produced} chunks were taken`);
  await retry();
  assert.equal((await call).content[0].data.length, 200_000);
});

test('the wait between attempts doubles up to two seconds, is jittered, and starts over', async (t) => {
  const { host, proxy, clock, cut, retry, waitsToRetry } = await proxied(t, { tools: [echo] });
  proxy.onWire = (wire) => wire.cut();
  await cut();
  const waits = [];
  for (let attempt = 0; attempt < 14; attempt++) {
    const [{ ms }] = clock.pending('reconnect');
    const most = Math.min(2_000, 20 * 2 ** attempt);
    assert.ok(ms >= most / 2 && ms <= most, `attempt ${attempt} waits ${ms} ms`);
    waits.push(ms);
    await retry();
    await waitsToRetry();
  }
  assert.ok(new Set(waits.slice(7)).size > 1);
  proxy.onWire = () => {};
  await retry();
  await host.call('echo');
  await cut();
  assert.ok(clock.pending('reconnect')[0].ms <= 20);
});

for (const [moment, messages] of [
  ['between attempts', undefined],
  ['while dialling', 0],
  ['during the handshake', 1],
]) {
  test(`closing ${moment} leaves no timer, socket or running tool`, async (t) => {
    const { wait, signals } = endless();
    const { host, provider, proxy, clock, cut, retry } = await proxied(t, { tools: [wait] });
    await strand(host, signals, cut);
    if (messages !== undefined) {
      const caught = intercept(proxy, messages);
      await retry();
      // The proxy gives up its socket to the host, so only the provider can keep the wire open.
      (await caught).wire.halfOpen('host');
    }
    const published = failureOf(provider.setTools([echo]));
    await provider.close();
    assert.deepEqual(clock.pending(), []);
    assert.equal(signals[0].aborted, true);
    assert.equal((await published).code, 'closed');
    await until(() => proxy.wires.size === 0);
    await host.close();
    assert.deepEqual(host.stats(), IDLE);
  });
}

test('a dial that ignores its signal is given up on, and its late channel is closed unused', async (t) => {
  const late = deferred();
  let dials = 0;
  const { host, provider, clock, cut, retry } = await proxied(t, {
    tools: [echo],
    provider: (url) => ({
      url: undefined,
      dial: () => (++dials % 2 === 0 ? late.promise : dial(url, {})),
    }),
  });
  await cut();
  await retry();
  clock.advance(handshakeMs);
  await retry();
  assert.equal(textOf(await host.call('echo')), 'echo');
  await cut();
  await retry();
  await provider.close();
  assert.deepEqual(clock.pending(), []);
  const used = [];
  late.resolve({ listen() {}, send: () => used.push('send'), destroy: () => used.push('destroy') });
  await until(() => used.length >= 2);
  assert.deepEqual(used, ['destroy', 'destroy']);
});
