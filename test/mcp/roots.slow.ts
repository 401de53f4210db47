import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { connectMcp } from 'capbroker/mcp';
import { memoChild, recall } from './memo-rig.js';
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
