// What the inspector keeps of a person's typing, and does at a slip. inspector-shell.slow.ts runs these.
import assert from 'node:assert/strict';
import { SessionClient } from 'capbroker/client';
import { coreOf } from '#host';
import { MASK } from '#protocol';
import { eventOf, outcomeOf } from '../sessions/rig.js';
import { doubleClick } from './element-rig.js';
import { go, inspectorRig, press, see } from './inspector-rig.js';

export async function careCases(t, tab) {
  const secrets = [
    { tool: 't06', args: ['word'] },
    { tool: 't29', args: ['users.*.pin'] },
  ];
  const { host, server, open, ask, runs } = await inspectorRig(t, tab, { secrets });
  const page = await open();
  const stored = () => page.evaluate('JSON.stringify(sessionStorage)');
  const word = page.locator('[name=word]');

  await t.test('approves one of two requests for a double-click', async () => {
    await ask({ word: 'first' });
    await ask({ word: 'second' });
    await see(page, '2 waiting');
    await doubleClick(page, page.getByRole('button', { name: 'Allow once' }).first(), () =>
      see(page, '1 waiting'),
    );
    await press(page, 'Deny');
    await see(page, 'Nothing is waiting');
    assert.deepEqual(runs, [{ word: 'first' }]);
  });

  await t.test('revokes one of two grants for a double-click', async () => {
    for (const _ of ['one', 'other']) {
      const client = await SessionClient.createOrAttach(server);
      await client.call('t02');
      const request = await eventOf(client, 'permission_request');
      await client.respondToPermission(request.requestId, { decision: 'allow', scope: 'session' });
      await outcomeOf(client, request);
    }
    await go(page, 'Permissions');
    const revoke = page.getByRole('button', { name: 'Revoke' });
    await revoke.nth(1).waitFor();
    await doubleClick(page, revoke.first(), () => revoke.nth(1).waitFor({ state: 'detached' }));
    await go(page, 'Tools');
    await word.waitFor();
    assert.equal(host.grants().length, 1);
  });

  await t.test(
    "keeps a form's draft through a reload and another view, but not past its request",
    async () => {
      const client = await SessionClient.createOrAttach(server);
      const { callId } = await client.call('t04');
      const target = page.locator('capability-form [name=target]');
      await target.fill('half an answer');
      await word.fill('half a call');
      await go(page, 'Timeline');
      await word.waitFor({ state: 'detached' });
      await page.reload();
      await go(page, 'Tools');
      assert.deepEqual(
        [await target.inputValue(), await word.inputValue()],
        ['half an answer', 'half a call'],
      );
      await page.goto(`${server.url}/icon.svg`);
      await client.cancelCall(callId);
      assert.match(await stored(), /half an answer/);
      await page.goto(server.url);
      await see(page, 'Nothing is waiting');
      assert.doesNotMatch(await stored(), /half an answer/);
      assert.equal(await word.inputValue(), 'half a call');
    },
  );

  await t.test(
    "starts from JSON that the tool takes, and stores nothing that the host's settings make secret",
    async () => {
      await go(page, 't29');
      const json = page.getByLabel('Arguments as JSON');
      assert.deepEqual(JSON.parse(await json.inputValue()), { users: [{ age: 18 }] });
      await json.fill('{"users": [{"age": 77, "pin": "hunter"');
      assert.doesNotMatch(await stored(), /hunter/);
      await json.fill('{"users": [{"age": 77, "pin": "hunter"}]}');
      assert.doesNotMatch(await stored(), /hunter/);
      await page.reload();
      assert.deepEqual(JSON.parse(await json.inputValue()), { users: [{ age: 77, pin: MASK }] });

      await go(page, 't06');
      await page.locator('[name=word][type=password]').fill('hunter');
      await press(page, 'Call');
      await see(page, 'completed');
      assert.deepEqual(runs.at(-1), { word: 'hunter' });
      assert.doesNotMatch(await stored(), /hunter/);

      await go(page, 't07');
      await page.locator('textarea[name=word]').fill('hunter');
      coreOf(host, 'The test').setTerms({ secrets: [{ args: ['word'] }] });
      await page.locator('[name=word][type=password]').waitFor();
      assert.doesNotMatch(await stored(), /hunter/);
    },
  );
}
