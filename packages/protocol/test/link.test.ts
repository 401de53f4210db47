import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ConnectionError, encodeFrame, ReleaseCoordinator } from '#protocol';
import { linkedPair, turn } from './linked-pair.js';

const frame = (n, size = 0) => ({ kind: 'k', n, pad: 'x'.repeat(size) });
const upTo = (count) => Array.from({ length: count }, (_, n) => n);
const codes = (end) => end.ended.map(({ code }) => code);
const bye = new ConnectionError('closed', 'bye');
const raise = () => {
  throw new Error('oops');
};

test('frames sent in one turn share a message, 16 at a time', async () => {
  const { a, b, settle } = await linkedPair();
  for (const n of upTo(100)) a.link.send(frame(n));
  await turn();
  assert.equal(a.wire.length, 7);
  await settle();
  assert.deepEqual(b.got, upTo(100));
});

test('across any cuts, each frame is delivered once and in order, and then forgotten', async () => {
  const steps = fc.array(
    fc.tuple(
      fc.constantFrom('send', 'send', 'lazy', 'deliver', 'deliver', 'turn', 'tick', 'cut', 'connect'),
      fc.nat(1),
      fc.nat(900),
    ),
    { maxLength: 60, size: 'max' },
  );
  const property = fc.asyncProperty(fc.constantFrom('cbor', 'json'), steps, async (encoding, script) => {
    const pair = await linkedPair({ encoding, limits: { maxReplayBytes: 2000, maxMessageBytes: 1024 } });
    const sends = [[], []];
    for (const [move, side, size] of script) {
      if (move === 'send' || move === 'lazy')
        sends[side].push(
          pair.ends[side].link.send(frame(sends[side].length, size), move === 'lazy' ? move : 'prompt'),
        );
      else if (move === 'turn') await turn();
      else if (move === 'tick') pair.clock.advance(10);
      else pair[move](side);
    }
    if (!pair.a.link.up) pair.connect();
    await pair.settle();
    assert.deepEqual(
      [pair.b.got, pair.a.got],
      sends.map(({ length }) => upTo(length)),
    );
    assert.deepEqual([pair.budget.bufferedBytes, pair.clock.pending()], [0, []]);
    await Promise.all(sends.flat());
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test('send and roomForBulk wait while the buffer is full, with or without resume', async () => {
  for (const resumable of [true, false]) {
    const { a, settle } = await linkedPair({
      resumable,
      limits: { maxReplayBytes: 100, bulkWindowBytes: 100 },
    });
    let done = 0;
    await a.link.send(frame(0, 100));
    for (const waiting of [a.link.send(frame(1)), a.link.roomForBulk()]) waiting.then(() => done++);
    await turn();
    assert.equal(done, 0);
    await settle();
    assert.equal(done, 2);
  }
});

test('a frame that cannot be sent leaves no hole', async () => {
  const { a, b, cut, connect, settle } = await linkedPair({ limits: { maxArgumentBytes: 100 } });
  a.link.send(frame(0));
  await assert.rejects(a.link.send(frame(raise)), { code: 'unencodable' });
  await assert.rejects(a.link.send({ ...frame(9, 100), kind: 'client.capability.call' }), /maxArgumentBytes/);
  a.link.send(frame(1));
  cut();
  connect();
  await settle();
  assert.deepEqual(b.got, [0, 1]);
});

test('heartbeats keep an idle link up, and drop a silent one after three beats', async () => {
  const { a, clock, settle } = await linkedPair({ networked: true });
  for (const _ of upTo(9)) {
    clock.advance(5000);
    await settle();
  }
  clock.advance(15_000);
  assert.ok(a.link.up);
  clock.advance(5000);
  assert.deepEqual([a.link.up, a.ended], [false, []]);
});

test('the end of the grace ends the link and rejects those who wait', async () => {
  const { a, clock, cut, budget } = await linkedPair({ limits: { maxReplayBytes: 1 } });
  cut();
  await a.link.send(frame(0));
  const waiting = a.link.send(frame(1));
  clock.advance(14_999);
  assert.deepEqual(a.ended, []);
  clock.advance(1);
  await assert.rejects(waiting, /resumeGraceMs/);
  assert.deepEqual([codes(a), budget.bufferedBytes], [['connection_lost'], 0]);
});

test('our own stall is not held against the peer', async () => {
  const { a, clock, cut } = await linkedPair({ networked: true });
  clock.stall(3_600_000);
  clock.advance(0);
  assert.ok(a.link.up);
  cut();
  clock.stall(3_600_000);
  clock.advance(14_999);
  assert.deepEqual(a.ended, []);
  clock.advance(1);
  assert.deepEqual(codes(a), ['connection_lost']);
});

test('garbage, an oversized message or a false acknowledgement ends the link with a reason', async () => {
  const cases = [
    [Uint8Array.of(0xff), 'protocol_violation'],
    [new Uint8Array(2000), 'limit_exceeded'],
    [encodeFrame('cbor', { kind: 'link.ack', received: 1 }, 64), 'protocol_violation'],
  ];
  for (const [bytes, code] of cases) {
    const { a, b, settle } = await linkedPair({ limits: { maxMessageBytes: 1024 } });
    a.listener.message(bytes);
    await settle();
    assert.deepEqual([codes(a), codes(b)], [[code], [code]]);
  }
});

test('a frame handler that throws ends the link, so that no frame is silently skipped', async () => {
  const { a, b, settle } = await linkedPair({ onFrame: ({ n }) => n === 1 && raise() });
  for (const n of upTo(3)) a.link.send(frame(n));
  await settle();
  assert.deepEqual([b.got, codes(a), codes(b)], [[0], ['internal_error'], ['internal_error']]);
});

test('close sends what was waiting, and a link that has ended takes no new channel', async () => {
  const { a, b, settle, connect, clock } = await linkedPair({ networked: true });
  a.link.send(frame(0), 'lazy');
  a.link.close(bye);
  await settle();
  connect();
  assert.deepEqual([b.got, b.ended[0].message, a.link.up, clock.pending()], [[0], 'bye', false, []]);
});

test('however a connection ends, each end releases once and in order, and all wait for that', async () => {
  const order = ['stopCalls', 'withdrawForms', 'settleCalls', 'dropRegistrations'];
  const script = fc.array(
    fc.tuple(fc.constantFrom('send', 'deliver', 'cut', 'close', 'release', 'expire', 'turn'), fc.nat(1)),
  );
  const manners = fc.array(
    fc.constantFrom(
      () => {},
      turn,
      raise,
      () => turn().then(raise),
    ),
    { minLength: 4, maxLength: 4 },
  );
  const property = fc.asyncProperty(
    script,
    manners,
    fc.constantFrom(() => {}, raise),
    async (moves, manner, onError) => {
      const [logs, waits] = [[[], []], []];
      const release = (side) =>
        waits.push(coordinators[side].release().then(() => assert.deepEqual(logs[side], order)));
      const pair = await linkedPair({ onEnd: release });
      const coordinators = logs.map((log, side) => {
        const stepFor = (name, at) => () => {
          log.push(name);
          pair.ends[side].link.close(bye);
          return manner[at]();
        };
        return new ReleaseCoordinator(
          Object.fromEntries(order.map((name, at) => [name, stepFor(name, at)])),
          onError,
        );
      });
      for (const [move, side] of [...moves, ['release', 0], ['deliver', 0], ['cut'], ['expire']]) {
        if (move === 'send')
          pair.ends[side].link.send(frame(0)).catch((error) => assert.equal(error.name, 'ConnectionError'));
        else if (move === 'close') pair.ends[side].link.close(bye);
        else if (move === 'release') release(side);
        else if (move === 'expire') pair.clock.advance(15_000);
        else if (move === 'turn') await turn();
        else pair[move](side);
      }
      await Promise.all(waits);
      assert.deepEqual(
        [logs, pair.a.ended.length, pair.b.ended.length, pair.clock.pending(), pair.budget.bufferedBytes],
        [[order, order], 1, 1, [], 0],
      );
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 200 });
});
