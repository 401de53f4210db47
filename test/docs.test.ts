import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { defaultLimits } from 'capbroker/protocol';

const pages = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name));
const read = (page) => readFileSync(page, 'utf8');

test('every sample in the docs that checks its own result runs, and exits by itself', async (t) => {
  const folder = mkdtempSync(join('test', 'scratch-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const samples = pages.flatMap((page) =>
    [...read(page).matchAll(/```js\n(import assert .*?)```/gs)].map(([, code]) => code),
  );
  assert.ok(samples.length >= 2);
  for (const [at, code] of samples.entries()) writeFileSync(join(folder, `${at}.mjs`), code);
  writeFileSync(join(folder, 'all.mjs'), samples.map((_, at) => `await import('./${at}.mjs');`).join('\n'));
  await promisify(execFile)(process.execPath, ['--import=tsx', join(folder, 'all.mjs')], { timeout: 60_000 });
});

test('every link between pages leads to a file', () => {
  const broken = ['README.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  assert.deepEqual(broken, []);
});

test('every limit is documented', () => {
  const page = read('docs/errors.md');
  assert.deepEqual(
    Object.keys(defaultLimits).filter((name) => !page.includes(`\`${name}\``)),
    [],
  );
});
