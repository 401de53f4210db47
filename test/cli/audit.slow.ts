import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { Database } from '../../packages/session/src/store/database.js';
import { loadDriver } from '../../packages/session/src/store/driver.js';
import { CLI, capbroker, scratchFile } from '../command.js';
import { outcomeOf, sessionRig } from '../sessions/rig.js';

const linesOf = ({ code, stdout, stderr }) => {
  assert.deepEqual([code, stderr], [0, '']);
  return stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
};
const filesBeside = (store) =>
  readdirSync(dirname(store)).map((name) => [name, readFileSync(join(dirname(store), name))]);
const timeless = (entries) => JSON.parse(JSON.stringify(entries, (key, value) => (key === 'at' ? 0 : value)));
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

test('the export is the whole trail, oldest first and inert, from a server or from its store', async (t) => {
  const store = scratchFile(undefined, 'sessions.db');
  const { host, client, server, url, token } = await sessionRig(t, { store });
  const nasty = {
    text: '\u001b[2J\u009b\u007f\u202e\u200f\u2028\n'.repeat(20_000),
    data: new Uint8Array(300),
  };
  await client.run('echo', nasty, { callId: 'nasty' });
  await Promise.all(
    range(2, 450).map((n) => host.call('echo', { n }, { caller: { id: n % 2 ? 'odd' : 'even' } })),
  );
  await client.setPermissionMode('ask');

  const check = async (source, options) => {
    const audit = (...flags) =>
      capbroker(['audit', ...source, ...flags], { maxBuffer: Infinity, ...options });
    const whole = await audit();
    assert.match(whole.stdout, /^[ -~\n]*$/);
    assert.deepEqual(
      linesOf(whole).map(({ id }) => id),
      range(1, 450),
    );
    assert.equal(linesOf(whole)[0].args.text, nasty.text);
    for (const [flags, ids] of [
      [['--caller', 'odd', '--tool', 'p__echo', '--limit', '210'], range(31, 449).filter((n) => n % 2)],
      [['--session', 's', '--since', '2001-01-01', '--until', '2999-01-01T09:00+02:00'], [1]],
      [
        ['--after', '5', '--limit', '2', '--json'],
        [6, 7],
      ],
    ])
      assert.deepEqual(
        linesOf(await audit(...flags)).map(({ id }) => id),
        ids,
      );

    const child = spawn(process.execPath, [CLI, 'audit', ...source], {
      env: { ...process.env, ...options?.env },
    });
    child.stdout.once('data', () => child.stdout.destroy());
    assert.deepEqual(await Promise.all([once(child, 'exit'), text(child.stderr)]), [[0, null], '']);
    return whole.stdout;
  };
  const served = await check([], { env: { CAPBROKER_URL: url, CAPBROKER_TOKEN: token } });
  assert.match((await capbroker(['audit', '--store', store])).stderr, /a server is using it.*--url/);
  await server.close();
  const before = filesBeside(store);
  assert.equal(await check(['--store', store]), served);
  assert.deepEqual(filesBeside(store), before);
});

test('wrong use is refused, a missing store is not made, and one of version 1 is read as it is', async () => {
  const missing = scratchFile(undefined, 'sessions.db');
  for (const [flags, code, message] of [
    [[], 2, /Give --store FILE, or --url/],
    [['--store', missing], 1, /no such file/],
    [['--store', missing, '--user', 'x'], 2, /The filters are .*caller/],
    [['--store', missing, '--since', '2030-02-31'], 2, /ISO date/],
  ]) {
    const refusal = await capbroker(['audit', ...flags]);
    assert.equal(refusal.code, code);
    assert.match(refusal.stderr, message);
  }
  assert.deepEqual(filesBeside(missing), []);

  const bytes = readFileSync('test/sessions/store-v1.db');
  const old = scratchFile(bytes, 'sessions.db');
  const { audit } = JSON.parse(readFileSync('test/sessions/store-v1.json', 'utf8'));
  assert.deepEqual(linesOf(await capbroker(['audit', '--store', old])), audit.reverse());
  assert.deepEqual(filesBeside(old), [['sessions.db', bytes]]);
});

test('a request that a crash left waiting in a store of version 1 has an entry, exported or migrated', async (t) => {
  const store = scratchFile(readFileSync('test/sessions/store-v1.db'), 'sessions.db');
  const db = new Database((await loadDriver())(store, { readOnly: false }), store);
  db.exec(`UPDATE prompts SET resolution = NULL;
    UPDATE calls SET admitted = 0, ended = 0, result = NULL,
      record = json_set(json_remove(record, '$.endedAt'), '$.state', 'running') WHERE call_id = 'approved';
    DELETE FROM audit WHERE id = 1`);
  db.close();
  const exported = linesOf(await capbroker(['audit', '--store', store]));
  assert.deepEqual(
    exported
      .slice(1)
      .map(({ callId, tool, decision, by, outcome }) => [callId, tool, decision, by, outcome.ran]),
    [['approved', 'echo', 'deny', 'nobody', 'no']],
  );
  const { overview } = await sessionRig(t, { store });
  assert.deepEqual(timeless(await overview.audit({ after: 0 })), timeless(exported));
});

/** Leaves a waiting call and a running one, both in a session and outside any, and then says so. */
const DOOMED = `(async () => {
  const [{ createHost, connectProvider }, { openSessions }] = [require('capbroker'), require('capbroker/session')];
  const never = () => new Promise(() => {});
  let left = 4;
  const arrive = () => --left || client.setPermissionMode('default').then(() => console.log('ready'));
  const host = createHost({ rules: [{ tool: 'guarded', decision: 'ask', approvers: ['operator'] }], onPermission: never });
  host.on('permission_request', arrive);
  await connectProvider({ host, name: 'p', tools: ['guarded', 'hang'].map((name) => ({ name, run: () => never(arrive()) })) });
  const client = await (await openSessions({ host, store: process.argv[1] })).session('s');
  for (const tool of ['guarded', 'hang']) {
    await client.call(tool, { text: 'x'.repeat(100000) }, { callId: tool });
    host.call(tool, { text: 'x' }, { caller: { id: 'nightly-job' } });
  }
  setInterval(() => {}, 1000);
})()`;

test('after a kill, the export and the next server give the same true account of what was cut off', async (t) => {
  const store = scratchFile(undefined, 'sessions.db');
  const child = spawn(process.execPath, ['-e', DOOMED, store], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill('SIGKILL'));
  await once(createInterface(child.stdout), 'line');
  child.kill('SIGKILL');
  await once(child, 'exit');

  const before = filesBeside(store);
  const exported = linesOf(await capbroker(['audit', '--store', store]));
  assert.deepEqual(filesBeside(store), before);
  const cutOff = 'deny nobody (the host stopped before it was decided) operator capability_lost no';
  assert.deepEqual(
    exported
      .map(({ callId, caller, args, decision, by, reason = '', approvers = '-', outcome }) =>
        [
          callId ?? caller,
          args.text.length,
          decision,
          by,
          `(${reason})`,
          approvers,
          outcome.code,
          outcome.ran,
        ].join(' '),
      )
      .sort(),
    [
      `guarded 100000 ${cutOff}`,
      'hang 100000 allow default () - outcome_unknown maybe',
      'nightly-job 1 allow default () - outcome_unknown maybe',
      `nightly-job 1 ${cutOff}`,
    ],
  );

  const { overview, client } = await sessionRig(t, { store });
  const recovered = await overview.audit({ after: 0 });
  assert.deepEqual(timeless(recovered), timeless(exported));
  for (const entry of recovered.filter(({ callId }) => callId)) {
    const { endedAt, state, error } = await outcomeOf(client, entry);
    assert.deepEqual(entry.outcome, { at: endedAt, state, ran: error.ran, code: error.code });
  }
});
