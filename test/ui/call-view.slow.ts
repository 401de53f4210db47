import assert from 'node:assert/strict';
import { toolResult } from 'capbroker';
import { ServerClient, SessionClient } from 'capbroker/client';
import { scratchFile, serving } from '../command.js';
import { until } from '../durable/rig.js';
import { accept, eventOf, outcomeOf, raise, sessionRig } from '../sessions/rig.js';
import { inEachBrowser } from './browsers.js';
import { inspectorPages } from './inspector-rig.js';
import { assertAccessible, watchedPage } from './page.js';

const CSV = { type: 'blob', mimeType: 'text/csv', name: 'rows.csv', data: Buffer.from('city,count\nŁódź,3') };
const tools = [
  { name: 'rows', run: () => toolResult({ content: [CSV] }) },
  { name: 'long', run: () => `${'a line\n'.repeat(100_000)}the very end` },
];
const SLEEPER = {
  command: process.execPath,
  args: [
    '-e',
    `const run = (_args, ctx) => new Promise(() => ctx.progress({ message: 'asleep' }));
    require('capbroker').connectProvider({ name: 'sleeper', tools: [{ name: 'sleep', run }] });
    process.on('disconnect', () => process.exit());`,
  ],
  cwd: process.cwd(),
};

inEachBrowser("a call's view", async (t, browser) => {
  const rules = [{ tool: 'ask', decision: 'ask' }];
  const rig = await sessionRig(t, { tools, host: { rules }, pages: inspectorPages });
  const { client, host } = rig;
  const page = await watchedPage(t, await browser.newContext(), `${rig.url}/#token=${rig.token}`);
  const opened = page.locator('.opened');
  const rowOf = (name) => page.locator('.row', { hasText: name }).first();
  const see = (text) => opened.getByText(text).first().waitFor();
  const showTimeline = () => page.getByRole('link', { name: 'Timeline', exact: true }).click();
  await showTimeline();

  await t.test('says "cancelled" calmly, warns once, and keeps the last progress', async () => {
    await client.call('hang');
    await rowOf('p/hang').click();
    await see('hanging');
    await opened.getByRole('button', { name: 'Cancel call' }).click();
    await see('Last progress: hanging');
    await rowOf('p/hang').locator('.badge.plain', { hasText: 'cancelled' }).waitFor();
    assert.equal((await opened.textContent()).match(/may have run/g).length, 1);
    assert.equal(await page.locator('.calls :is(.bad, .failure)').count(), 0);
  });

  await t.test('shows why it asked, who allowed it, its form and the answer', async () => {
    const request = await raise(client);
    await (await rig.attach({ approver: 'ops' })).respondToPermission(request.requestId, {
      decision: 'allow',
    });
    const form = await eventOf(client, 'interaction_request');
    await rowOf('p/ask').click();
    await see('Waiting for an answer');
    await client.answer(form.interactionId, accept('staging'));
    await outcomeOf(client, form);
    for (const text of [
      'Why it asks: a rule requires approval for the tool "ask"',
      'Allowed by ops',
      'Where?',
    ])
      await see(text);
    await opened.getByLabel('The answer').getByText('staging').waitFor();
    assert.match(await opened.getByRole('link', { name: 'Repeat' }).getAttribute('href'), /repeat=/);
    await assertAccessible(page);
  });

  await t.test('shows a call of no session as it comes, and a text blob as text', async () => {
    await host.call('rows');
    await rowOf('no session').click();
    await see('Łódź,3');
  });

  await t.test('bounds a long result and long arguments, and reaches the end of each', async () => {
    await client.run('long', { first: 'x'.repeat(30_000), last: 'the last argument' });
    await rowOf('p/long').click();
    await opened.getByLabel('Part of: The result').selectOption({ index: 7 });
    await see('the very end');
    await opened.getByText('Arguments and phases').click();
    await see('the last argument');
    assert.ok((await opened.boundingBox()).height < 1_200);
    await assertAccessible(page);
  });

  await t.test('makes up no time for a call whose server was killed', async (t) => {
    const config = scratchFile({ providers: { sleeper: SLEEPER } });
    const args = ['serve', '--config', config, '--store', scratchFile(undefined, 'sessions.db')];
    const { stop, url, token } = await serving(t, args);
    const session = await SessionClient.createOrAttach({ url, token });
    await until(async () => (await new ServerClient({ url, token }).tools()).length > 0);
    await session.call('sleep');
    await eventOf(session, 'call_progress');
    await stop('SIGKILL');
    const again = await serving(t, args);
    await page.goto('about:blank');
    await page.goto(`${again.url}/#token=${again.token}`);
    await showTimeline();
    await rowOf('provider unknown').click();
    for (const text of ['the host stopped while it ran', 'Last progress: asleep']) await see(text);
    assert.match(await opened.textContent(), /admitting: unknown/);
  });
});
