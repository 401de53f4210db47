import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as bolt4 from 'bolt-4';
import { connectSlack } from 'capbroker/ui/slack';
import { deferred } from '../rig.js';
import { FIELDS, FILLED } from './fields.js';
import { slackRig } from './slack-rig.js';

const ASK_FIRST = { rules: [{ tool: 'echo', decision: 'ask' }] };
const asking = (form) => ({ tools: [{ name: 'form', run: (_args, ctx) => ctx.ask(form) }] });
const textsOf = ({ blocks }) => blocks.map((block) => block.text?.text).join('');

test('messages become prompts: once each, in order, and only from allowed people', async (t) => {
  const { say, next, runs, overview } = await slackRig(t);
  await say('/echo', '0.1', { user: 'UEVE' });
  await next('chat.postEphemeral', /not on the list/);
  await say('/echo', '0.2', { type: 'message', channel_type: 'channel' });
  await say('/echo {"u":"<https://a.example/?x=1&amp;y=2>"}', '1.0');
  await say('/echo', '1.0');
  await say('/echo {"n":2}', '1.1', { type: 'message', thread_ts: '1.0' });
  const [first, second] = [await next('chat.postMessage'), await next('chat.postMessage')];
  assert.deepEqual(
    [textsOf(first), textsOf(second), second.thread_ts],
    ['{"u":"https://a.example/?x=1&y=2"}', '{"n":2}', '1.0'],
  );
  assert.deepEqual(
    [runs.length, (await overview.sessions()).map(({ id }) => id)],
    [2, ['s', 'slack:C1:1.0']],
  );
});

test('two threads never cross, a stale card resolves nothing, and the trail names who answered', async (t) => {
  const { say, next, click, runs, overview } = await slackRig(t, { host: ASK_FIRST });
  await Promise.all([say('/echo {"n":1}', '1.0'), say('/echo {"n":2}', '2.0')]);
  const [one, two] = [
    await next('chat.postMessage', /"thread_ts":"1.0"/),
    await next('chat.postMessage', /"thread_ts":"2.0"/),
  ];
  await click(one, 'Approve', { user: 'UEVE' });
  await click(one, 'Approve', { thread_ts: '2.0' });
  await Promise.all([next('chat.postEphemeral', /not on the list/), next('chat.postEphemeral', /no longer/)]);
  await click(one, 'Deny');
  assert.equal((await next('chat.update', /Denied by ada/)).ts, one.ts);
  await say('/echo {"n":3}', '1.1', { thread_ts: '1.0' });
  await next('chat.postMessage', /needs permission.*3|3.*needs permission/);
  await click(one, 'Approve');
  await next('chat.postEphemeral', /no longer/);
  assert.deepEqual(runs, []);
  await click(two, 'Approve');
  assert.equal((await next('chat.postMessage', /\{\\"n\\":2\}/)).thread_ts, '2.0');
  assert.deepEqual(
    (await overview.audit()).map(({ decision, approver, surface }) => [decision, approver, surface]),
    [
      ['allow', 'ada (UADA)', 'slack'],
      ['deny', 'ada (UADA)', 'slack'],
    ],
  );
});

test('a click is acknowledged before the session server has answered', async (t) => {
  const { say, next, click, proxy } = await slackRig(t, { host: ASK_FIRST });
  await say('/echo', '1.0');
  const [card, held] = [await next('chat.postMessage'), deferred()];
  proxy.fault = () => held.promise;
  assert.deepEqual(await click(card, 'Approve'), {});
  held.resolve();
  await next('chat.update', /Approved/);
});

test('a form becomes a modal that keeps its errors until every field is valid', async (t) => {
  const { say, next, click, submit } = await slackRig(t, asking({ message: 'Fill me', fields: FIELDS }));
  await say('/form', '1.0');
  await click(await next('chat.postMessage', /p\/form asks/), 'Answer');
  const modal = await next('views.open');
  const [, , ratio, sure, one, many] = modal.view.blocks.slice(2).map(({ element }) => element);
  assert.deepEqual([ratio.initial_value, many.initial_options.length], ['0.5', 1]);
  const states = (email) => [
    { value: email },
    { value: '3' },
    { value: null },
    { selected_option: sure.options[0] },
    { selected_option: one.options[1] },
    { selected_options: many.options },
  ];
  assert.deepEqual((await submit(modal, states('nope'))).errors, {
    field_0: 'This must be an email address.',
  });
  assert.equal((await submit(modal, states(FILLED.email), 'UEVE')).response_action, 'update');
  assert.deepEqual(await submit(modal, states(FILLED.email)), {});
  assert.deepEqual(JSON.parse(textsOf(await next('chat.postMessage', /accept/))).values, FILLED);
});

test('cards and modals close on timeout, withdrawal and an answer elsewhere, with or without a turn', async (t) => {
  const { next, click, clock, attach } = await slackRig(t, {
    host: { ...ASK_FIRST, permissionTimeoutMs: 1_000 },
  });
  const client = await attach({ id: 'slack:C1:1.0', approver: 'bob', surface: 'script' });
  await client.call('echo');
  await next('chat.postMessage');
  clock.fire('permission');
  await next('chat.update', /Timed out/);

  const { callId } = await client.call('ask');
  const card = await next('chat.postMessage');
  await click(card, 'Answer');
  const modal = await next('views.open');
  await client.cancelCall(callId);
  assert.equal((await next('views.update', /Withdrawn: the caller gave up/)).view_id, `V${modal.ts}`);
  await click(card, 'Decline');
  await next('chat.postEphemeral', /the caller gave up/);

  await client.call('ask');
  await next('chat.postMessage');
  await client.answer((await client.snapshot()).interactions[0].interactionId, { action: 'decline' });
  assert.ok(
    (await next('chat.update', /Declined by bob \(script\)/)).blocks.every(({ type }) => type !== 'actions'),
  );
});

test("a provider's text stays text, and within Block Kit's limits", async (t) => {
  const evil = `<!channel> <@UADA> <https://evil.example|click> ${'😀'.repeat(2_000)}`;
  const options = Array.from({ length: 150 }, (_, at) => ({ value: `${at}${'v'.repeat(200)}`, label: evil }));
  const fields = [
    { kind: 'single_select', name: 'a', label: evil, description: evil, options },
    { kind: 'string', name: 'b', label: '', default: evil },
  ];
  const run = async (_args, ctx) =>
    (await ctx.ask({ message: evil, fields })) &&
    (await ctx.ask({ message: '', url: 'https://example.com/in' })) &&
    evil.repeat(9);
  const { say, next, click, calls } = await slackRig(t, { tools: [{ name: '<!here>', run }] });
  await say('/&lt;!here&gt;', '1.0');
  const card = await next('chat.postMessage');
  await click(card, 'Answer');
  await next('views.open');
  await click(card, 'Decline');
  await click(await next('chat.postMessage', /example\.com\/in/), 'Confirm');
  await next('chat.postMessage', /"text":"&lt;!channel/);
  for (const { text = '', mrkdwn = 'false', unfurl_links = 'false' } of calls)
    assert.deepEqual([/[<>]/.test(text), mrkdwn, unfurl_links], [false, 'false', 'false']);
});

test('Bolt 4 carries a prompt, an approval and a form too', async (t) => {
  const host = { rules: [{ tool: 'ask', decision: 'ask' }] };
  const { say, next, click, submit } = await slackRig(t, { host }, bolt4);
  await say('/ask', '1.0');
  await click(await next('chat.postMessage', /needs permission/), 'Approve');
  await click(await next('chat.postMessage', /p\/ask asks/), 'Answer');
  assert.deepEqual(await submit(await next('views.open'), [{ value: 'prod' }]), {});
  await next('chat.postMessage', /accept.*prod/);
});

test('what is not a Bolt app is refused, with what it lacks', async () => {
  await assert.rejects(
    connectSlack(
      { client: {}, event() {}, action() {} },
      { url: 'http://127.0.0.1:1', allowedUsers: ['U1'] },
    ),
    /App of @slack\/bolt 4 or 5.* no view/,
  );
});
