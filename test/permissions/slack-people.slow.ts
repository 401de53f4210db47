import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectSlack } from 'capbroker/ui/slack';
import { slackRig } from '../ui/slack-rig.js';
import { authenticate, RULES, TOOLS } from './fronts-rig.js';

const TOKENS = { UREQ: 'requester', UDEV: 'developer', UOPS: 'operator', UREV: 'reviewer', UOLD: 'expired' };
const tokenOf = async (user) => (user === 'UERR' ? assert.fail('the vault is down') : TOKENS[user]);
const allowedUsers = [...Object.keys(TOKENS), 'UNONE', 'UERR'];

test('Slack users with tokens of their own', { timeout: 60_000 }, async (t) => {
  const slack = { allowedUsers, tokenOf, logger: { warn() {} } };
  const rig = await slackRig(t, { authenticate, tools: TOOLS, host: { rules: RULES }, slack });
  const { say, next, click, submit, calls, overview, host } = rig;
  const told = async (user, pattern) => assert.equal((await next('chat.postEphemeral', pattern)).user, user);

  await t.test('one whom the server does not let call is told privately, and starts no session', async () => {
    const refusals = { UNONE: /no token/, UERR: /not be looked up/, UOLD: /not accepted/, UREV: /role call/ };
    for (const [user, pattern] of Object.entries(refusals)) {
      await say('/echo', '0.1', { user });
      await told(user, pattern);
    }
    assert.deepEqual(
      [(await overview.sessions()).length, calls.filter(({ method }) => method === 'chat.postMessage')],
      [1, []],
    );
  });

  await t.test(
    "a thread is its first person's, and its card stays open until an approver decides",
    async () => {
      await say('/release', '1.0', { user: 'UREQ' });
      const card = await next('chat.postMessage', /Asked by requester\. It may be approved by ops/);
      for (const text of ['/echo', 'cancel']) {
        await say(text, '1.1', { user: 'UDEV', thread_ts: '1.0' });
        await told('UDEV', /not your session/);
      }
      for (const user of ['UNONE', 'UREQ', 'UDEV'])
        for (const label of ['Approve', 'Deny']) {
          await click(card, label, { user });
          await told(user, /no token|role approve|may not decide|approval of ops/);
        }
      assert.equal((await overview.inbox()).permissions.length, 1);
      await click(card, 'Approve', { user: 'UOPS' });
      await Promise.all([next('chat.update', /Approved by operator/), next('chat.postMessage', /released/)]);
      assert.deepEqual(
        host.audit().map(({ caller, approver, surface }) => [caller, approver, surface]),
        [['requester', 'operator', 'slack']],
      );
    },
  );

  await t.test("only the thread's person answers its form, and a secret is never posted", async () => {
    await say('/sign_in', '2.0', { user: 'UREQ' });
    const card = await next('chat.postMessage', /Sign in/);
    for (const user of ['UDEV', 'UREV', 'UOLD']) {
      await click(card, 'Answer', { user });
      await told(user, /not your session|role call|not accepted/);
    }
    assert.ok(calls.every(({ method }) => method !== 'views.open'));
    await click(card, 'Answer', { user: 'UREQ' });
    const modal = await next('views.open', /This is a secret/);
    await submit(modal, [{ value: 'guess' }], 'UDEV');
    await told('UDEV', /not taken/);
    await submit(modal, [{ value: 'hunter2' }], 'UREQ');
    await Promise.all([next('chat.update', /Answered by requester/), next('chat.postMessage', /"signed in/)]);
    assert.doesNotMatch(JSON.stringify(calls), /hunter2|guess/);
  });

  await t.test("the connector's own token must see every request", async () => {
    const app = { client: {}, event() {}, action() {}, view() {} };
    await assert.rejects(
      connectSlack(app, { ...slack, url: rig.url, token: 'operator' }),
      /must be an admin's/,
    );
  });
});
