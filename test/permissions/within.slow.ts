import assert from 'node:assert/strict';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { conditionOf } from '#host';

test('paths that would keep the host on the disk for seconds are a doubt, and the next call starts afresh', () => {
  const condition = conditionOf("args.paths.all(path, within(path, '/'))");
  const fit = (paths) => condition({ args: { paths }, tool: 'read' });
  const plain = join(tmpdir(), 'a.txt');
  for (const paths of [[`/${'a/'.repeat(2000)}`], Array(300).fill(`/${'a'.repeat(200)}`.repeat(5))])
    assert.match(fit(paths).doubt, /too many paths, or too long/);
  assert.equal(fit(Array(100).fill(plain)), true);
});
