// This build against the released one, which is built here from its own commit.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { buildRelease } from '../bench/speed/release.js';
import { scratchFile } from './command.js';
import { accept, eventOf, eventsUntil, outcomeOf, raise, TARGET_FORM, typesOf } from './sessions/rig.js';
import { scratch } from './transports/bundle.js';

const merged = async (names) => Object.assign({}, ...(await Promise.all(names.map((name) => import(name)))));
const root = buildRelease(scratch);
const released = await merged(
  ['index', 'session/src/index', 'client/src/index'].map(
    (name) => pathToFileURL(join(root, 'dist', `${name}.js`)).href,
  ),
);
const current = await merged(['capbroker', 'capbroker/session', 'capbroker/client']);

const bytes = (length) => Uint8Array.from({ length }, (_, at) => at % 251);
const tools = [
  { name: 'echo', run: (args) => args },
  { name: 'guarded', run: (args) => args },
  { name: 'busy', run: () => Promise.reject(new current.NotBegunError('the bank is busy')) },
  { name: 'stubborn', run: (_args, ctx) => ctx.ask(TARGET_FORM).then(String, () => 'done anyway') },
  { name: 'bytes', run: ({ length }) => bytes(length) },
  { name: 'ask', run: ({ message = 'Where?' }, ctx) => ctx.ask({ ...TARGET_FORM, message }) },
];

async function start(t, { hosts, provides = hosts, store }) {
  const host = hosts.createHost({ rules: [{ tool: 'guarded', decision: 'ask' }] });
  const provider = await provides.connectProvider({ ...(await host.listen()), name: 'p', tools });
  const server = await hosts.serveSessions({ host, store });
  t.after(() => server.close().then(() => Promise.all([host.close(), provider.close()])));
  return server;
}

/** Leaves a session with a little of everything, large and small, and with a form and a permission still waiting. */
async function fill(client) {
  const long = 'é"\n'.repeat(2_000);
  for (const length of [3, 5_000, 3_000_000]) await outcomeOf(client, await client.call('bytes', { length }));
  await outcomeOf(client, await client.call('nope', { long }));
  const guarded = await raise(client, 'guarded', { long, data: bytes(9_000), odd: { $bytes: 'text' } });
  await client.respondToPermission(guarded.requestId, { decision: 'allow', scope: 'once' });
  await outcomeOf(client, guarded);
  const form = await raise(client, 'ask', { message: long });
  await client.answer(form.interactionId, accept(long));
  await outcomeOf(client, form);
  await client.cancel({ turnId: 'forestalled' });
  await client.getTurn((await client.prompt(`/echo ${JSON.stringify({ long })}`)).turnId, { wait: true });
  await raise(client, 'guarded', { long });
  const { turnId } = await client.prompt('/ask');
  await eventOf(client, (event) => event.type === 'interaction_request' && event.turnId === turnId);
}

/** All that a client can read. */
async function dump({ ServerClient }, server) {
  const overview = new ServerClient(server);
  const client = overview.session('s');
  const { calls: _, ...snapshot } = await client.snapshot();
  const summaries = await overview.calls();
  return {
    snapshot,
    summaries,
    calls: await Promise.all(summaries.map(({ callId }) => client.getCall(callId))),
    events: await eventsUntil(client, ({ id }) => id === snapshot.lastEventId),
    turns: [...(await client.turns()), await client.getTurn('forestalled')],
    audit: (await overview.audit()).map(
      ({ callId, turnId, caller, args, rule, outcome, ...asReleased }) => asReleased,
    ),
  };
}

/** The same but for ids and times, which differ from run to run. */
const VARYING = new Set([
  'at',
  'createdAt',
  'startedAt',
  'endedAt',
  'callId',
  'turnId',
  'requestId',
  'interactionId',
  'invocationId',
]);
const shapeOf = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, member) =>
      VARYING.has(key) ? typeof member : member instanceof Uint8Array ? member.length : member,
    ),
  );

/** What a tool was given, gave back or failed with. Nothing may be added to these, nor may one appear. */
const EXACT = ['args', 'result', 'error'];

/** `now` without the fields that `old` lacks: a field may be added, but no list may grow and no value change. */
function withoutAdditions(now, old) {
  if (Array.isArray(now)) return now.map((item, at) => withoutAdditions(item, old?.[at]));
  if (now?.constructor !== Object || old?.constructor !== Object) return now;
  return Object.fromEntries(
    Object.entries(now).flatMap(([key, value]) => {
      if (EXACT.includes(key)) return [[key, value]];
      return key in old ? [[key, withoutAdditions(value, old[key])]] : [];
    }),
  );
}

test("every mix of the two builds gives a client what the release's own parts give it", async (t) => {
  const seen = [];
  for (const [hosts, provides, reads] of [
    [released, released, released],
    [current, released, released],
    [released, current, current],
    [current, current, current],
  ]) {
    const server = await start(t, { hosts, provides });
    await fill(await reads.SessionClient.createOrAttach({ ...server, id: 's' }));
    seen.push(shapeOf(await dump(reads, server)));
  }
  for (const other of seen.slice(1)) assert.deepEqual(withoutAdditions(other, seen[0]), seen[0]);
});

test('NotBegunError means that the tool did not run only where both ends know the frame', async (t) => {
  for (const [hosts, provides, code, ran] of [
    [current, current, 'provider_rejected', 'no'],
    [released, current, 'provider_failed', 'yes'],
    [current, released, 'provider_failed', 'yes'],
  ]) {
    const host = hosts.createHost();
    const provider = await provides.connectProvider({ ...(await host.listen()), name: 'p', tools });
    t.after(() => Promise.all([host.close(), provider.close()]));
    await assert.rejects(host.call('busy', {}), { code, ran, message: 'busy: the bank is busy' });
  }
});

test('a released client reads a call that was not begun as one that did not run', async (t) => {
  const client = await released.SessionClient.createOrAttach(await start(t, { hosts: current }));
  const { error } = await outcomeOf(client, await client.call('busy', {}));
  assert.deepEqual([error.code, error.ran], ['provider_rejected', 'no']);
});

test('a released host is asked for no secret, since it would store the answer', async (t) => {
  const host = released.createHost({ onInteraction: () => assert.fail('it was asked') });
  const fields = [{ kind: 'string', name: 'pin', label: 'PIN', secret: true }];
  const run = (_args, ctx) =>
    ctx.ask({ message: '?', fields }).catch(({ message }) => `${ctx.masksSecrets}: ${message}`);
  const provider = await current.connectProvider({
    ...(await host.listen()),
    name: 'p',
    tools: [{ name: 'pin', run }],
  });
  t.after(() => Promise.all([host.close(), provider.close()]));
  assert.match((await host.call('pin')).content[0].text, /^false: .*Upgrade the host/);
});

test('a form whose schema has writeOnly is still asked of a released host', async (t) => {
  const host = released.createHost({ onInteraction: () => ({ action: 'accept', values: { pin: '1234' } }) });
  const schema = z.object({ pin: z.string().meta({ writeOnly: true }) });
  const tools = [{ name: 'pin', run: (_args, ctx) => ctx.ask({ message: '?', schema }) }];
  const provider = await current.connectProvider({ ...(await host.listen()), name: 'p', tools });
  t.after(() => Promise.all([host.close(), provider.close()]));
  assert.deepEqual((await host.call('pin')).structuredContent.values, { pin: '1234' });
});

test("a grant that the release stored goes on for its provider, and not for a session's namesake", async (t) => {
  const store = scratchFile(undefined, 'sessions.db');
  const old = await start(t, { hosts: released, store });
  const giver = await released.SessionClient.createOrAttach({ ...old, id: 's' });
  await giver.respondToPermission((await raise(giver, 'guarded')).requestId, {
    decision: 'allow',
    scope: 'always',
  });
  await old.close();

  const host = current.createHost({
    rules: [{ decision: 'ask' }],
    onPermission: () => ({ decision: 'deny' }),
  });
  const server = await current.serveSessions({ host, store });
  t.after(() => server.close().then(() => host.close()));
  const namesake = await current.connectProvider({
    ...(await host.listen({ sessionId: 'other' })),
    name: 'p',
    tools,
  });
  await assert.rejects(host.call('guarded', {}, { sessionId: 'other' }), { code: 'denied' });
  await namesake.close();
  while (host.stats().connections > 0) await new Promise(setImmediate);
  const provider = await current.connectProvider({ ...(await host.listen()), name: 'p', tools });
  t.after(() => provider.close());
  assert.deepEqual((await host.call('guarded', { a: 1 })).structuredContent, { a: 1 });
});

test('client.run works against a released server', async (t) => {
  const client = await current.SessionClient.createOrAttach(await start(t, { hosts: released }));
  const onRequest = ({ interactionId }) => client.answer(interactionId, accept('here'));
  assert.deepEqual((await client.run('ask', {}, { onRequest })).structuredContent, accept('here'));
});

test('a released client reads a session whose prompt had an image and a link, as notes', async (t) => {
  const server = await start(t, { hosts: current });
  const client = await current.SessionClient.createOrAttach({ ...server, id: 's' });
  const { turnId } = await client.prompt([
    { type: 'text', text: '/ask' },
    { type: 'image', mimeType: 'image/png', data: 'AQID', uri: 'file:///a.png' },
    { type: 'resource_link', uri: 'file:///src/', name: 'src' },
  ]);
  const { interactionId } = await eventOf(client, 'interaction_request');
  const old = await released.SessionClient.createOrAttach({ ...server, id: 's' });
  const { turn: running } = await old.snapshot();
  await old.answer(interactionId, accept('here'));
  const ended = await old.getTurn(turnId, { wait: true });
  const [started] = await eventsUntil(old, 'turn_started').then((events) => events.slice(-1));
  assert.equal(ended.stopReason, 'end_turn');
  for (const { content } of [running, ended, started, ...(await old.turns())]) {
    const [words, image, link] = content;
    assert.deepEqual(
      [words.text, image.resource.uri, link.resource.uri],
      ['/ask', 'file:///a.png', 'file:///src/'],
    );
    assert.match(image.resource.text, /image/i);
    assert.match(link.resource.text, /A link to src/);
  }
});

test('a released client skips call_reconciled, and reads the first outcome', async (t) => {
  const server = await start(t, { hosts: current });
  const client = await current.SessionClient.createOrAttach({ ...server, id: 's' });
  const call = await raise(client, 'stubborn');
  await client.cancelCall(call.callId);
  await eventOf(client, 'call_reconciled');
  const { callId } = await client.call('echo');
  const isLast = (event) => event.type === 'call_ended' && event.callId === callId;
  const old = await released.SessionClient.createOrAttach({ ...server, id: 's' });
  assert.deepEqual(
    typesOf(await eventsUntil(old, isLast)),
    typesOf(await eventsUntil(client, isLast)).filter((type) => type !== 'call_reconciled'),
  );
  assert.equal((await old.getCall(call.callId)).error.ran, 'maybe');
});

for (const [way, where] of [
  ['a WebSocket', () => ({})],
  ['a local socket', () => ({ socketPath: scratchFile(undefined, 's.sock') })],
])
  test(`on ${way}, a released provider or host keeps its link, and a restart ends a running call`, async (t) => {
    for (const [hosts, provides] of [
      [current, released],
      [released, current],
    ]) {
      const [store, address] = [scratchFile(undefined, 'sessions.db'), { ...where(), token: 'own' }];
      const live = async () => {
        const host = hosts.createHost({ limits: { heartbeatMs: 100, resumeGraceMs: 0 } });
        const { url } = await host.listen(address);
        if (!address.socketPath) address.port = Number(new URL(url).port);
        const server = await hosts.serveSessions({ host, store, durable: true });
        const close = () => server.close().then(() => host.close());
        t.after(close);
        return {
          host,
          url,
          close,
          client: await current.SessionClient.createOrAttach({ ...server, id: 's' }),
        };
      };
      const first = await live();
      const provider = await provides.connectProvider({ url: first.url, token: 'own', name: 'p', tools });
      t.after(() => provider.close());
      const [answered, cut] = [await raise(first.client), await raise(first.client)];
      // Long enough for an end that ignored pings to be given up.
      await sleep(500);
      await first.client.answer(answered.interactionId, accept('here'));
      assert.equal((await outcomeOf(first.client, answered)).state, 'completed');
      await first.close();

      const { host, client } = await live();
      const { error } = await outcomeOf(client, cut);
      assert.deepEqual([error.code, error.reason], ['outcome_unknown', 'host_restarted']);
      while (host.tools().length === 0) await sleep(10);
      assert.deepEqual((await client.run('echo', { a: 1 })).structuredContent, { a: 1 });
    }
  });

test('the OpenAPI document has all that the released one has', async (t) => {
  const documentOf = async (hosts) => {
    const { url, token } = await start(t, { hosts });
    return (await fetch(`${url}/api/openapi.json`, { headers: { authorization: `Bearer ${token}` } })).json();
  };
  const assertWithin = (old, now, path) => {
    if (typeof old !== 'object' || old === null) return assert.equal(now, old, path);
    for (const key of Object.keys(old))
      if (key !== 'summary') assertWithin(old[key], now?.[key], `${path}.${key}`);
  };
  assertWithin((await documentOf(released)).paths, (await documentOf(current)).paths, 'paths');
});

test('a store that the release left in a crash reads the same after its migration, wherever that is killed', async (t) => {
  const live = scratchFile(undefined, 'sessions.db');
  await fill(
    await released.SessionClient.createOrAttach({
      ...(await start(t, { hosts: released, store: live })),
      id: 's',
    }),
  );
  const crashed = () => {
    const copy = scratchFile(undefined, 'sessions.db');
    cpSync(dirname(live), dirname(copy), { recursive: true });
    return copy;
  };
  const untimed = (all) => ({
    ...all,
    summaries: shapeOf(all.summaries),
    calls: all.calls.map(({ endedAt: _, ...call }) => call),
    events: all.events.map(({ at: _, ...event }) => event),
  });
  const expected = untimed(await dump(released, await start(t, { hosts: released, store: crashed() })));
  const { requestId } = expected.events.findLast(({ type }) => type === 'permission_request');

  const migrate = `
    const [{ createHost }, { serveSessions }] = [require('capbroker'), require('capbroker/session')];
    console.log();
    serveSessions({ host: createHost(), store: process.argv[1] }).then(() => process.exit());`;
  let kills = 0;
  for (let ms = 0, signal = 'SIGKILL'; signal; ms += 10 + ms / 8) {
    const store = crashed();
    const child = spawn(process.execPath, ['-e', migrate, store], { stdio: ['ignore', 'pipe', 'inherit'] });
    child.stdout.once('data', () => setTimeout(() => child.kill('SIGKILL'), ms));
    [, signal] = await once(child, 'exit');
    if (signal) kills++;
    const found = untimed(await dump(current, await start(t, { hosts: current, store })));
    // The release gave no entry to the request that was waiting.
    assert.equal(found.audit.shift().invocationId, requestId);
    // Nor did it mark where the record of a call that was under way breaks off.
    const cut = [...found.calls, ...found.summaries].filter(
      ({ phases }) => phases.at(-1)?.phase === 'interrupted',
    );
    assert.ok(cut.length > 0 && cut.every(({ state }) => state === 'failed'));
    for (const { phases } of cut) phases.pop();
    assert.deepEqual(withoutAdditions(found, expected), expected, `killed after ${ms} ms`);
  }
  assert.ok(kills > 0);
});
