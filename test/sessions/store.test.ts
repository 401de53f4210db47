import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { DatabaseSync } from '@photostructure/sqlite';
import { createHost } from 'capbroker';
import { serveSessions } from 'capbroker/session';
import { scratchFile } from '../command.js';
import { failureOf } from '../rig.js';
import { accept, eventOf, eventsUntil, outcomeOf, raise, sessionRig } from './rig.js';

const ASK_FIRST = { rules: [{ tool: 'echo', decision: 'ask' }] };
const newStore = () => scratchFile(undefined, 'sessions.db');

async function refusalToOpen(store) {
  const host = createHost();
  return (await failureOf(serveSessions({ host, store })).finally(() => host.close())).message;
}

test('after a restart all is there, ids go on, and calls in flight are told truly', async (t) => {
  const { client, server, serve } = await sessionRig(t, { store: newStore(), host: ASK_FIRST });
  const [done, unadmitted] = [await raise(client, 'echo', { n: 1 }), await raise(client, 'echo')];
  await client.respondToPermission(done.requestId, { decision: 'allow', scope: 'always' });
  await outcomeOf(client, done);
  const { turnId } = await client.prompt('/ask');
  const running = await eventOf(client, 'interaction_request');
  const before = await eventsUntil(client, 'interaction_request');
  await server.close();

  const { client: again, overview } = await serve();
  assert.equal(again.attached, true);
  const after = await eventsUntil(again, 'turn_ended');
  assert.deepEqual(after.slice(0, before.length), before);
  assert.deepEqual(
    after.map(({ id }) => id),
    after.map((_, at) => at + 1),
  );
  assert.deepEqual((await again.getCall(done.callId)).result.structuredContent, { n: 1 });
  assert.equal((await again.getCall(unadmitted.callId)).error.code, 'capability_lost');
  assert.equal((await again.getCall(running.callId)).error.reason, 'host_restarted');
  assert.equal((await again.getTurn(turnId)).error.reason, 'host_restarted');
  assert.deepEqual(await overview.inbox(), { interactions: [], permissions: [] });
  assert.equal((await failureOf(again.answer(running.interactionId, accept('late')))).status, 409);
  assert.equal((await outcomeOf(again, await again.call('echo'))).state, 'completed');
});

test('a store that is in use, newer, corrupt or not ours is refused and left as it was', async (t) => {
  const store = newStore();
  const { server, client } = await sessionRig(t, { store });
  assert.match(await refusalToOpen(store), /another server is using it/);
  await outcomeOf(client, await client.call('echo'));
  await server.close();

  const edited = (sql, from) => {
    const path = newStore();
    if (from) copyFileSync(from, path);
    const db = new DatabaseSync(path);
    db.exec(sql);
    db.close();
    return path;
  };
  const cases = [
    [edited('PRAGMA user_version = 999', store), /schema version 999.*Upgrade/],
    [edited('CREATE TABLE recipes (name)'), /not a capbroker|another program/],
    [scratchFile('these are notes, not a database'.repeat(9)), /not a|damaged|corrupt/],
    [scratchFile(readFileSync(store).fill(0xff, 4_096)), /damaged|corrupt/],
  ];
  for (const [path, reason] of cases) {
    const bytes = readFileSync(path);
    assert.match(await refusalToOpen(path), reason);
    assert.ok(bytes.equals(readFileSync(path)), `${reason} changed the file`);
  }
});

test('the store of version 1 opens whole', async (t) => {
  const store = newStore();
  copyFileSync('test/sessions/store-v1.db', store);
  const { overview } = await sessionRig(t, { store });
  const expected = JSON.parse(readFileSync('test/sessions/store-v1.json', 'utf8'));
  const client = overview.session('kept');
  const found = {
    events: await eventsUntil(client, ({ id }) => id === expected.events.length),
    turns: await client.turns(),
    call: await client.getCall('approved'),
    grants: await overview.grants(),
    audit: await overview.audit(),
  };
  assert.deepEqual(JSON.parse(JSON.stringify(found)), expected);
});
