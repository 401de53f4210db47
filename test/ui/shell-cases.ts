// The inspector's link, tool list and inbox. inspector-shell.slow.ts runs these in each browser.
import assert from 'node:assert/strict';
import { SessionClient } from 'capbroker/client';
import { scratchFile, serving } from '../command.js';
import { go, inspectorRig, leave, press, say, see, seeConnected } from './inspector-rig.js';
import { assertAccessible } from './page.js';

const textOf = (page) => page.locator('body').innerText();
const focusIsOn = (page, selector) => page.locator(`${selector}:focus`).waitFor();

export async function shellCases(t, tab) {
  await t.test('shows nothing stale while its server is away, and follows a restart', async (t) => {
    const { server, serve, open, openAnother, ask, port } = await inspectorRig(t, tab);
    const page = await open();
    await ask();
    await go(page, 't03');
    await page.locator('[name=word]').fill('typed');
    await press(page, 'Call');
    await see(page, 'Cancel call');
    await see(page, '1 waiting');
    await page.route('**/api/**', (route) => route.abort());
    await server.close();
    await see(page, 'open the new link');
    assert.doesNotMatch(await textOf(page), /1 waiting|Nothing is waiting|\bup\b|running|Cancel call/);
    assert.equal(await page.getByRole('button', { name: 'Allow once' }).count(), 0);
    assert.equal(await page.title(), 'capbroker inspector');
    await assertAccessible(page);
    await page.unrouteAll();

    const second = await serve({ port, token: server.token });
    await see(page, 'Nothing is waiting');
    assert.equal(await page.locator('[name=word]').inputValue(), 'typed');
    await second.close();
    const third = await serve({ port });
    await see(page, /refused that token.*open the new link/);
    await openAnother(third.token);
    await seeConnected(page);
  });

  await t.test('serves seven tabs, of one token or of several, also when the first closes', async (t) => {
    const authenticate = ({ token }) =>
      token.startsWith('user') ? { id: token, roles: ['admin'] } : undefined;
    const { open, openAnother, ask } = await inspectorRig(t, tab, { authenticate });
    const pages = [await openAnother(), await open()];
    for (const token of ['user1', 'user2', 'user3', 'user4', 'user5']) pages.push(await openAnother(token));
    await say(pages[6], 'seventh');
    await say(pages[1], 'second');
    await pages.shift().close();
    await ask();
    for (const page of pages) await see(page, '1 waiting');
  });

  await t.test(
    'does not say Connected over a request that hangs, nor that a lost call did not start',
    async (t) => {
      const page = await (await inspectorRig(t, tab)).open();
      const held = new Promise((resolve) => page.route('**/sessions/*/calls', resolve));
      await press(page, 'Call');
      await see(page, 'Not answering');
      await (await held).abort();
      await see(page, 'The call may have started');
      await seeConnected(page);
    },
  );

  await t.test('on a phone, a Call that fails says so in view, in place of the old result', async (t) => {
    const { server, open } = await inspectorRig(t, tab);
    const page = await open();
    await page.setViewportSize({ width: 400, height: 600 });
    await say(page, 'old');
    await server.close();
    await see(page, 'Reconnecting');
    await press(page, 'Call');
    await see(page, 'The call was not made');
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    const { y, height } = await page.getByText('The call was not made').boundingBox();
    assert.ok(y >= 0 && y + height <= 600, `it is at ${y}`);
    assert.doesNotMatch(await textOf(page), /said old|completed/);
  });

  await t.test('is a few keys from any form, and keeps the focus useful', async (t) => {
    const { open, ask, runs } = await inspectorRig(t, tab);
    const page = await open();
    const keys = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
    };
    await page.getByLabel('Filter tools').fill('nothing like it');
    await see(page, 'No tool matches');
    await page.getByLabel('Filter tools').fill('');
    await keys('Tab', 'Tab');
    await focusIsOn(page, '[name=word]');
    await page.getByLabel('Filter tools').focus();
    await keys('ArrowDown', 'End', 'ArrowUp', 'Enter');
    await see(page, 'p/t28');
    await keys('Tab');
    await focusIsOn(page, '[name=word]');
    await page.getByLabel('Filter tools').fill('t03');
    await keys('Enter');
    await see(page, 'p/t03');
    await keys('Tab', 'Enter');
    await page.getByRole('button', { name: 'Cancel call' }).waitFor();
    await focusIsOn(page, '[name=word]');
    await page.getByRole('button', { name: 'Cancel call' }).press('Enter');
    await focusIsOn(page, '#result');

    await ask();
    await ask();
    await see(page, '2 waiting');
    const allow = page.getByRole('button', { name: 'Allow once' }).first();
    await allow.click({ trial: true });
    await allow.press('Enter');
    await see(page, '1 waiting');
    await focusIsOn(page, '.inbox');
    await page.getByRole('link', { name: 'Timeline' }).press('Enter');
    await focusIsOn(page, 'main');
    assert.equal(runs.length, 2);

    await see(page, 'waiting for approval');
    assert.doesNotMatch(await textOf(page), /server-token/);
    const state = page.locator('.state', { hasText: 'waiting for approval' });
    assert.ok(await state.evaluate((cell) => cell.scrollWidth <= cell.clientWidth));

    await go(page, 'Tools');
    await page.getByLabel('Filter tools').fill('t02');
    await keys('Enter');
    await see(page, 'p/t02');
    await page.locator('[name=word]').fill('mine');
    await page.getByRole('button', { name: 'Call', exact: true }).press('Enter');
    await see(page, 'Go to its request');
    await keys('Tab', 'Tab', 'Tab', 'Enter', 'Enter');
    const card = page.locator('.inbox [aria-label=Request]:focus', { hasText: 'mine' });
    await card.getByRole('button', { name: 'Allow once' }).click({ trial: true });
    await keys('Enter', 'Tab');
    await page.locator('capability-form:focus-within', { hasText: 'mine' }).waitFor();
    assert.equal(runs.length, 2);
  });

  await t.test('fills the form from an earlier call, less its secrets, and calls nothing', async (t) => {
    const { server, open, runs } = await inspectorRig(t, tab);
    const client = await SessionClient.createOrAttach(server);
    await client.run('t05', { word: 'again', pin: 'pin-7391' }, { callId: 'first' });
    const page = await open();
    const repeat = (id) =>
      page.goto(`${server.url}/#view=tools&tool=p/t05&session=${client.id}&repeat=${id}`);
    await repeat('unknown');
    await see(page, 'cannot be repeated');
    await repeat('first');
    await see(page, 'give "pin" again');
    assert.equal(runs.length, 1);
    await page.locator('[name=pin]').fill('pin-2');
    await press(page, 'Call');
    await see(page, 'said again');
    assert.deepEqual(runs[1], { word: 'again', pin: 'pin-2' });

    const word = page.locator('[name=word]');
    await word.fill('edited');
    await page.reload();
    assert.equal(await word.inputValue(), 'edited');
    await go(page, 'Repeat');
    await see(page, 'Filled in from an earlier call');
    assert.deepEqual([await word.inputValue(), runs.length], ['again', 2]);
  });

  await t.test("keeps a tool's form and its call's error when its provider goes", async (t) => {
    const { open, provider } = await inspectorRig(t, tab);
    const page = await open();
    await go(page, 't03');
    await page.locator('[name=word]').fill('typed');
    await press(page, 'Call');
    await see(page, 'Cancel call');
    await provider.close();
    await see(page, 'p/t03 is not published');
    await page.locator('#result .failure').waitFor();
    assert.equal(await page.locator('[name=word]').inputValue(), 'typed');
    await page.reload();
    await page.locator('#result .failure').waitFor();
  });

  await t.test(
    'shows the terms and all the arguments of a request that is for another to decide',
    async (t) => {
      const authenticate = ({ token }) => (token === 'asker' ? { id: token, roles: ['call'] } : undefined);
      const { open, ask } = await inspectorRig(t, tab, { authenticate, rule: { approvers: ['ops'] } });
      await ask({ word: `${'x'.repeat(9_000)}the end` }, 'asker');
      const page = await open('asker');
      for (const term of [
        'Asked by asker',
        'a rule requires approval for the tool "t02"',
        'Needs the approval of ops',
      ])
        await see(page, term);
      await page.getByText('Show all').click();
      await see(page, 'the end');
      assert.ok((await page.locator('.inbox').boundingBox()).height < 1_200);
      await assertAccessible(page);
    },
  );

  await t.test(
    'shows the state and the reason of a server that fails at start, or keeps crashing',
    async (t) => {
      const node = (...args) => ({ command: process.execPath, args });
      const config = scratchFile({
        mcpServers: {
          broken: node('-e', 'console.error("no database"); process.exit(3)'),
          crashing: node(scratchFile(CRASHING, 'crashing.mjs')),
        },
      });
      const server = await serving(t, ['serve', '--config', config, '--store', ':memory:']);
      const page = tab;
      await page.goto(`${server.url}/#token=${server.token}`);
      t.after(() => leave(page));
      const entry = (name) => page.locator('.provider', { has: page.getByRole('heading', { name }) });
      await see(entry('broken'), /^(failed|restarting)$/);
      await see(entry('broken'), 'no database');
      await see(entry('crashing'), /^up$/);
      await press(page, 'Call');
      await see(entry('crashing'), /^(failed|restarting)$/);
      await see(entry('crashing'), 'out of memory');
      await page.locator('#result .failure').waitFor();
      await assertAccessible(page);
    },
  );
}

/** An MCP server that dies at its first call, and from then on at each start. */
const CRASHING = `
import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const mark = new URL('crashed', import.meta.url);
const crash = () => {
  writeFileSync(mark, '');
  console.error('out of memory');
  process.exit(1);
};
if (existsSync(mark)) crash();
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call') crash();
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'c', version: '1' } },
    'tools/list': { tools: [{ name: 'boom', inputSchema: { type: 'object' } }] },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
`;
