import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { NetworkError, SessionClient } from 'capbroker/client';
import { httpProxy } from '../http-proxy.js';
import { deferred, failureOf } from '../rig.js';
import { accept, eventOf, eventsUntil, outcomeOf, raise, sessionRig, typesOf } from './rig.js';

const counting = (count) => Array.from({ length: count }, (_, at) => at + 1);
const idsOf = (events) => events.map(({ id }) => id);
const chatter = (count) => async (turn) => {
  for (const n of counting(count)) {
    turn.emitText(`${n} `);
    await new Promise(setImmediate);
  }
};
const openStream = async ({ url, token }, headers = {}) =>
  (
    await once(
      get(`${url}/api/sessions/s/events`, { headers: { authorization: `Bearer ${token}`, ...headers } }),
      'response',
    )
  )[0];

test('readers that join while events flow see each once, in order', async (t) => {
  const { client, attach } = await sessionRig(t, { runTurn: chatter(200) });
  await client.prompt('go');
  const readers = [];
  for (const _ of counting(5)) readers.push(eventsUntil(await attach(), 'turn_ended'));
  for (const seen of await Promise.all(readers)) assert.deepEqual(idsOf(seen), counting(202));
});

test('deleting a session ends its streams, even one that never had an event', async (t) => {
  const rig = await sessionRig(t);
  const stream = await openStream(rig);
  assert.equal(stream.headers['x-accel-buffering'], 'no');
  assert.match(stream.headers['cache-control'], /no-/);
  rig.clock.fire('heartbeat');
  await rig.client.delete();
  assert.match(await text(stream), /^:.*\n\n[\s\S]*id: 1\n.*session_exited/m);
  assert.equal((await failureOf(rig.client.snapshot())).code, 'unknown_session');
});

test('deleting a session ends its calls and withdraws its forms first', async (t) => {
  const { client, attach, host } = await sessionRig(t);
  await raise(client);
  const seen = [];
  for await (const event of (await attach()).events()) if (seen.push(event.type) === 2) await client.delete();
  assert.deepEqual(seen.slice(2), ['interaction_resolved', 'call_ended', 'session_exited']);
  assert.equal(host.stats().invocations, 0);
});

test('retention announces its gap, and never drops a form that waits', async (t) => {
  const rig = await sessionRig(t, { runTurn: chatter(100), limits: { maxLogEvents: 20 } });
  const { client } = rig;
  const { interactionId } = await raise(client);
  await client.getTurn((await client.prompt('go')).turnId, { wait: true });
  const gap = await eventOf(client, 'sequence_gap');
  assert.deepEqual(
    gap.snapshot.interactions.map((one) => one.interactionId),
    [interactionId],
  );
  const stream = await openStream(rig, { 'last-event-id': '0' });
  await client.answer(interactionId, accept('still here'));
  await client.delete();
  const sent = await text(stream);
  assert.match(sent, /"interaction_request"/);
  assert.ok(sent.match(/^id:/gm).length < 30);
});

test('a cursor beyond the log is a gap, and a bad one is an error', async (t) => {
  const { client, request } = await sessionRig(t);
  assert.equal((await eventOf(client, 'sequence_gap', 99)).snapshot.lastEventId, 0);
  for (const lastEventId of [-1, 1.5, Number.NaN, '3'])
    assert.throws(() => client.events({ lastEventId }), /whole number/);
  assert.equal(
    (await request('GET', '/api/sessions/s/events', undefined, { 'last-event-id': 'x' })).body.error.code,
    'invalid_cursor',
  );
});

test('a reader that stops reading is dropped, and can resume with nothing lost', async (t) => {
  const flooded = deferred();
  const rig = await sessionRig(t, {
    limits: { maxReaderLagBytes: 1_000 },
    async runTurn(turn) {
      while (rig.clock.pending('slow_consumer').length === 0) {
        turn.emitText('x'.repeat(200_000));
        await rig.client.snapshot();
      }
      flooded.resolve();
    },
  });
  const stream = await openStream(rig);
  await rig.client.prompt('go');
  await flooded.promise;
  rig.clock.fire('slow_consumer');
  const sent = await text(stream);
  assert.match(sent.slice(-100), /slow_consumer/);
  const last = Number([...sent.matchAll(/^id: (\d+)/gm)].at(-1)[1]);
  assert.equal((await eventsUntil(rig.client, 'turn_ended', last))[0].id, last + 1);
});

test('the cursor moves only when the consumer comes back for more', async (t) => {
  const { client, attach } = await sessionRig(t);
  await outcomeOf(client, await client.call('echo'));
  for await (const event of client.events()) {
    assert.equal(client.lastEventId, event.id - 1);
    if (event.id === 2) break;
  }
  const again = (await attach()).events({ lastEventId: client.lastEventId });
  assert.equal((await again.next()).value.id, 2);
  await again.return();
});

test('a second subscription throws at once, until the first has ended or aborted', async (t) => {
  const { client } = await sessionRig(t);
  const stop = new AbortController();
  const waiting = client.events({ signal: stop.signal }).next();
  assert.throws(() => client.events(), /already reading/);
  stop.abort();
  await client.events().return();
  await client.events().return();
  assert.equal((await waiting).done, true);
});

test('the first subscription sees what attaching raised, and resume: false skips it', async (t) => {
  const { attach } = await sessionRig(t, { models: ['small'] });
  const client = await attach({ id: 'new', model: 'huge' });
  const first = client.events();
  assert.equal((await first.next()).value.type, 'model_switch_failed');
  await first.return();
  const up = deferred();
  const fresh = client.events({ resume: false, onLink: up.resolve });
  const next = fresh.next();
  await up.promise;
  await client.call('echo');
  assert.equal((await next).value.type, 'call_started');
  await fresh.return();
});

test('a stream that keeps dropping loses and repeats nothing', async (t) => {
  const { url, token } = await sessionRig(t, { runTurn: chatter(60) });
  const proxy = await httpProxy(t, url);
  const client = await SessionClient.createOrAttach({ url: proxy.url, token, id: 's' });
  await client.prompt('go');
  const dropping = (event) => {
    if (event.id % 15 === 1) proxy.dropStreams();
    return event.type === 'turn_ended';
  };
  assert.deepEqual(idsOf(await eventsUntil(client, dropping)), counting(62));
});

test('errors reach the caller typed, and every request takes a signal', async (t) => {
  const { client, attach, server } = await sessionRig(t);
  const refused = await failureOf(attach({ token: 'wrong' }));
  assert.deepEqual([refused.name, refused.status, refused.code], ['ServerError', 401, 'unauthorized']);
  const reason = new Error('enough');
  assert.equal(await failureOf(client.prompt('x', { signal: AbortSignal.abort(reason) })), reason);
  await raise(client);
  assert.deepEqual(typesOf(await eventsUntil(client, 'interaction_request')), [
    'call_started',
    'interaction_request',
  ]);
  await server.close();
  assert.ok((await failureOf(client.snapshot())) instanceof NetworkError);
  assert.ok((await failureOf(client.events({ reconnectMs: 0 }).next())) instanceof NetworkError);
});
