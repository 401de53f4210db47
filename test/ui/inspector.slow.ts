import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { connectProvider, toolResult } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { scratchFile, serving } from '../command.js';
import { EVERYTHING } from '../mcp/rig.js';
import { inEachBrowser } from './browsers.js';
import { leave } from './inspector-rig.js';
import { assertAccessible, watchedPage } from './page.js';

const EVIL = '<img src=x onerror=alert(1) class=evil>';

async function tour(t, page, name) {
  const config = scratchFile({
    mcpServers: { everything: EVERYTHING },
    rules: [{ provider: '<*', decision: 'ask' }],
  });
  const args = ['serve', '--config', config, '--store', scratchFile(undefined, 'sessions.db')];
  const server = await serving(t, args);
  await page.goto(server.url);
  t.after(() => leave(page));
  const press = (name, on = page) => on.getByRole('button', { name, exact: true }).click();
  const go = (name) => page.getByRole('link', { name, exact: true }).click();
  const see = (text) => page.getByText(text).first().waitFor();

  await t.test('asks for the token, and keeps it out of the address', async () => {
    await page.getByLabel('Token').fill('wrong');
    await press('Connect');
    await see('refused that token');
    await assertAccessible(page);
    await page.goto(`${server.url}/#token=${server.token}`);
    await see('Nothing is waiting');
    assert.ok(!page.url().includes(server.token));
  });

  await t.test('fills the 13-field form, through a reload and from a second tab', async () => {
    await go('trigger-elicitation-request');
    await press('Call');
    await see('1 waiting');
    await page.reload();
    await see('waiting for you');
    assert.equal(await page.locator('capability-form .field').count(), 13);
    await assertAccessible(page);

    const second = await watchedPage(t, page.context(), server.url);
    const field = (name) => second.locator(`capability-form [name=${name}]`);
    const typed = {
      name: 'Ada',
      firstLine: 'Once',
      email: 'ada@example.com',
      homepage: 'https://example.com',
      birthdate: '1815-12-10',
      integer: '7',
      number: '2.5',
    };
    for (const [name, value] of Object.entries(typed)) await field(name).fill(value);
    for (const name of ['untitledSingleSelectEnum', 'titledSingleSelectEnum', 'legacyTitledEnum'])
      await field(name).selectOption({ index: 1 });
    for (const name of ['check', 'untitledMultipleSelectEnum', 'titledMultipleSelectEnum'])
      await field(name).last().check();
    await press('Submit', second);
    await see('Nothing is waiting');
    const raw = await page.getByText('Raw result').textContent();
    const { content } = JSON.parse(raw.slice(raw.indexOf('{')));
    assert.deepEqual(
      [Object.keys(content).length, content.birthdate, content.number, content.titledSingleSelectEnum],
      [13, '1815-12-10', 2.5, 'hero-2'],
    );
    await second.close();
  });

  await t.test('calls from a form or from JSON, cancels, and shows images and downloads', async () => {
    await go('get-sum');
    await page.locator('[name=a]').fill('2');
    await press('Edit as JSON');
    assert.deepEqual(JSON.parse(await page.getByLabel('Arguments as JSON').inputValue()), { a: 2 });
    await page.getByLabel('Arguments as JSON').fill('{"a": 2, "b": 40}');
    await press('Call');
    await see('is 42');
    await go('trigger-long-running-operation');
    await press('Call');
    await press('Cancel call');
    await see('may have run');
    await go('get-tiny-image');
    await press('Call');
    await page.locator('img.picture').evaluate((image) => image.decode());
    assert.match(await page.locator('a[download]').getAttribute('href'), /^blob:/);
    // Playwright is not told of this download by Firefox.
    if (name === 'Firefox') return;
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download').click()]);
    assert.equal(readFileSync(await download.path()).toString('latin1', 1, 4), 'PNG');
  });

  await t.test('keeps markup as text in every string that a provider supplies', async () => {
    const said = { label: EVIL, description: EVIL };
    const options = [{ value: EVIL, label: EVIL }];
    const fields = [
      { kind: 'string', name: EVIL, default: EVIL, ...said },
      { kind: 'single_select', name: 'one', options, ...said },
      { kind: 'multi_select', name: 'many', options, ...said },
    ];
    const content = [
      { type: 'text', text: EVIL },
      { type: 'resource_link', uri: 'javascript:alert(1)', name: EVIL },
      { type: 'resource', resource: { uri: EVIL, text: EVIL } },
      { type: 'blob', name: EVIL, mimeType: 'text/html', data: Buffer.from(EVIL) },
    ];
    let runs = 0;
    const run = async (_args, ctx) => {
      if (runs++ > 0) throw new Error(`failed ${EVIL}`);
      ctx.progress({ message: `progress ${EVIL}` });
      await ctx.ask({ message: `form ${EVIL}`, fields });
      return toolResult({ content, structuredContent: { [EVIL]: EVIL } });
    };
    const input = { type: 'object', properties: { [EVIL]: { type: 'string', title: EVIL, default: EVIL } } };
    const provider = await connectProvider({
      ...server.providers,
      name: EVIL,
      tools: [
        { name: EVIL, description: EVIL, input, run },
        { name: `${EVIL}2`, input: { type: EVIL }, run },
      ],
    });
    const seeAsText = async (text) => {
      await see(text);
      assert.equal(await page.locator('.evil, [href^=javascript]').count(), 0);
    };
    await seeAsText('refused');
    await go(EVIL);
    await press('Call');
    await seeAsText(`It describes itself as: ${EVIL}`);
    await press('Always allow this tool');
    await seeAsText(`form ${EVIL}`);
    await seeAsText(`progress ${EVIL}`);
    await press('Submit');
    await seeAsText(`Download ${EVIL}`);
    await press('Call');
    await seeAsText(`failed ${EVIL}`);
    await go('Timeline');
    await seeAsText(`${EVIL}/${EVIL}`);
    assert.match(
      await page.getByRole('img', { name: /awaiting_permission/ }).getAttribute('aria-label'),
      /awaiting_interaction: [^;]*timer paused/,
    );
    await assertAccessible(page);
    await go('Permissions');
    await seeAsText('via inspector');
    await assertAccessible(page);
    await page.getByRole('button', { name: 'Revoke' }).click();
    await see('No grants');
    await provider.close();
  });

  await t.test('tells whoever answers too late that the caller gave up', async () => {
    const client = await SessionClient.createOrAttach(server);
    const { callId } = await client.call('trigger-elicitation-request');
    const cancelFirst = (route) => client.cancelCall(callId).then(() => route.continue());
    await page.route('**/interactions/*', cancelFirst, { times: 1 });
    await press('Decline');
    await see('the caller gave up');
    await press('Dismiss');
    await client.delete();
  });

  await t.test('holds one page of a long history, and fits a phone', async () => {
    const client = await SessionClient.createOrAttach(server);
    await go('Timeline');
    await Promise.all(Array.from({ length: 150 }, () => client.call('echo', { message: 'hi' })));
    await page.locator('.row').nth(99).waitFor();
    assert.equal(await page.locator('.row').count(), 100);
    await press('Older');
    await see('trigger-elicitation-request');
    await page.setViewportSize({ width: 360, height: 740 });
    for (const view of ['Timeline', 'Tools', 'Permissions']) {
      await go(view);
      assert.ok((await page.evaluate('document.documentElement.scrollWidth')) <= 360, view);
    }
  });

  await t.test('says when its server is away, and carries on when it is back', async () => {
    await server.stop('SIGKILL');
    await see('Reconnecting');
    await serving(t, [...args, '--port', new URL(server.url).port, `--token=${server.token}`]);
    await page.getByText('Connected', { exact: true }).waitFor();
  });
}

inEachBrowser('the inspector', async (t, browser, name) => {
  const tab = await watchedPage(t, await browser.newContext());
  await t.test('on capbroker serve', (t) => tour(t, tab, name));
});
