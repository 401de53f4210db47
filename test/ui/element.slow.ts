import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { launch, skip } from '../chromium.js';
import { sessionRig } from '../sessions/rig.js';
import { FIELDS, FILLED } from './fields.js';
import { assertAccessible, watchedPage } from './page.js';

const script = (body) => ({ type: 'text/javascript', body });
const pages = {
  '/': {
    type: 'text/html',
    body: '<!doctype html><html lang="en"><title>App</title><main><h1>App</h1></main><script type="module" src="app.js"></script>',
  },
  '/app.js': script(
    "import { webPrompts } from './web.js'; globalThis.prompts = webPrompts(document.querySelector('main'));",
  ),
  '/web.js': script(readFileSync('dist/ui/src/web/index.js', 'utf8')),
};
const requester = { name: 'Someone else', provider: 'p', tool: 'ask' };

test('<capability-form>, with no bundler and under a strict policy', { skip }, async (t) => {
  const { url } = await sessionRig(t, { pages });
  const page = await watchedPage(t, await launch(t), url);
  const show = async (handler, request) => {
    await page.evaluate(
      `globalThis.stop = new AbortController(); globalThis.reply = prompts.${handler}(${JSON.stringify(request)}, stop); 0`,
    );
    await page.locator('capability-form').focus();
  };
  const press = async (...keys) => {
    for (const key of keys) await (/^[A-Z]/.test(key) ? page.keyboard.press(key) : page.keyboard.type(key));
  };

  await t.test('is filled by keyboard alone, and says what is wrong', async () => {
    await show('onInteraction', { message: 'Fill me', requester, fields: FIELDS });
    await page.getByText('p/ask').waitFor();
    await press('Tab', '30', 'Enter');
    assert.deepEqual(await page.locator('.problem:visible').allTextContents(), [
      'This is required.',
      'This must be at most 9.',
      'This is required.',
    ]);
    await assertAccessible(page);
    await press(
      FILLED.email,
      'Tab',
      '3',
      'Tab',
      'Tab',
      'Space',
      'Tab',
      'ArrowDown',
      'ArrowDown',
      'Tab',
      'Tab',
      'Space',
      'Tab',
      'Enter',
    );
    assert.deepEqual(await page.evaluate('reply'), { action: 'accept', values: FILLED });
  });

  await t.test(
    'shows all of a URL without fetching it, takes a theme, and closes when withdrawn',
    async () => {
      const requests = [];
      page.on('request', (request) => requests.push(request.url()));
      await show('onInteraction', { message: 'Sign in', requester, fields: [], url: `${url}/step?a=b` });
      await page.getByText(`${url}/step?a=b`).waitFor();
      await assertAccessible(page);
      await page.evaluate("document.body.style.setProperty('--capability-accent', 'rgb(1, 2, 3)')");
      assert.equal(
        await page.getByText('Continue').evaluate((button) => getComputedStyle(button).backgroundColor),
        'rgb(1, 2, 3)',
      );
      await page.evaluate("stop.abort(); document.body.style.removeProperty('--capability-accent')");
      assert.deepEqual([await page.locator('capability-form').count(), requests], [0, []]);
    },
  );

  await t.test('denies a permission at a stray Enter', async () => {
    await show('onPermission', { provider: 'p', tool: 'wipe', args: { all: true } });
    await assertAccessible(page);
    await press('Enter');
    assert.equal((await page.evaluate('reply')).decision, 'deny');
  });
});
