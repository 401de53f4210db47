import type { App } from '@slack/bolt';
import { type ClientOptions, ServerClient } from 'capbroker/client';
import { hasRight, type Logger, logTo, messageOf, systemClock } from '#protocol';
import { listenForAnswers, NOT_ALLOWED } from './answers.js';
import { Cards } from './cards.js';
import { catchUp } from './catch-up.js';
import type { Context } from './context.js';
import { Outbox } from './outbox.js';
import { whisper } from './people.js';
import { firstTimes } from './recent.js';
import { promptOf } from './text.js';
import { Turns } from './turns.js';

/** The session server that a Slack app stands for, and who may use it. */
export interface SlackOptions extends Omit<ClientOptions, 'approver' | 'surface'> {
  /** The Slack ids, such as `U012AB3CD`, of the people who may send prompts and answer. */
  readonly allowedUsers: readonly string[];
  /**
   * Gives a Slack user's own token for the session server, or nothing if they have none. All that they do is then sent
   * with it, and `token`, which must be an admin's, only watches for requests. Default: everyone uses `token`.
   */
  tokenOf?(slackUserId: string): string | undefined | Promise<string | undefined>;
  /** Default: the app's own. */
  readonly logger?: Logger;
}

/** A Slack app that is joined to a session server. */
export interface SlackConnector {
  /** Stops listening. Turns go on and requests keep waiting, for the next connector or another surface. */
  close(): Promise<void>;
}

type Said = {
  readonly channel: string;
  readonly ts: string;
  readonly thread_ts?: string;
  readonly user?: string;
  readonly text?: string;
  readonly bot_id?: string;
};

/** Bolt is the app's own, of any version, and does not say which. */
function checkApp(app: App | undefined): void {
  const missing = (['client', 'event', 'action', 'view'] as const).filter((name) => !app?.[name]);
  if (missing.length > 0)
    throw new TypeError(
      `connectSlack needs an App of @slack/bolt 4 or 5, and was given something with no ${missing.join(' or ')}.`,
    );
}

/**
 * Makes each thread a session: a mention or a direct message starts one, and replies go on with it. `app` is a
 * Bolt app with a bot token, which the caller starts and stops. Rejects if the session server cannot be used.
 */
export async function connectSlack(app: App, given: SlackOptions): Promise<SlackConnector> {
  checkApp(app);
  const { allowedUsers, tokenOf, logger = app.logger } = given;
  if (!Array.isArray(allowedUsers) || allowedUsers.length === 0)
    throw new TypeError(
      'allowedUsers must list the Slack ids of the people who may prompt and answer, such as ["U012AB3CD"].',
    );
  if (tokenOf !== undefined && typeof tokenOf !== 'function')
    throw new TypeError("tokenOf must be a function that gives a Slack user's token.");
  const options = { ...given, surface: 'slack' };
  const server = new ServerClient(options);
  const [inbox, sessions] = await Promise.all([server.inbox(), server.sessions()]);
  if (tokenOf && !hasRight(await server.me(), 'admin'))
    throw new TypeError(
      "With tokenOf, token must be an admin's, so that the connector sees every thread's requests.",
    );
  const stop = new AbortController();
  const log = logTo(logger);
  const report = (error: unknown) =>
    void (stop.signal.aborted || log('warn', `capbroker: ${messageOf(error)}`));
  const { scheduleTimeout = systemClock.scheduleTimeout, now = systemClock.now } = given;
  const around = { clock: { scheduleTimeout, now }, stopped: stop.signal, report };
  const outbox = new Outbox(app, around);
  const context: Context = { ...around, slack: app.client, outbox, options, server, tokenOf };
  const isNew = firstTimes();
  const isAllowed = (user: string) => allowedUsers.includes(user);
  const [turns, cards] = [new Turns(context), new Cards(context)];

  const hear = async (
    { channel, ts, thread_ts, user, text = '', bot_id }: Said,
    isAddressed: boolean,
    botUserId?: string,
  ) => {
    const thread = { channel, thread_ts: thread_ts ?? ts };
    const prompt = promptOf(text, botUserId);
    if (!user || bot_id || prompt === '' || stop.signal.aborted) return;
    if (!isAddressed && !(isAllowed(user) && thread_ts && (await turns.knows(thread)))) return;
    const action = /^\/?(cancel|stop)$/i.test(prompt) ? 'cancel' : 'prompt';
    // Slack delivers a mention in a channel twice, and any event again if its acknowledgement was late.
    if (!isNew(`${action} ${user} ${channel} ${ts}`)) return;
    const refuse = (why: string) => void whisper(context, { channel, thread_ts }, user, why);
    if (isAllowed(user)) void turns[action]({ thread, ts, text: prompt, user, refuse });
    else refuse(NOT_ALLOWED);
  };
  app.event('app_mention', ({ event, context: { botUserId } }) => hear(event, true, botUserId));
  app.event('message', async ({ event, context: { botUserId } }) => {
    if (event.subtype === undefined || event.subtype === 'thread_broadcast' || event.subtype === 'file_share')
      await hear(event, event.channel_type === 'im', botUserId);
  });
  listenForAnswers(app, cards, isAllowed, context);

  const watching = cards.watch(inbox).catch(report);
  void catchUp(sessions, turns, context);
  return {
    close() {
      stop.abort();
      return watching;
    },
  };
}
