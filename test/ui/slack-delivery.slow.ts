import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import * as bolt5 from '@slack/bolt';
import * as bolt4 from 'bolt-4';
import { ServerClient, SessionClient } from 'capbroker/client';
import { serveSessions } from 'capbroker/session';
import { durableRig, until } from '../durable/rig.js';
import { deferred } from '../rig.js';
import { eventOf, raise, scratchFolder } from '../sessions/rig.js';
import { slackRig } from './slack-rig.js';

const ASK_FIRST = { rules: [{ tool: 'echo', decision: 'ask' }] };
const TOKEN = 'the-same-token-each-time';
const THREAD = 'slack:C1:1.0';
const IN_THREAD = { thread_ts: '1.0' };
const AS_MESSAGE = { ...IN_THREAD, type: 'message', channel_type: 'channel' };
const textsOf = ({ blocks }) => blocks.map((block) => block.text?.text ?? '').join('');
const count = ({ messages }, pattern) => messages.filter((one) => pattern.test(textsOf(one))).length;

/** Each wait before a retry is noted in `waits`, and passes at once. */
async function hurriedRig(t, options, bolt) {
  const [waits, warnings] = [[], []];
  const scheduleTimeout = (callback, ms, { purpose }) => {
    if (purpose === 'reconnect') waits.push(ms);
    const timer = setTimeout(callback, purpose === 'reconnect' ? 1 : ms);
    return () => clearTimeout(timer);
  };
  const slack = { scheduleTimeout, logger: { warn: (line) => warnings.push(line) } };
  const rig = await slackRig(t, { host: ASK_FIRST, ...options, slack }, bolt);
  /** Resolves once all that the thread was owed before has been posted. */
  const drain = async (ts = '8.0') => {
    await rig.say('/tools', ts, IN_THREAD);
    await rig.next('chat.postMessage', new RegExp(`reply:${ts}`));
  };
  return { ...rig, waits, warnings, drain };
}

for (const [name, bolt] of Object.entries({ 'Bolt 5': bolt5, 'Bolt 4': bolt4 }))
  describe(name, { timeout: 60_000 }, () => {
    test('a cancel stops one turn, however often it is delivered, and is said once', async (t) => {
      const { say, next, click, runs, api } = await hurriedRig(t, {}, bolt);
      await say('/hang', '1.0');
      await say('/echo {"n":2}', '1.1', IN_THREAD);
      await until(() => runs.length === 1);
      await say('cancel', '1.2', IN_THREAD);
      const card = await next('chat.postMessage', /needs permission/);
      await say('cancel', '1.2', AS_MESSAGE);
      await say('cancel', '1.2', IN_THREAD);
      await say('cancel', '1.05', IN_THREAD);
      await next('chat.postEphemeral', /nothing to cancel/);
      await click(card, 'Approve');
      await next('chat.postMessage', /reply:1\.1/);
      assert.deepEqual(runs, ['hang', 'echo']);
      assert.match(textsOf(api.messages[0]), /^The turn was cancelled\. \S*hang may have run\.$/);
      assert.equal(count(api, /cancel/i), 1);
    });

    test('a card, its update and a reply are tried again, after the wait asked for, and posted once', async (t) => {
      const { say, next, click, api, waits, drain } = await hurriedRig(t, {}, bolt);
      api.fail('chat.postMessage', 429, 503, 'internal_error', 'lose_reply');
      await say('/echo {"n":1}', '1.0');
      const card = await next('chat.postMessage');
      await until(() => waits.length === 4);
      assert.ok(waits[0] === 90_000 && waits[1] <= 1_000 && waits[3] >= 2_000, `${waits}`);
      const faults = { 'chat.update': [500], 'chat.postMessage': ['lose_reply'] };
      api.fault = ({ method }) => faults[method]?.shift();
      await click(card, 'Approve');
      assert.equal((await next('chat.update', /Approved/)).ts, card.ts);
      await drain();
      assert.deepEqual([count(api, /Arguments/), count(api, /^\{"n":1\}$/)], [1, 1]);
    });

    test('a new connector takes over the card and delivers the reply', async (t) => {
      const { say, next, click, api, stop, start, drain, runs } = await hurriedRig(t, {}, bolt);
      await say('/echo {"n":1}', '1.0');
      const card = await next('chat.postMessage');
      await stop();
      api.messages.push({ ...card, ts: '9999.9', bot_id: 'BOTHER' });
      await start();
      await click(card, 'Approve');
      assert.equal((await next('chat.update', /Approved/)).ts, card.ts);
      await next('chat.postMessage', /reply:1\.0/);
      await stop();
      await start();
      await say('/echo {"n":1}', '1.0');
      await drain();
      assert.deepEqual([api.messages.length, count(api, /^\{"n":1\}$/), runs], [4, 1, ['echo']]);
    });
  });

describe('Slack', { timeout: 60_000 }, () => {
  test('a cancel that overtakes its prompt still stops it', async (t) => {
    const { say, next, proxy, runs } = await hurriedRig(t);
    const held = deferred();
    proxy.fault = (line) =>
      line.endsWith('/prompt') ? held.promise : line.endsWith('/cancel') ? held.resolve : undefined;
    await say('/hang', '1.0');
    await say('cancel', '1.1', IN_THREAD);
    await next('chat.postMessage', /was cancelled/);
    assert.deepEqual(runs, []);
  });

  test('a card that Slack refuses for good is reported, and a line points to the inspector', async (t) => {
    const { say, next, api, warnings, waits } = await hurriedRig(t);
    api.fail('chat.postMessage', 'invalid_blocks');
    await say('/echo', '1.0');
    await next('chat.postMessage', /in the inspector/);
    assert.match(warnings.join(), /slack:C1:1\.0 with no card.*invalid_blocks/);
    assert.deepEqual(waits, []);
  });

  test('the line that stands in for a card is posted once, and says how the request ended', async (t) => {
    const { say, next, api, stop, start, attach, drain } = await hurriedRig(t);
    api.fault = (call) => (/Arguments/.test(JSON.stringify(call)) ? 'invalid_blocks' : undefined);
    await say('/echo', '1.0');
    const line = await next('chat.postMessage', /in the inspector/);
    await stop();
    await start();
    const client = await attach({ id: THREAD, approver: 'bob' });
    await client.respondToPermission((await client.snapshot()).permissions[0].requestId, 'allow');
    assert.equal((await next('chat.update', /Approved by bob/)).ts, line.ts);
    await drain();
    assert.equal(count(api, /in the inspector/), 0);
  });

  test('a card is given up once its request has closed', async (t) => {
    const { api, attach, waits, drain } = await hurriedRig(t);
    api.fault = (call) => (/needs permission/.test(call.text) ? 'ratelimited' : undefined);
    const client = await attach({ id: THREAD });
    const { callId } = await raise(client, 'echo');
    await until(() => waits.length > 0);
    await client.cancelCall(callId);
    await drain();
    api.fail();
    await drain('8.1');
    assert.equal(count(api, /Arguments/), 0);
  });

  test('what ended while no connector ran is closed and answered, and only the missing parts are posted', async (t) => {
    const { say, next, api, stop, start, attach, drain } = await hurriedRig(t);
    await say(`/echo {"n":"${'x'.repeat(10_000)}"}`, '1.0');
    const card = await next('chat.postMessage');
    await stop();
    const client = await attach({ id: THREAD, approver: 'bob' });
    await client.respondToPermission((await client.snapshot()).permissions[0].requestId, 'allow');
    await eventOf(client, 'turn_ended');
    api.fail('chat.postMessage', undefined, 'not_in_channel');
    await start();
    const closed = await next('chat.update', /Approved by bob/);
    assert.deepEqual([closed.ts, closed.blocks.slice(0, -1)], [card.ts, card.blocks.slice(0, -1)]);
    await next('chat.postMessage', /reply:1\.0:0/);
    await stop();
    await start();
    await next('chat.postMessage', /reply:1\.0:6/);
    await drain();
    assert.equal(api.messages.length, 4);
  });

  test('a reply that an earlier release posted, or that somebody deleted, is not posted again', async (t) => {
    const { say, next, api, stop, start, calls, drain } = await hurriedRig(t);
    await drain('1.0');
    await drain('1.1');
    await say('/tools', '2.0');
    await next('chat.postMessage');
    await stop();
    api.messages.shift();
    api.messages[1].blocks = [{ ...api.messages[1].blocks[0], block_id: 'a1B' }];
    await start();
    await until(() => calls.filter(({ method }) => method === 'conversations.replies').length === 2);
    await drain();
    assert.equal(api.messages.length, 3);
  });

  test('without the history scope, a running turn is still answered, and the log names the scope', async (t) => {
    const { say, next, click, api, stop, start, warnings } = await hurriedRig(t);
    await say('/echo', '1.0');
    await next('chat.postMessage');
    await stop();
    api.fail('conversations.replies', 'missing_scope', 'missing_scope');
    await start();
    const card = await next('chat.postMessage', /needs permission/);
    await until(() => warnings.length === 2);
    await click(card, 'Approve');
    await next('chat.postMessage', /reply:1\.0/);
    assert.match(warnings[0], /channels:history/);
  });

  for (const [kept, store, said] of [
    ['its store', () => join(scratchFolder(), 's.db'), /restarted during this turn/],
    ['no store', () => undefined, /no longer has this turn/],
  ])
    test(`after the server restarts with ${kept}, the card is closed and the thread is told`, async (t) => {
      const rig = await hurriedRig(t, { store: store(), token: TOKEN });
      rig.proxy.fault = (line) => (line.includes('wait=') ? 'lose_reply' : undefined);
      await rig.say('/echo', '1.0');
      const card = await rig.next('chat.postMessage');
      rig.proxy.fault = () => 'refuse';
      rig.proxy.dropStreams();
      await rig.server.close();
      rig.proxy.target = (await rig.serve()).url;
      rig.proxy.fault = () => undefined;
      assert.equal((await rig.next('chat.update')).ts, card.ts);
      await rig.next('chat.postMessage', said);
      await rig.drain();
      assert.equal(rig.api.messages.length, 3);
    });

  test('a card whose request outlives a crash of the server stays the same card, and works', async (t) => {
    const { next, click, proxy, api, stop, start } = await hurriedRig(t, { token: TOKEN });
    const durable = await durableRig(t, ASK_FIRST);
    let server;
    t.after(() => server.close());
    const crashAndServe = async () => {
      await durable.crash();
      await server?.close();
      await durable.start({ sessions: false, away: true });
      server = await serveSessions({
        host: durable.host,
        store: durable.store(),
        durable: true,
        token: TOKEN,
      });
      durable.letIn();
      proxy.target = server.url;
      await until(async () => (await new ServerClient(server).providers()).some(({ link }) => link === 'up'));
      return SessionClient.createOrAttach({ ...server, id: THREAD });
    };
    await stop();
    const client = await crashAndServe();
    await start();
    await client.call('echo');
    const card = await next('chat.postMessage');
    await until(() => proxy.seen.some((line) => line.endsWith('/events')));
    proxy.fault = () => 'refuse';
    await client.snapshot();
    proxy.dropStreams();
    await crashAndServe();
    proxy.fault = () => undefined;
    await click(card, 'Approve');
    assert.equal((await next('chat.update', /Approved/)).ts, card.ts);
    assert.equal(api.messages.length, 1);
  });

  test('a double-click acts once, and never approves the card that comes next', async (t) => {
    const { next, click, attach, runs, calls, drain } = await hurriedRig(t);
    const client = await attach({ id: THREAD });
    await Promise.all([client.call('echo'), client.call('echo')]);
    const [one, two] = [await next('chat.postMessage'), await next('chat.postMessage')];
    await click(one, 'Approve', { at: '100.0' });
    await next('chat.update', /Approved/);
    await click(one, 'Approve', { at: '100.2' });
    await click(two, 'Approve', { at: '100.4' });
    await drain();
    const told = calls.filter(({ method }) => method === 'chat.postEphemeral').map(textsOf);
    assert.deepEqual([runs, told.map((text) => /Click again/.test(text))], [['echo'], [true]]);
    await click(two, 'Approve', { at: '102.0' });
    await next('chat.update', /Approved/);
  });

  test('a card says why it asks, and all of the arguments that it cuts can be read', async (t) => {
    const { next, click, attach } = await hurriedRig(t);
    const args = { first: '😀'.repeat(50_000), last: 'the end' };
    await (await attach({ id: THREAD })).call('echo', args);
    await click(await next('chat.postMessage', /Why it asks: /), 'Show all');
    const pages = [await next('views.open')];
    while (/"Next"/.test(JSON.stringify(pages.at(-1)))) {
      await click(pages.at(-1), 'Next');
      pages.push(await next('views.update'));
    }
    assert.deepEqual(JSON.parse(pages.map(({ view }) => textsOf(view)).join('')), args);
  });

  const asking = (fields) => ({
    tools: [{ name: 'form', run: (_, ctx) => ctx.ask({ message: 'Fill', fields }) }],
  });

  test('a form whose modal would be too large points to the inspector', async (t) => {
    const options = Array.from({ length: 1_500 }, (_, at) => ({ value: `${at}`, label: '語'.repeat(70) }));
    const { say, next } = await hurriedRig(
      t,
      asking([{ kind: 'single_select', name: 'a', label: 'A', options }]),
    );
    await say('/form', '1.0');
    const card = await next('chat.postMessage');
    assert.match(textsOf(card), /too large for Slack.*inspector/);
    assert.doesNotMatch(JSON.stringify(card), /capbroker_open/);
  });

  test('a modal sends what was meant: an emptied text, its lines, and no other number', async (t) => {
    const fields = [
      { kind: 'string', name: 'note', label: 'Note', default: 'hello' },
      { kind: 'integer', name: 'size', label: 'Size', default: 5, description: 'long '.repeat(500) },
      { kind: 'string', name: 'lines', label: 'Lines' },
    ];
    const { say, next, click, submit } = await hurriedRig(t, asking(fields));
    await say('/form', '1.0');
    await click(await next('chat.postMessage'), 'Answer');
    const modal = await next('views.open', /Left empty, its default is sent: 5/);
    assert.equal(modal.view.blocks.at(-1).element.multiline, true);
    const states = (size) => [{ value: null }, { value: size }, { value: 'a\nb\nc' }];
    assert.deepEqual(Object.keys((await submit(modal, states('9007199254740993'))).errors), ['field_1']);
    await submit(modal, states(null));
    const { values } = JSON.parse(textsOf(await next('chat.postMessage', /accept/)));
    assert.deepEqual(values, { note: '', size: 5, lines: 'a\nb\nc' });
  });
});
