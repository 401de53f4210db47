import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

const filesBeside = (store) =>
  Object.fromEntries(
    readdirSync(dirname(store)).map((name) => [name, readFileSync(join(dirname(store), name))]),
  );

/** The files of a store that has been closed, and of the same store later on, as a crash would leave them. */
async function closedAndCrashed(t) {
  const store = newStore();
  const { client, server, serve } = await sessionRig(t, { store });
  await client.run('echo', { text: 'PAYLOAD'.repeat(2_000) }, { callId: 'first' });
  await client.run('echo', { text: 'INLINE' });
  await server.close();
  const closed = readFileSync(store);
  const later = await serve();
  for (const callId of ['second', 'third']) await later.client.run('echo', {}, { callId });
  const [file, wal] = [readFileSync(store), readFileSync(`${store}-wal`)];
  await later.server.close();
  return { serve, closed, file, wal };
}

function storeOf(file, wal) {
  const store = newStore();
  if (file) writeFileSync(store, file);
  if (wal) writeFileSync(`${store}-wal`, wal);
  return store;
}

const spoilt = (bytes, at) => Buffer.from(bytes).fill(1, at, at + 8);

test('a store that is emptied, cut short or spoilt is refused, and all its files are left as they were', async (t) => {
  const { closed, file, wal } = await closedAndCrashed(t);
  const cases = {
    emptied: [Buffer.alloc(0), wal],
    'short by a byte': [closed.subarray(0, -1)],
    'short by a page': [closed.subarray(0, -4_096)],
    'short, with a log': [file.subarray(0, -1), wal],
    'spoilt in a payload': [spoilt(closed, closed.indexOf('PAYLOAD'))],
    'spoilt in a row': [spoilt(closed, closed.indexOf('INLINE'))],
    'spoilt, with a log': [spoilt(file, file.lastIndexOf('PAYLOAD')), wal],
    "spoilt in its log's header": [file, spoilt(wal, 0)],
    'spoilt within its log': [file, spoilt(wal, 10_000)],
  };
  for (const [how, files] of Object.entries(cases)) {
    const store = storeOf(...files);
    const before = filesBeside(store);
    assert.match(await refusalToOpen(store), /damaged/, how);
    assert.deepEqual(filesBeside(store), before, how);
  }
});

test("a crash, a torn last write, and each refusal's advice all give a store that opens", async (t) => {
  const { serve, closed, file, wal } = await closedAndCrashed(t);
  const callsIn = async (store) => {
    const { overview, server } = await serve({ store });
    return (await overview.calls().finally(server.close)).length;
  };
  assert.equal(await callsIn(storeOf(file, wal)), 4);
  assert.equal(await callsIn(storeOf(file, spoilt(wal, wal.length - 100))), 4);

  for (const [replacement, calls] of [
    [closed, 2],
    [undefined, 0],
  ]) {
    const store = storeOf(Buffer.alloc(0), wal);
    await refusalToOpen(store);
    if (replacement) writeFileSync(store, replacement);
    else rmSync(store);
    assert.equal(await callsIn(store), calls);
    const { 'sessions.db': _, ...others } = filesBeside(store);
    assert.deepEqual(Object.values(others), [wal]);
  }

  const store = storeOf(file, spoilt(wal, 10_000));
  await refusalToOpen(store);
  rmSync(`${store}-wal`);
  assert.equal(await callsIn(store), 2);
});

test('a call is in doubt if its admission may have been lost from the log, and not if that was never committed', async (t) => {
  const store = newStore();
  const filesAtRun = {
    name: 'look',
    run: () => void files.push(readFileSync(store), readFileSync(`${store}-wal`)),
  };
  const files = [];
  const { client, server, serve } = await sessionRig(t, { store, tools: [filesAtRun] });
  await client.run('look', {}, { callId: 'ran' });
  await server.close();
  const [file, wal] = files;
  const last = wal.length - 24 - wal.readUInt32BE(8);
  for (const harmed of [spoilt(wal, wal.length - 100), wal.subarray(0, -100), spoilt(wal, last + 8)]) {
    const again = await serve({ store: storeOf(file, harmed) });
    assert.equal((await again.client.getCall('ran')).error.ran, 'maybe');
    await again.server.close();
  }
  // What a kill leaves before the commit frame is written: at the end of the log, or over an earlier round of it.
  const uncommitted = Buffer.from(wal).fill(0, last + 4, last + 8);
  const older = Buffer.from(wal.subarray(last));
  older.writeUInt32BE((wal.readUInt32BE(16) - 1) >>> 0, 8);
  for (const killed of [
    uncommitted,
    uncommitted.subarray(0, -100),
    wal.subarray(0, last + 24),
    Buffer.concat([uncommitted, older]),
  ]) {
    const again = await serve({ store: storeOf(file, killed) });
    assert.equal((await again.client.getCall('ran')).error.ran, 'no');
    await again.server.close();
  }
});

async function assertWhole(overview) {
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
}

test('the store of version 1 opens whole, and again once it is migrated', async (t) => {
  const store = storeOf(readFileSync('test/sessions/store-v1.db'));
  const { overview, server, serve } = await sessionRig(t, { store });
  await assertWhole(overview);
  await server.close();
  await assertWhole((await serve()).overview);
});

test('a migration that is killed midway loses nothing', async (t) => {
  const store = storeOf(readFileSync('test/sessions/store-v1.db'));
  const text = 'x'.repeat(3_000_000);
  const db = new DatabaseSync(store);
  // Large calls, so that part of the migration has reached the disk when it is killed.
  db.exec(`INSERT INTO calls (session_id, call_id, ended, record, args, result)
    SELECT session_id, value, 1, json_set(record, '$.callId', value), '{}', '{"content":[{"type":"text","text":"${text}"}]}'
    FROM calls, json_each('["a", "b"]') WHERE call_id = 'approved'`);
  db.close();
  const dieMidway = `
    const [{ createHost }, { serveSessions }] = [require('capbroker'), require('capbroker/session')];
    const watch = () => fs.statSync(process.argv[1] + '-wal', { throwIfNoEntry: false })?.size > 0 ? process.kill(process.pid, 'SIGKILL') : setImmediate(watch);
    watch();
    serveSessions({ host: createHost(), store: process.argv[1] }).then(() => process.exit());`;
  assert.equal(spawnSync(process.execPath, ['-e', dieMidway, store]).signal, 'SIGKILL');

  const { overview, server } = await sessionRig(t, { store });
  await assertWhole(overview);
  assert.equal((await overview.session('kept').getCall('b')).result.content[0].text, text);
  await server.close();
  assert.deepEqual(readdirSync(dirname(store)), ['sessions.db']);
});

test("a runtime's own SQLite is passed over if it lacks something, and used if it does not", async (t) => {
  const opened = [];
  const standIn = (hide) =>
    class {
      constructor(path, options) {
        opened.push(path);
        const db = new DatabaseSync(path, options);
        const bound = ['exec', 'prepare', 'function', 'close'].map((name) => [name, db[name].bind(db)]);
        Object.assign(this, Object.fromEntries(bound));
        Object.defineProperty(this, 'isTransaction', { get: () => db.isTransaction, configurable: true });
        hide(this, db);
      }
    };
  const withoutCodes = (own, db) => {
    own.exec = (sql) => {
      try {
        db.exec(sql);
      } catch ({ message }) {
        throw new Error(message);
      }
    };
  };
  const { serve, server } = await sessionRig(t);
  await server.close();
  for (const [hide, isUsed] of [
    [(own) => delete own.isTransaction, false],
    [(own) => delete own.function, false],
    [withoutCodes, false],
    [() => {}, true],
  ]) {
    const { mock } = t.mock.method(process, 'getBuiltinModule', () => ({ DatabaseSync: standIn(hide) }));
    const store = newStore();
    await (await serve({ store })).server.close();
    mock.restore();
    assert.equal(opened.includes(store), isUsed, String(hide));
  }
});

test("each driver sees the other's lock, and reads what it wrote before a crash or a close", {
  skip: !process.getBuiltinModule('node:sqlite') && 'this Node has no node:sqlite',
}, async (t) => {
  const store = newStore();
  const onNative = (then) =>
    spawnSync(
      process.execPath,
      [
        '--no-experimental-sqlite',
        '-e',
        `const { SessionClient } = require('capbroker/client');
        require('capbroker/session')
          .serveSessions({ host: require('capbroker').createHost(), store: process.argv[1] })
          .then((server) => SessionClient.createOrAttach({ ...server, id: 's' }))
          .then(async (client) => { ${then}; process.kill(process.pid, 'SIGKILL'); })
          .catch((error) => { console.log(error.message); process.exit(); });`,
        store,
      ],
      { encoding: 'utf8' },
    ).stdout;
  const { client, server, serve } = await sessionRig(t, { store });
  await client.run('echo', { text: 'a\0é'.repeat(2_000), empty: new Uint8Array(0) }, { callId: 'first' });
  assert.match(onNative(''), /another server is using it/);
  await server.close();

  const copy = `const { args } = await client.getCall('first');
    await client.run('none', args, { callId: 'second' }).catch(() => {})`;
  assert.equal(onNative(copy), '');
  const { client: again } = await serve();
  assert.deepEqual((await again.getCall('second')).args, (await again.getCall('first')).args);
});
