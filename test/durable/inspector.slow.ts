import assert from 'node:assert/strict';
import { outcomeOf, raise } from '../sessions/rig.js';
import { inEachBrowser } from '../ui/browsers.js';
import { assertAccessible, watchedPage } from '../ui/page.js';
import { until } from './rig.js';
import { servedRig } from './served.js';

inEachBrowser('an inspector that is open on serve --durable', async (t, browser) => {
  const rig = await servedRig(t);
  const { client } = rig;
  const context = await browser.newContext();
  const page = await watchedPage(t, context, `${rig.url}/#token=${rig.token}`);
  const go = (name) => page.getByRole('link', { name, exact: true }).click();
  const see = (text) => page.getByText(text).first().waitFor();
  const restart = async (signal) => {
    await rig.stop(signal);
    await see('Reconnecting');
    await rig.start();
    await page.getByText('Connected', { exact: true }).waitFor();
  };
  await go('Timeline');

  await t.test('finds it again, and its form can be answered with what was typed before', async () => {
    const form = await raise(client);
    await page.locator('capability-form [name=target]').fill('here');
    await restart('SIGTERM');
    await page.getByRole('button', { name: 'Submit', exact: true }).click();
    assert.deepEqual((await outcomeOf(client, form)).result.structuredContent.values, { target: 'here' });
    assert.deepEqual(rig.runs, ['ask']);
    await page.getByRole('img', { name: /parked while the host was stopped.*restored, and/ }).waitFor();
  });

  const { callId } = await client.call('work');
  const row = page.locator('.row', { hasText: 'p/work' });

  await t.test("does not count the time after a kill as the provider's", async () => {
    await until(() => rig.runs.includes('work'));
    await restart('SIGKILL');
    await row.getByText('running', { exact: true }).waitFor();
    assert.match(await row.locator('.restart').first().getAttribute('title'), /then the host was down/);
    assert.match(await row.textContent(), /provider unknown.*reattached/s);
  });

  await t.test('shows what was cleared up beside the first outcome', async () => {
    await client.cancelCall(callId);
    await row.click();
    await see('may have run');
    rig.finish.resolve('paid in full');
    await row.getByText('later: ran').waitFor();
    assert.match(await row.textContent(), /cancelled/);
    for (const text of ['may have run', 'has since said', 'paid in full']) await see(text);
    await assertAccessible(page);
  });

  await t.test('and in the audit trail', async () => {
    await go('Permissions');
    await page.locator('.entry', { hasText: /outcome_unknown\s+later: ran/ }).waitFor();
  });
});
