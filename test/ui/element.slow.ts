import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { sessionRig } from '../sessions/rig.js';
import { inEachBrowser } from './browsers.js';
import { argumentsFormTests } from './element-arguments.js';
import { doubleClick, paste, settled } from './element-rig.js';
import { FIELDS, FILLED } from './fields.js';
import { inOneMoment } from './moment.js';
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

inEachBrowser('Forms, with no bundler and under a strict policy', async (t, browser) => {
  const { url } = await sessionRig(t, { pages });
  const page = await watchedPage(t, browser, url);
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
    await assert.rejects(
      page.evaluate("document.createElement('capability-form').form = { message: 'Sure?', fields: [] }"),
      /needs "requester"/,
    );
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
    await settled(page);
    await press('Enter');
    assert.equal((await page.evaluate('reply')).decision, 'deny');
  });

  const allow = page.getByRole('button', { name: 'Allow once' });
  const waitFor = (...tools) =>
    page.evaluate(`globalThis.replies = []; globalThis.stop = new AbortController();
      for (const tool of ${JSON.stringify(tools)})
        prompts.onPermission({ provider: 'p', tool }, stop).then(({ decision }) => replies.push(tool + ' ' + decision)); 0`);

  await t.test('takes a double-click for one request, and a later click for the next', async () => {
    await waitFor('one', 'two');
    await doubleClick(page, allow.first(), () => allow.nth(1).waitFor({ state: 'detached' }));
    assert.deepEqual(await page.evaluate('replies'), ['one allow']);
    await allow.click();
    assert.deepEqual(await page.evaluate('replies'), ['one allow', 'two allow']);
  });

  await t.test('takes no click as it moves, and no key that is held', async () => {
    await waitFor('one');
    await settled(page);
    const { x, y } = await allow.boundingBox();
    await inOneMoment(page, async () => {
      await page.evaluate("document.querySelector('capability-form').style.marginTop = '90px'");
      const moved = await allow.boundingBox();
      assert.notEqual(moved.y, y);
      await page.mouse.click(x + 5, moved.y + 5);
    });
    await page.evaluate('document.activeElement.blur()');
    await page.keyboard.down('Enter');
    await allow.focus();
    await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    assert.deepEqual(await page.evaluate('replies'), []);
    await page.evaluate('stop.abort()');
  });

  await t.test('shows every argument in bounded space, and who asked and why', async () => {
    await page.evaluate(`globalThis.stop = new AbortController(); prompts.onPermission(
      { provider: 'p', tool: 'write', caller: { id: 'ann' }, args: { text: 'word '.repeat(15_000) + 'THE END', path: '/last' } },
      { signal: stop.signal, reason: 'p/write when size > 9', approvers: ['ops'] }); 0`);
    await page
      .getByText(/Asked by ann\s+Why it asks: a rule .* "write" .* when size > 9\s+Needs the approval of ops/)
      .waitFor();
    assert.match(await page.locator('pre:visible').textContent(), /\/last/);
    await page.getByText('Show all').click();
    await page.getByText('Next part').click();
    assert.match(await page.getByLabel('All arguments').textContent(), /THE END/);
    assert.ok((await page.locator('capability-form').boundingBox()).height < 900);
    assert.equal(await page.getByText('Always allow').count(), 0);
    await assertAccessible(page);
    await page.evaluate('stop.abort()');
  });

  await t.test(
    'sends pasted lines and an emptied default as meant, and refuses a changed number',
    async () => {
      const fields = [
        { kind: 'string', name: 'text', label: 'Text' },
        { kind: 'string', name: 'key', label: 'Key', secret: true },
        { kind: 'string', name: 'tag', label: 'Tag', default: 'latest' },
        { kind: 'number', name: 'size', label: 'Size', default: 7 },
      ];
      await show('onInteraction', { message: 'Fill me', requester, fields });
      await paste(page, page.getByLabel('Text'), 'a\nb\nc');
      await paste(page, page.getByLabel('Key'), 'd\ne');
      await page.getByLabel('Tag').fill('');
      for (const number of ['9007199254740993', '1e400', '1,5']) {
        await page.getByLabel('Size').fill(number);
        await press('Enter');
        assert.match(await page.locator('.problem:visible').textContent(), /exactly|must be a number/);
      }
      await page.getByLabel('Size').fill('');
      await page.getByText('Left empty, this takes its default: 7').waitFor();
      await press('Enter');
      assert.deepEqual((await page.evaluate('reply')).values, { text: 'a\nb\nc', key: 'd\ne', tag: '' });
    },
  );

  await t.test('keeps a draft across a reload, without secrets, until its request ends', async () => {
    const fields = [FIELDS[1], FIELDS[5], { kind: 'string', name: 'pin', label: 'PIN', secret: true }];
    const place = () =>
      page.evaluate(`{ const element = document.createElement('capability-form');
        element.form = ${JSON.stringify({ message: 'Draft', requester, fields })};
        element.dataset.draft = 'one'; document.querySelector('main').append(element); }`);
    await place();
    await page.getByLabel('Count').fill('4x');
    await page.getByLabel('Pear').check();
    await page.getByLabel('PIN').fill('hunter');
    assert.doesNotMatch(await page.evaluate('JSON.stringify(sessionStorage)'), /hunter/);
    await page.reload();
    await place();
    assert.deepEqual(
      [await page.getByLabel('Count').inputValue(), await page.getByLabel('Pear').isChecked()],
      ['4x', true],
    );
    await page.evaluate("document.querySelector('capability-form').remove()");
    assert.equal(await page.evaluate('sessionStorage.length'), 0);

    await place();
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await page.reload();
    assert.equal(await page.evaluate('sessionStorage.length'), 1);
    await page.clock.fastForward(10_000);
    assert.equal(await page.evaluate('sessionStorage.length'), 0, 'a form that did not come back');
    await place();
    assert.equal(await page.getByLabel('Count').inputValue(), '4x');
  });

  await argumentsFormTests(t, browser);
});
