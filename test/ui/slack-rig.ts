import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import * as bolt from '@slack/bolt';
import { connectSlack } from 'capbroker/ui/slack';
import { httpProxy } from '../http-proxy.js';
import { sessionRig } from '../sessions/rig.js';
import { slackApi } from './slack-api.js';

const SECRET = 'signing-secret';
const QUIET = { debug() {}, info() {}, warn() {}, error: console.error, setLevel() {}, setName() {} };

/** A real Bolt app and connector, between a real session server and a local stand-in for Slack. `slack` holds the connector's options. */
export async function slackRig(t, { slack, ...options } = {}, { App, LogLevel } = bolt) {
  let connector;
  let receiver;
  const stop = async () => {
    await connector.close();
    receiver.close().closeAllConnections();
  };
  t.after(stop);
  const api = await slackApi(t);
  const rig = await sessionRig(t, options);
  const proxy = await httpProxy(t, rig.url);
  /** Starts an app and its connector, once those before have been stopped. The app's client retries, as by default. */
  const start = async (more) => {
    const app = new App({
      token: 'xoxb-test',
      signingSecret: SECRET,
      logger: { ...QUIET, getLevel: () => LogLevel.ERROR },
      clientOptions: { slackApiUrl: api.url, retryConfig: { retries: 1, minTimeout: 0 } },
    });
    const given = { url: proxy.url, token: rig.token, allowedUsers: ['UADA'], ...slack, ...more };
    connector = await connectSlack(app, given);
    receiver = await app.start({ port: 0, host: '127.0.0.1' });
  };
  await start();
  t.after(api.check);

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
  return {
    ...rig,
    proxy,
    api,
    start,
    stop,
    calls: api.calls,
    next: api.next,
    say: (text, ts, more = {}) =>
      deliver({
        type: 'event_callback',
        team_id: 'T1',
        event: { type: 'app_mention', channel: 'C1', user: 'UADA', ts, text: `<@UBOT> ${text}`, ...more },
      }),
    click(card, label, { user = 'UADA', thread_ts = card.thread_ts, at } = {}) {
      const button = (card.view ?? card).blocks.at(-1).elements.find((one) => one.text.text === label);
      return deliver({
        type: 'block_actions',
        ...from(user),
        ...(card.view
          ? { view: { ...card.view, id: card.view_id ?? `V${card.ts}` } }
          : { channel: { id: card.channel }, message: { ts: card.ts, thread_ts } }),
        actions: [{ ...button, action_ts: at }],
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
