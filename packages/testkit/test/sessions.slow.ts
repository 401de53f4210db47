import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { formatTrace } from 'capbroker/testkit';
import { build } from 'esbuild';
import { sessions } from '../src/sessions/subject.js';

test('runs of sessions break nothing, play again exactly, and leave no file', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'sessions-'));
  const before = tmpdir();
  process.env.TMPDIR = folder;
  t.after(() => {
    process.env.TMPDIR = before;
    rmSync(folder, { recursive: true });
  });
  const reached = new Set();
  for (let seed = 1; seed <= 30; seed++) {
    const { transcript, trace, violation } = await sessions.subject.improvise(seed, reached);
    assert.equal(violation, undefined, formatTrace(trace));
    const again = [];
    await sessions.subject.play(sessions.schema.parse(transcript), again);
    assert.deepEqual(again, trace);
  }
  for (const what of [
    'audit:grant',
    'reader:gap',
    'record:dropped',
    'call:store_failed',
    'reader:turn_ended',
  ])
    assert.ok(reached.has(`sessions ${what}`), what);
  assert.deepEqual(readdirSync(folder), []);
});

test('the testkit loads no store until a run of sessions needs one', async () => {
  const entry = 'packages/testkit/src/index.ts';
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['@photostructure/sqlite'],
    write: false,
    metafile: true,
  });
  const loaded = new Set([entry]);
  for (const file of loaded)
    for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
      if (kind !== 'dynamic-import') loaded.add(path);
  const ofSessions = (files) => [...files].filter((file) => file.startsWith('packages/session/'));
  assert.notDeepEqual(ofSessions(Object.keys(metafile.inputs)), []);
  assert.deepEqual(ofSessions(loaded), []);
});
