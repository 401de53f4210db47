import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { unzipSync } from 'fflate';

function capbroker(t, ...args) {
  const scratch = mkdtempSync(join(tmpdir(), 'capbroker-cli-'));
  t.after(() => rmSync(scratch, { recursive: true }));
  // The demo saves under TMPDIR.
  const env = { ...process.env, TMPDIR: scratch };
  return spawnSync(process.execPath, ['dist/cli/src/main.js', ...args], {
    encoding: 'utf8',
    env,
  });
}

test('with no terminal the demo takes the defaults, saves a real archive, and answers a form whose host was killed', (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'capbroker-source-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const large = new Uint8Array(3 * 2 ** 20).map((_, at) => at % 251);
  mkdirSync(join(folder, 'data'));
  writeFileSync(join(folder, 'data', 'large.bin'), large);
  writeFileSync(join(folder, 'note.txt'), 'hello');

  const { status, stdout, stderr } = capbroker(t, 'demo', folder, '--json');
  assert.equal(status, 0, stderr);
  assert.match(
    stderr,
    /dispatched.*timer armed.*awaiting_interaction.*timer paused.*defaults are taken.*timer rearmed.*progress.*2\/2.*chunked/s,
  );
  const { saved, restart } = JSON.parse(stdout);
  const files = unzipSync(new Uint8Array(readFileSync(saved.path)));
  assert.deepEqual(Object.keys(files).sort(), ['data/large.bin', 'note.txt']);
  assert.ok(Buffer.from(large).equals(files['data/large.bin']));

  const { hostPids, formBefore, ...seen } = restart;
  assert.deepEqual(seen, { killedBy: 'SIGKILL', formAfter: formBefore, result: 'Booked: window.', runs: 1 });
  assert.match(
    stderr,
    new RegExp(`form ${formBefore} is open.*SIGKILL.*open form is ${formBefore}.*: 1`, 's'),
  );
  assert.equal(new Set(hostPids).size, 2);
  for (const pid of hostPids) assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' });
  const archives = dirname(saved.path);
  assert.deepEqual(
    readdirSync(dirname(archives)).filter((name) => name.startsWith('capbroker')),
    [basename(archives)],
  );
});

test('wrong use exits with 2 and says why on stderr', (t) => {
  const unknown = capbroker(t, 'dmeo');
  assert.deepEqual([unknown.status, unknown.stdout], [2, '']);
  assert.match(unknown.stderr, /Did you mean demo/);
  const missing = capbroker(t, 'demo', 'no-such-folder');
  assert.equal(missing.status, 2);
  assert.match(missing.stderr, /no-such-folder is not a folder/);
});
