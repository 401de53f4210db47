import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch, onPath, skip } from '../chromium.js';

const firefoxPath = process.env.FIREFOX || onPath('firefox-esr', 'firefox');
const MISSING = 'No Firefox: put firefox-esr on PATH, or set FIREFOX to its path.';

/** An ordinary Firefox, over WebDriver BiDi. Playwright 1.65 and later send it a command that the ESR lacks. */
async function launchFirefox(t) {
  assert.ok(firefoxPath, MISSING);
  const { firefox } = await import('playwright-core');
  const browser = await firefox.launch({ channel: 'moz-firefox', executablePath: firefoxPath });
  t.after(() => browser.close());
  return browser;
}

const BROWSERS = {
  Chromium: { start: launch, skip },
  Firefox: { start: launchFirefox, skip: !firefoxPath && !process.env.CI && MISSING },
};

/** A test for each browser, or for the one that ONLY_BROWSER names. Starting one is slow, so `run` should hold subtests. */
export function inEachBrowser(title, run) {
  for (const [name, { start, skip }] of Object.entries(BROWSERS))
    if ((process.env.ONLY_BROWSER ?? name) === name)
      test(`${title}, in ${name}`, { skip }, async (t) => run(t, await start(t), name));
}
