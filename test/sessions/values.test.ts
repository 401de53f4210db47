import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs, { statSync } from 'node:fs';
import { get, ServerResponse } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { SessionClient } from 'capbroker/client';
import { toJson } from 'capbroker/protocol';
import { ManualClock } from 'capbroker/testkit';
import fc from 'fast-check';
import { Database } from '../../packages/session/src/store/database.js';
import { piecesOf, segmentsIn, valueOfSegments } from '../../packages/session/src/store/values/pieces.js';
import {
  jsonOfSegment,
  SEGMENT_LENGTH,
  segmentsOf,
} from '../../packages/session/src/store/values/segments.js';
import { NATIVE, scratchFile, serving } from '../command.js';
import { deferred, failureOf, nextEvent, textOf } from '../rig.js';
import { accept, eventOf, eventsUntil, outcomeOf, raise, sessionRig, typesOf } from './rig.js';

const MiB = 1024 * 1024;
const DAY = 86_400_000;
const newStore = () => scratchFile(undefined, 'sessions.db');
const bytesOf = (length) => new Uint8Array(randomBytes(length));
const giving = (value) => ({ name: 'give', run: () => value });
const sized = { name: 'sized', run: ({ bytes }) => new Uint8Array(bytes) };

test('any value comes back from its pieces as the same JSON and the same value', () => {
  const length = fc.constantFrom(0, 70, 3_000, SEGMENT_LENGTH - 1, SEGMENT_LENGTH, 2 * SEGMENT_LENGTH + 1);
  const unit = fc.constantFrom('a', '"\n\0', 'a😀', '\ufeff', '\ud800', '#0');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1.5, Array(20_000).fill([7])),
      fc.tuple(length, unit).map(([count, one]) => ''.padEnd(count, one)),
      length.map((count) => new Uint8Array(count).fill(count)),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('$bytes', '$$bytes', 'a"', '1'), tie('value'), {
        maxKeys: 2,
        noNullPrototype: true,
      }),
    ),
  }));
  const property = fc.property(value, (given) => {
    const segments = [...piecesOf(segmentsOf(given))].flatMap(({ data }) => [...segmentsIn(data)]);
    assert.equal(segments.map(jsonOfSegment).join(''), JSON.stringify(toJson(given)));
    assert.deepEqual(valueOfSegments(segments), given);
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
});

test('large arguments and results are stored once, as bytes, and the result gives its room back with its session', async (t) => {
  const [store, data, args] = [newStore(), bytesOf(6 * MiB), { data: bytesOf(2 * MiB) }];
  const rules = [{ decision: 'ask' }];
  const { client, server, serve } = await sessionRig(t, { store, tools: [giving(data)], host: { rules } });
  const request = await raise(client, 'give', args);
  assert.deepEqual([request.args, (await client.snapshot()).permissions[0].args], [args, args]);
  await client.respondToPermission(request.requestId, 'allow');
  assert.deepEqual((await eventOf(client, 'call_ended', request.id)).result.content[0].data, data);
  await server.close();
  assert.ok(statSync(store).size < 1.1 * 8 * MiB, `${statSync(store).size} bytes`);

  const again = await serve();
  const call = await again.client.getCall(request.callId);
  assert.deepEqual([call.args, call.result.content[0].data], [args, data]);
  await again.client.delete();
  for (const id of 'abcdefgh') await again.attach({ id });
  await again.server.close();
  // The audit trail keeps the arguments.
  assert.ok(statSync(store).size < 3 * MiB, `${statSync(store).size} bytes`);
});

test('what follows a large result in its session comes after it, and a later turn gets it all', async (t) => {
  const [data, words] = [bytesOf(3 * MiB), '"é'.repeat(600_000)];
  const { client } = await sessionRig(t, {
    tools: [giving(data)],
    async runTurn({ history: [past], call, emitText }) {
      if (past)
        return assert.deepEqual(
          [past.prompt, past.text, past.calls[0].result.content[0].data],
          [words, `<${words}>`, data],
        );
      await call('give');
      for (const part of ['<', words, '>']) emitText(part);
    },
  });
  const { turnId } = await client.prompt(words);
  const chunks = Array(3).fill('message_chunk');
  assert.deepEqual(typesOf(await eventsUntil(client, 'turn_ended')), [
    'turn_started',
    'call_started',
    'call_ended',
    ...chunks,
    'turn_ended',
  ]);
  assert.equal((await client.getTurn(turnId)).text, `<${words}>`);
  assert.equal(
    (await client.getTurn((await client.prompt('next')).turnId, { wait: true })).stopReason,
    'end_turn',
  );
});

test('another session does not wait for a large result, and closing does', async (t) => {
  const { host, client, attach, server, serve } = await sessionRig(t, {
    store: newStore(),
    tools: [sized],
    limits: { turnStopMs: 1 },
  });
  const other = await attach({ id: 'other' });
  const ended = nextEvent(host, 'call_ended');
  const { callId } = await client.call('sized', { bytes: 40 * MiB });
  await ended;
  await host.call('echo', {}, { sessionId: other.id });
  assert.equal((await client.snapshot()).calls.length, 1);
  await server.close();
  assert.equal(
    (await (await serve()).overview.calls()).find((call) => call.callId === callId).state,
    'completed',
  );
});

test('readers that have stopped hold no copy of a large result, and still get it after its session has gone', async (t) => {
  const { client, url, token } = await sessionRig(t, { tools: [sized] });
  const { callId } = await client.call('sized', { bytes: 12 * MiB });
  await outcomeOf(client, { callId });
  const sent = t.mock.method(ServerResponse.prototype, 'write');
  const open = async (path) => {
    const request = get(`${url}/api/sessions/s/${path}`, { headers: { authorization: `Bearer ${token}` } });
    return (await once(request, 'response'))[0];
  };
  const [events, record] = [await open('events?lastEventId=0'), await open(`calls/${callId}`)];
  await client.delete();
  const unsent = sent.mock.calls.map((call) => call.this.writableLength);
  assert.ok(unsent.length > 0 && Math.max(...unsent) < MiB, `${Math.max(...unsent)} bytes are waiting`);
  assert.equal(JSON.parse(await text(record)).result.content[0].data.$bytes.length, 16 * MiB);
  const [, ended, exited] = [...(await text(events)).matchAll(/^data: (.*)/gm)].map(([, data]) =>
    JSON.parse(data),
  );
  assert.deepEqual([ended.result.content[0].data.$bytes.length, exited.type], [16 * MiB, 'session_exited']);
});

test('a result that does not fit on the disk costs that call alone', async (t) => {
  const config = scratchFile({ providers: { native: NATIVE } });
  const args = ['serve', '--config', config, '--store', newStore()];
  const full = await serving(t, args, ['bash', '-c', 'ulimit -f 2400; exec "$@"', 'bash']);
  const [client, other] = await Promise.all(
    ['s', 'other'].map((id) => SessionClient.createOrAttach({ ...full, id })),
  );
  for (const args of [{ times: 20 * MiB }, { times: 900_000, text: '語' }])
    await assert.rejects(client.run('repeat', args), {
      code: 'store_failed',
      ran: 'yes',
      message: /disk is full/,
    });
  for (const one of [other, client]) assert.equal(textOf(await one.run('repeat', { times: 1 })), 'x');
  assert.equal(textOf(await client.run('repeat', { times: MiB })).length, MiB);
});

test('on a disk that is nearly full new work is refused, and what is there can still end and be deleted', async (t) => {
  const { host, client } = await sessionRig(t, { store: newStore() });
  const waiting = await raise(client);
  const disk = t.mock.method(fs, 'statfsSync', () => ({ blocks: 1_000, bavail: 50, bsize: 4_096 }));
  syncBuiltinESMExports();
  t.after(() => disk.mock.restore() ?? syncBuiltinESMExports());
  for (const call of [client.run('echo'), host.call('echo', {}, { sessionId: 's' })].map(failureOf))
    assert.deepEqual([(await call).code, (await call).ran], ['store_failed', 'no']);
  await assert.rejects(client.prompt('/echo'), { status: 503 });
  await client.answer(waiting.interactionId, accept('x'));
  assert.equal((await outcomeOf(client, waiting)).state, 'completed');
  await client.delete();
});

test('when even small writes fail, work is refused, and a run still learns its outcome', async (t) => {
  const clock = new ManualClock();
  const gate = deferred();
  const slow = { name: 'slow', run: (_args, ctx) => ctx.progress({}) ?? gate.promise };
  const { host, url, token, client: other, errors } = await sessionRig(t, { tools: [slow] });
  const client = SessionClient.of({ url, token, id: 's', scheduleTimeout: clock.scheduleTimeout });
  const running = deferred();
  const run = client.run('slow', {}, { callId: 'slow', onProgress: running.resolve });
  await running.promise;

  const { run: write } = Database.prototype;
  const full = t.mock.method(Database.prototype, 'run', function (sql, ...rest) {
    if (sql === 'COMMIT') throw Object.assign(new Error('database or disk is full'), { errcode: 13 });
    return write.call(this, sql, ...rest);
  });
  gate.resolve('done');
  await nextEvent(host, 'call_ended');
  await assert.rejects(other.run('echo'), { code: 'store_failed', ran: 'no' });
  clock.fire('idle');
  assert.equal(textOf(await run), 'done');

  full.mock.restore();
  await other.run('echo', {}, { callId: 'after' });
  assert.equal(textOf((await eventOf(other, 'call_ended')).result), 'done');
  assert.match(errors.splice(0).join(), /disk is full/);
});

test('retain takes no result from a run that is reading, and knows large arguments again', async (t) => {
  const { client } = await sessionRig(t, { tools: [sized], retain: { bytes: 1 } });
  const args = { bytes: MiB, pad: 'x'.repeat(50_000) };
  const results = await Promise.all([...'abcdefgh'].map((callId) => client.run('sized', args, { callId })));
  assert.ok(results.every(({ content }) => content[0].data.length === MiB));
  await client.setPermissionMode('allow');
  await assert.rejects(client.run('sized', args, { callId: 'a' }), /no longer kept/);
  await assert.rejects(client.call('sized', { ...args, bytes: 1 }, { callId: 'a' }), { status: 409 });
});

test('retain drops the oldest results by size, keeps the newest, and remembers every id', async (t) => {
  const { client, runs } = await sessionRig(t, { retain: { bytes: 25_000 } });
  const waiting = await raise(client);
  const args = (n) => ({ text: `${n}`.repeat(5_000) });
  for (const n of [1, 2, 3]) await client.run('echo', args(n), { callId: `c${n}` });
  await client.setPermissionMode('allow');
  const [first, second] = [await client.getCall('c1'), await client.getCall('c2')];
  assert.deepEqual(
    [first.state, first.dropped, first.args, first.result],
    ['completed', true, null, undefined],
  );
  assert.deepEqual([second.dropped, second.result.structuredContent], [undefined, args(2)]);

  await assert.rejects(client.run('echo', args(1), { callId: 'c1' }), {
    ran: 'yes',
    message: /no longer kept/,
  });
  await assert.rejects(client.call('echo', args(2), { callId: 'c1' }), { status: 409 });
  assert.equal((await eventOf(client, 'sequence_gap')).snapshot.interactions.length, 1);
  await client.answer(waiting.interactionId, accept('still here'));
  await outcomeOf(client, waiting);

  await client.run('echo', { text: 'x'.repeat(99_000) }, { callId: 'large' });
  await client.setPermissionMode('ask');
  assert.deepEqual(
    [(await client.getCall('c3')).dropped, (await client.getCall('large')).dropped],
    [true, undefined],
  );
  assert.equal(runs.length, 5);
});

test('retain drops results by age, while the server is idle and while it is stopped', async (t) => {
  const [clock, store] = [new ManualClock(), newStore()];
  const time = { now: clock.now, scheduleTimeout: clock.scheduleTimeout };
  const { client, server, serve } = await sessionRig(t, { store, ...time, retain: { days: 1 / 8 } });
  const droppedIn = async ({ client: one, attach }) => {
    await attach({ id: `after ${clock.now()}` });
    return Promise.all(['old', 'new'].map(async (id) => (await one.getCall(id)).dropped));
  };
  await client.run('echo', {}, { callId: 'old' });
  clock.advance(DAY / 16);
  await client.run('echo', {}, { callId: 'new' });
  clock.advance(DAY / 16);
  assert.deepEqual(
    await droppedIn({ client, attach: (more) => SessionClient.createOrAttach({ ...server, ...more }) }),
    [true, undefined],
  );
  await server.close();
  assert.deepEqual(clock.pending(), []);
  clock.advance(DAY);
  const again = await serve();
  assert.deepEqual(await droppedIn(again), [true, true]);
  assert.equal((await eventOf(again.client, () => true, 3)).type, 'sequence_gap');
});

test('a wrong retain is refused, and says what it takes', async (t) => {
  const { serve } = await sessionRig(t);
  for (const retain of [{ days: -1 }, { bytes: '1MB' }, { day: 1 }, 7])
    assert.match((await failureOf(serve({ retain }))).message, /retain takes \{ days, bytes \}/);
});
