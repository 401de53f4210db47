// Operations that once grew faster than their job, each at a size n and at ten times that. What one item costs
// should stay about the same. It counts CPU time, so that other work on the machine matters little.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { connectProvider, createHost, defineTool, type Host } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { serveSessions } from 'capbroker/session';
import { coreOf } from '#host';
import { type Channel, fieldsFromJsonSchema } from '#protocol';
import { loadConfig } from '../packages/cli/src/config/load.js';
import { RecentMap } from '../packages/host/src/recent-map.js';

/** Sets a size up, and gives the microseconds that one item takes at it. */
type Measure = (n: number, host: Host) => Promise<number>;

const folder = mkdtempSync(join(tmpdir(), 'capbroker-bench-'));
let files = 0;
const newFile = () => join(folder, String(files++));
const names = (n: number, prefix = '') => Array.from({ length: n }, (_, at) => `${prefix}${at}`);
const tool = (name: string) => defineTool({ name, run: () => 'ok' });
const ask = defineTool({ name: 'ask', run: (_args, ctx) => ctx.ask({ message: 'Sure?' }) });
const ignore = () => {};

async function cost(items: number, work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / items;
}

const costOfEach = (times: number, work: () => unknown) =>
  cost(times, async () => {
    for (let done = 0; done < times; done++) await work();
  });

async function until(isDone: () => boolean): Promise<void> {
  while (!isDone()) await sleep(20);
}

async function publish(host: Host, tools: number): Promise<void> {
  for (const name of names(tools / 100, 'p'))
    await connectProvider({ host, name, tools: names(100, `${name}_`).map(tool) });
}

async function costOfOpening(n: number, store: string): Promise<number> {
  await using host = createHost();
  return await cost(n, async () => (await serveSessions({ host, store })).close());
}

const measures: Record<string, [n: number, Measure]> = {};
const measure = (name: string, n: number, run: Measure) => Object.assign(measures, { [name]: [n, run] });

measure('evict an affinity, of n', 10_000, (n) => {
  const pairings = new RecentMap<boolean>(n);
  for (const key of names(n, 'old')) pairings.set(key, true);
  return cost(100_000, () => names(100_000).map((key) => pairings.set(key, true)));
});

measure('revoke a grant, of n', 5_000, (n, host) => {
  const about = { at: 0, provider: 'p', tool: 't', digest: 'd', scope: 'session' } as const;
  const grants = names(n).map((id) => ({ ...about, id, sessionId: id }));
  host.attachLedger({ grants: () => grants, saveGrant() {}, deleteGrant() {}, record() {}, audit: () => [] });
  return cost(n, () => grants.map(({ id }) => host.revokeGrant(id)));
});

measure('call by affinity, among n instances', 200, async (n, host) => {
  const door = { accept: (channel: Channel) => host.accept(channel, { credential: 'same' }) };
  const offers = [{ offerId: 'o', version: '1', affinity: 'session' as const, tools: [tool('t')] }];
  for (const instance of names(n)) await connectProvider({ host: door, name: 'p', instance, offers });
  return costOfEach(1_000, () => host.call('t', {}, { sessionId: 's' }));
});

measure('call an ambiguous tool, of n providers', 100, async (n, host) => {
  for (const name of names(n, 'p')) await connectProvider({ host, name, tools: [tool('t')] });
  return costOfEach(500, () => host.call('t').catch(ignore));
});

measure('join, while 20n wait for other tools', 100, (n, host) => {
  for (const name of names(20 * n)) host.waitForTool(name).catch(ignore);
  return costOfEach(100, async () =>
    (await connectProvider({ host, name: 'p', tools: [tool('t')] })).close(),
  );
});

measure('call an unknown tool, among n', 500, async (n, host) => {
  await publish(host, n);
  return costOfEach(300, () => host.call('missing').catch(ignore));
});

measure("find an MCP client's tool, among n", 500, async (n, host) => {
  await publish(host, n);
  const core = coreOf(host, 'The benchmark');
  return costOfEach(50_000, () => core.findByModelName('p0__p0_0', undefined));
});

measure('recover a waiting call, of n', 200, async (n, host) => {
  const [store, crashed] = [newFile(), newFile()];
  await connectProvider({ host, name: 'p', tools: [ask] });
  await using server = await serveSessions({ host, store });
  const client = await SessionClient.createOrAttach(server);
  for (const _ of names(n)) host.call('ask', {}, { sessionId: client.id }).catch(ignore);
  await until(() => host.stats().interactions === n);
  // Writes keep their order, so this one waits for the forms.
  await client.setPermissionMode('allow');
  for (const suffix of ['', '-wal']) copyFileSync(store + suffix, crashed + suffix);
  return await costOfOpening(n, crashed);
});

measure('migrate a turn and a chunk, of n', 500, (n) => {
  const store = newFile();
  copyFileSync(new URL('../test/sessions/store-v1.db', import.meta.url), store);
  const db = new DatabaseSync(store);
  db.exec(`
    INSERT INTO sessions (id, record) SELECT 'long', json_set(record, '$.id', 'long') FROM sessions LIMIT 1;
    CREATE TEMP TABLE ids AS SELECT value AS id FROM json_each('${JSON.stringify(names(n))}');
    INSERT INTO chunks SELECT NULL, 'long', '{"type":"message_chunk","text":"a"}' FROM ids;
    INSERT INTO turns SELECT NULL, 'long', id, id != '0', json_object('turnId', id, 'content', json_array(),
      'state', iif(id = '0', 'running', 'ended'), 'text', '', 'thought', '') FROM ids;`);
  db.close();
  return costOfOpening(n, store);
});

measure('run with callId and onRequest, n at once', 25, async (n, host) => {
  await connectProvider({ host, name: 'p', tools: [ask] });
  await using server = await serveSessions({ host });
  const client = await SessionClient.createOrAttach(server);
  let shown = 0;
  return await cost(n, async () => {
    const runs = names(n).map((callId) =>
      client.run('ask', {}, { callId, onRequest: () => shown++ }).catch(ignore),
    );
    await until(() => shown === n);
    await Promise.all([client.delete(), ...runs]);
  });
});

measure('refuse a form with n references to n options', 100, async (n) => {
  const anyOf = names(n).map(() => ({ $ref: '#/$defs/choice' }));
  const schema = { $defs: { choice: { enum: names(n) } }, properties: { field: { anyOf } } };
  return (await costOfEach(3, () => Promise.resolve(schema).then(fieldsFromJsonSchema).catch(ignore))) / n;
});

measure('read a config entry with a warning, of n', 500, (n) => {
  const [file, entries] = [newFile(), names(n).map((name) => [`s${name}`, { command: 'x', odd: true }])];
  writeFileSync(file, JSON.stringify({ mcpServers: Object.fromEntries(entries) }, null, 2));
  return cost(n, () => loadConfig(file));
});

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
console.log(
  'Microseconds of CPU for one item'.padEnd(46),
  ...['n', 'at n', 'at 10n'].map((head) => head.padStart(9)),
);
for (const [name, [n, run]] of Object.entries(measures)) {
  const costs: string[] = [];
  // The first round only warms the code up.
  for (const size of [n, n, 10 * n]) {
    await using host = createHost();
    costs.push((await run(size, host)).toFixed(1));
  }
  console.log(name.padEnd(46), ...[String(n), ...costs.slice(1)].map((cell) => cell.padStart(9)));
}
rmSync(folder, { recursive: true });
