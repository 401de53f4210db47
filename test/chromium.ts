import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const onPath = (...names) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const executablePath = process.env.CHROMIUM || onPath('chromium', 'chromium-browser');
const MISSING = 'No Chromium: put chromium on PATH, or set CHROMIUM to its path.';
export const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** For a test's options. In CI a missing browser fails instead. */
export const skip = !executablePath && !process.env.CI && MISSING;

export async function launch(t) {
  assert.ok(executablePath, MISSING);
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({ executablePath, args: QUIET });
  t.after(() => browser.close());
  return browser;
}
