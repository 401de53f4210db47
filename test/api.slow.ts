// This looks at dist/, so build first.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

test('the public API is the one in its report, and every export has a doc comment', () => {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import=tsx', 'api/generate.ts', '--check'],
    { encoding: 'utf8' },
  );
  assert.equal(status, 0, stdout + stderr);
  const report = readFileSync('api/capbroker.api.md', 'utf8');
  const exported = new Set([...report.matchAll(/^ {8}(\w+)(?: as \w+)?,?$/gm)].map(([, name]) => name));
  assert.ok(exported.has('createHost'));
  const bare = [...report.matchAll(/^\/\/ @public \(undocumented\)\n\w+ (\w+)/gm)].map(([, name]) => name);
  assert.deepEqual(
    bare.filter((name) => exported.has(name)),
    [],
  );
});
