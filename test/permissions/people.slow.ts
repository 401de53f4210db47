// Users of the real command: in a terminal, and in the inspector.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { connectProvider } from 'capbroker';
import { ServerClient } from 'capbroker/client';
import { launch, skip } from '../chromium.js';
import { CLI, capbroker, scratchFile, serving } from '../command.js';
import { assertAccessible, watchedPage } from '../ui/page.js';

const config = scratchFile({
  users: {
    requester: { token: 'requester-token', roles: ['call'] },
    operator: { token: 'operator-token', roles: ['approve', 'ops'] },
  },
  rules: [{ tool: 'deploy', decision: 'ask', approvers: ['ops'] }],
});
const serve = ['serve', '--config', config, '--store', ':memory:'];

test("a user with the server's token stops the start", async () => {
  const { code, stderr } = await capbroker([...serve, '--token', 'operator-token']);
  assert.equal(code, 2);
  assert.match(stderr, /:1: users.operator.token: is one of the server's own tokens/);
});

test('a server with users', async (t) => {
  const { url, token, providers } = await serving(t, serve);
  const tools = [{ name: 'deploy', run: () => 'it is deployed' }];
  const provider = await connectProvider({ ...providers, name: 'site', tools });
  t.after(() => provider.close());
  const operator = new ServerClient({ url, token: 'operator-token' });

  await t.test('capbroker call waits for someone else, and says so, even with --yes', async (t) => {
    for (const [own, why] of [
      ['requester-token', /the role approve is needed/],
      [token, /may not approve their own call/],
    ]) {
      const child = spawn(process.execPath, [CLI, 'call', 'deploy', '--yes', '--url', url, `--token=${own}`]);
      t.after(() => child.kill());
      const [output, exit] = [text(child.stdout), once(child, 'exit')];
      const said = String(await once(child.stderr, 'data'));
      assert.match(said, /waiting for someone else to approve/);
      assert.match(said, why);
      const [{ requestId }] = (await operator.inbox()).permissions;
      await operator.respondToPermission(requestId, 'allow');
      assert.deepEqual([await output, await exit], ['it is deployed\n', [0, null]]);
    }
  });

  await t.test('the inspector offers each what they may do', { skip }, async (t) => {
    const browser = await launch(t);
    const refused = [];
    const open = async (own) => {
      const context = await browser.newContext();
      context.on('response', (response) => response.status() >= 400 && refused.push(response.url()));
      return watchedPage(t, context, `${url}/#token=${own}`);
    };
    const [asking, approving] = [await open('requester-token'), await open('operator-token')];
    const namesOf = (page, role, within) => page.locator(within).getByRole(role).allTextContents();

    await asking.getByRole('button', { name: 'Call', exact: true }).click();
    await asking.getByText("waits for someone else's approval").waitFor();
    assert.deepEqual(await namesOf(asking, 'button', '.inbox'), []);
    await assertAccessible(asking);

    await approving.locator('.inbox').getByText('Asked by requester').waitFor();
    await approving.locator('.inbox').getByText('Needs the approval of ops').waitFor();
    assert.deepEqual(await namesOf(approving, 'link', 'header'), ['Permissions']);
    assert.deepEqual(await namesOf(approving, 'button', '.inbox'), ['Deny', 'Allow once']);
    await approving.getByRole('button', { name: 'Allow once' }).click();
    await approving.getByText('operator via inspector').waitFor();
    await asking.getByText('it is deployed').waitFor();
    await asking.reload();
    await asking.getByText('it is deployed').waitFor();
    assert.deepEqual(refused, []);
  });
});
