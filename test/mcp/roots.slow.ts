import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { connectMcp } from 'capbroker/mcp';
import { failureOf, textOf } from '../rig.js';
import { hanging, memoChild, recall } from './memo-rig.js';
import { hostFor } from './rig.js';

test("a server that reads its roots only as it starts is started again in each session's folder", async (t) => {
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'm', ...memoChild({ ROOTS: 'once' }), hostPathAccess: 'cwd' });
  const folders = ['a', 'b', 'c'].map((name) => resolve(name));
  const seen = await Promise.all(folders.map((cwd) => recall(host, cwd, 1, { cwd })));
  assert.deepEqual(
    seen.map(({ roots, restarted }) => [roots, restarted]),
    folders.map((cwd) => [[pathToFileURL(cwd).href], false]),
  );
});

for (const [how, options] of [
  ['its own', {}],
  ['one for all', { maxConnections: 1 }],
  ['any', { stateless: true }],
]) {
  test(`calls at once in several folders, or in none, never get another's root from ${how} process`, async (t) => {
    const { host } = hostFor(t);
    await connectMcp(host, {
      name: 'm',
      ...memoChild({ ROOTS: 'follow' }),
      hostPathAccess: 'cwd',
      ...options,
    });
    const calls = ['s', undefined].flatMap((sessionId) =>
      [resolve('a'), resolve('b'), undefined, resolve('a')].map((cwd) => ({ sessionId, cwd })),
    );
    const seen = await Promise.all(calls.map(({ sessionId, cwd }) => recall(host, sessionId, 1, { cwd })));
    assert.deepEqual(
      seen.map(({ roots }) => roots),
      calls.map(({ cwd }) => (cwd ? [pathToFileURL(cwd).href] : [])),
    );
  });
}

test('server-filesystem, which keeps its old folders when given no usable root, shows none to a later caller', async (t) => {
  const { host } = hostFor(t);
  const top = mkdtempSync(join(tmpdir(), 'capbroker-roots-'));
  t.after(() => rmSync(top, { recursive: true }));
  const [base, own] = ['base', 'own'].map((name) => mkdtempSync(join(top, name)));
  const args = ['node_modules/@modelcontextprotocol/server-filesystem/dist/index.js', base];
  await connectMcp(host, {
    name: 'f',
    command: process.execPath,
    args,
    hostPathAccess: 'cwd',
    stateless: true,
  });
  const allowed = async (context) => textOf(await host.call('list_allowed_directories', {}, context));
  assert.ok((await allowed({ sessionId: 'a', cwd: own })).includes(own));
  for (const cwd of [undefined, join(top, 'missing')])
    assert.ok(!(await allowed({ sessionId: 'b', cwd })).includes(own));
});

test("a call that outlasts its session does not hold up the restart after another's crash", async (t) => {
  const { host } = hostFor(t);
  await connectMcp(host, { name: 'm', ...memoChild(), keepSpare: false });
  const { stop, ended } = await hanging(host, 'a');
  host.endSession('a');
  await failureOf(host.call('crash', {}, { sessionId: 'b' }));
  await recall(host, 'c', 1, { timeoutMs: 10_000 });
  stop.abort();
  assert.equal((await ended).reason, 'cancelled');
});
