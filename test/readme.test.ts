import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkReadmeExample } from './readme.js';

test("the README's host and provider work together, and both exit", async (t) => {
  const folder = mkdtempSync(join('test', 'scratch-'));
  t.after(() => rmSync(folder, { recursive: true }));
  await checkReadmeExample(t, folder, [process.execPath, '--import=tsx']);
});
