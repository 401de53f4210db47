import assert from 'node:assert/strict';
import { sessionRig } from '../sessions/rig.js';
import { doubleClick, twice } from './element-rig.js';
import { inspectorPages } from './inspector-rig.js';
import { watchedPage } from './page.js';

const inputSchema = {
  type: 'object',
  properties: {
    title: { type: 'string' },
    size: { type: 'number' },
    note: { type: ['string', 'null'] },
    pin: { type: 'string', writeOnly: true },
  },
  required: ['note'],
};

/** The inspector's form for a tool's arguments, as subtests that share a browser. */
export async function argumentsFormTests(t, browser) {
  const runs = [];
  const tools = [{ name: 'save', input: inputSchema, run: (args) => `Run ${runs.push(args)}.` }];
  const { url, token } = await sessionRig(t, { tools, pages: inspectorPages });
  const page = await watchedPage(t, browser, `${url}/#token=${token}`);
  const open = (tool) => page.getByRole('link', { name: tool, exact: true }).click();
  const button = (name) => page.getByRole('button', { name, exact: true });
  const field = (name) => page.locator(`form [name=${name}]`);
  const json = page.getByLabel('Arguments as JSON');
  await open('save');

  await t.test(
    'Call runs once for a double-click or two Enters, with null for an empty nullable',
    async () => {
      const idle = () => page.locator('form[aria-busy=true]').waitFor({ state: 'detached' });
      const ran = (count) => () => page.getByText(`Run ${count}.`).first().waitFor().then(idle);
      await doubleClick(page, button('Call'), ran(1));
      await idle();
      assert.deepEqual(runs, [{ note: null }]);
      await field('title').fill('x');
      await twice(page, () => page.keyboard.press('Enter'), ran(2));
      await idle();
      assert.deepEqual(runs, [{ note: null }, { note: null, title: 'x' }]);
    },
  );

  await t.test('arguments outlive a switch to JSON and back, another tool and a reload', async () => {
    await field('size').fill('9007199254740993');
    await button('Edit as JSON').click();
    assert.match(await json.inputValue(), /"size": 9007199254740993/);
    await button('Call').click();
    await page.getByText('cannot be sent exactly').waitFor();
    await page.locator('#result').waitFor({ state: 'detached' });
    assert.match(await json.inputValue(), /"size": 9007199254740993/);
    await json.fill('{"title": "half');
    await button('Call').click();
    await page.getByText('This is not JSON').waitFor();
    assert.equal(await json.inputValue(), '{"title": "half');
    await json.fill('{"title": "kept", "extra": [1], "pin": "hunter"}');
    await button('Edit as a form').click();
    await page.getByText('The form cannot hold "extra", "pin"').waitFor();
    assert.doesNotMatch(await page.evaluate('JSON.stringify(sessionStorage)'), /hunter/);
    await page.reload();
    await button('Call').click();
    await page.getByText('Give it again in "pin"').waitFor();
    await json.fill('{"title": "kept", "size": 2, "note": null}');
    await button('Edit as a form').click();
    await open('echo');
    await field('title').waitFor({ state: 'detached' });
    await open('save');
    assert.equal(await field('title').inputValue(), 'kept');
    await page.reload();
    assert.deepEqual([await field('size').inputValue(), runs.length], ['2', 2]);
  });
}
