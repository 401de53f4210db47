// Apart from inspector.slow.ts, since on a busy machine the two together outlast the time that one file is given.
import { inEachBrowser } from './browsers.js';
import { careCases } from './care-cases.js';
import { watchedPage } from './page.js';
import { shellCases } from './shell-cases.js';

inEachBrowser("the inspector's shell", async (t, browser) => {
  const tab = await watchedPage(t, await browser.newContext());
  await shellCases(t, tab);
  await t.test('with care', (t) => careCases(t, tab));
});
