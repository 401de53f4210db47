import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { IDLE } from './rig.js';

test('the desktop example works as one CommonJS file, far from any node_modules, and exits by itself', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'capbroker-desktop-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const outfile = join(folder, 'app.cjs');
  const { warnings } = await build({
    entryPoints: ['examples/desktop-host/app.ts'],
    bundle: true,
    platform: 'node',
    format: 'cjs',
    outfile,
  });
  assert.deepEqual(warnings, []);

  const { status, stdout, stderr } = spawnSync(process.execPath, [outfile], {
    cwd: folder,
    encoding: 'utf8',
    timeout: 60_000,
  });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  assert.match(stdout, /Tools: app\/about, files\/read_file, hasher\/sha256/);
  assert.match(stdout, /In a worker:.*ba7816bf8f01cfea/s);
  assert.match(stdout, /Allowing files\/read_file\.\nfiles asks "Read app\.cjs\?"/);
  assert.ok(stdout.includes(`streamed ${statSync(outfile).size} bytes`));
  assert.ok(stdout.includes(JSON.stringify(IDLE)));
});
