import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import * as bolt from '@slack/bolt';
import { connectSlack } from 'capbroker/ui/slack';
import { httpProxy } from '../http-proxy.js';
import { sessionRig } from '../sessions/rig.js';

const SECRET = 'signing-secret';
const LONGEST_TEXT = { section: 3_000, button: 75, undefined: 75 };

/** Block Kit's documented limits, for the parts that are used. Every text must be plain. */
function checkLimits(node) {
  if (typeof node !== 'object') return;
  const within = (value, most) =>
    assert.ok(
      value === undefined || (value.length > 0 && value.length <= most),
      `${JSON.stringify(node).slice(0, 200)} breaks a limit of ${most}`,
    );
  assert.notEqual(node.type, 'mrkdwn');
  if (node.type === 'plain_text') within(node.text, 3_000);
  within(node.text?.text, LONGEST_TEXT[node.type]);
  within(node.blocks, node.type === 'modal' ? 100 : 50);
  within(node.value, node.type === 'button' ? 2_000 : 150);
  for (const [value, most] of [
    [node.title?.text, 24],
    [node.label?.text, 2_000],
    [node.hint?.text, 2_000],
    [node.block_id, 255],
    [node.options, 100],
    [node.option_groups, 100],
    [node.initial_options, 100],
    [node.initial_value, 3_000],
    [node.url, 3_000],
  ])
    within(value, most);
  Object.values(node).forEach(checkLimits);
}

/** A real Bolt app and connector, between a real session server and a local stand-in for Slack. `slack` holds the connector's options. */
export async function slackRig(t, { slack, ...options } = {}, { App, LogLevel } = bolt) {
  const [calls, watchers] = [[], new Set()];
  let connector;
  t.after(() => connector.close());
  const api = createServer(async (request, response) => {
    const given = [...new URLSearchParams(await text(request))].map(([name, value]) => [
      name,
      ['blocks', 'view'].includes(name) ? JSON.parse(value) : value,
    ]);
    const call = { method: request.url.slice(1), ts: `9.${calls.length}`, ...Object.fromEntries(given) };
    calls.push(call);
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ ok: true, ts: call.ts, view: { id: `V${call.ts}` }, user_id: 'UBOT', bot_id: 'B1' }),
    );
    for (const watcher of watchers) watcher();
  });
  await once(api.listen(0, '127.0.0.1'), 'listening');
  const rig = await sessionRig(t, options);
  const proxy = await httpProxy(t, rig.url);
  const app = new App({
    token: 'xoxb-test',
    signingSecret: SECRET,
    logLevel: LogLevel.ERROR,
    clientOptions: { slackApiUrl: `http://127.0.0.1:${api.address().port}/`, retryConfig: { retries: 0 } },
  });
  connector = await connectSlack(app, { url: proxy.url, token: rig.token, allowedUsers: ['UADA'], ...slack });
  const receiver = await app.start({ port: 0, host: '127.0.0.1' });
  t.after(() => {
    for (const server of [api, receiver]) server.close().closeAllConnections();
    calls.forEach(checkLimits);
  });

  /** Sends what Slack would, and gives the acknowledgement. */
  const deliver = async (payload) => {
    const isEvent = payload.type === 'event_callback';
    const body = isEvent
      ? JSON.stringify(payload)
      : `${new URLSearchParams({ payload: JSON.stringify(payload) })}`;
    const time = String(Math.floor(Date.now() / 1000));
    const headers = {
      'content-type': isEvent ? 'application/json' : 'application/x-www-form-urlencoded',
      'x-slack-request-timestamp': time,
      'x-slack-signature': `v0=${createHmac('sha256', SECRET).update(`v0:${time}:${body}`).digest('hex')}`,
    };
    const response = await fetch(`http://127.0.0.1:${receiver.address().port}/slack/events`, {
      method: 'POST',
      body,
      headers,
    });
    assert.equal(response.status, 200);
    return JSON.parse((await response.text()) || '{}');
  };
  const from = (id) => ({
    team: { id: 'T1' },
    user: { id, username: id.slice(1).toLowerCase() },
    trigger_id: 'trigger',
  });
  const taken = new Set();
  return {
    ...rig,
    proxy,
    calls,
    /** The first call of this method, holding this text, that has not been taken before. */
    next: (method, pattern = /./) =>
      new Promise((resolve) => {
        const check = () => {
          const found = calls.find(
            (call) => !taken.has(call) && call.method === method && pattern.test(JSON.stringify(call)),
          );
          if (found && watchers.delete(check)) resolve(taken.add(found) && found);
        };
        watchers.add(check);
        check();
      }),
    say: (text, ts, more = {}) =>
      deliver({
        type: 'event_callback',
        team_id: 'T1',
        event: { type: 'app_mention', channel: 'C1', user: 'UADA', ts, text: `<@UBOT> ${text}`, ...more },
      }),
    click(card, label, { user = 'UADA', thread_ts = card.thread_ts } = {}) {
      const button = card.blocks.at(-1).elements.find((one) => one.text.text === label);
      return deliver({
        type: 'block_actions',
        ...from(user),
        channel: { id: card.channel },
        message: { ts: card.ts, thread_ts },
        actions: [button],
      });
    },
    submit({ view, ts }, states, user = 'UADA') {
      const inputs = view.blocks.filter(({ type }) => type === 'input');
      const values = Object.fromEntries(
        inputs.map(({ block_id, element }, at) => [block_id, { [element.action_id]: states[at] }]),
      );
      return deliver({
        type: 'view_submission',
        ...from(user),
        view: { ...view, id: `V${ts}`, state: { values } },
      });
    },
  };
}
