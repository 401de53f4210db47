// Messages that must reach a thread once. The thread itself is the record of what has been posted.
import type { App, webApi } from '@slack/bolt';
import { type Clock, messageOf } from '#protocol';
import { retrying, setbackOf } from './retry.js';
import type { Message } from './text.js';

/** A thread, as Slack's API names it. */
export interface Thread {
  readonly channel: string;
  readonly thread_ts: string;
}

/** A message of this bot's, as Slack gives it back. */
export type Posted = NonNullable<webApi.ConversationsRepliesResponse['messages']>[number];

interface Posting {
  /** Tells this message from the others in its thread. */
  isIt(posted: Posted): boolean;
  /** Set if an earlier connector may have posted it. */
  readonly isInDoubt?: boolean;
  /** Once false, it is still looked for, but no longer posted. */
  isWanted?(): boolean;
}

interface Surroundings {
  readonly clock: Clock;
  readonly stopped: AbortSignal;
  report(error: unknown): void;
}

/**
 * The app's own client repeats a post whose reply was lost, which makes two, so this is its twin with no retries.
 * An early Bolt 4 does not give out the settings to make one with.
 */
function clientOf({ client, webClientOptions }: App): webApi.WebClient {
  if (!webClientOptions) return client;
  const once = { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
  return Reflect.construct(client.constructor, [
    client.token,
    { timeout: 30_000, ...webClientOptions, ...once },
  ]);
}

export class Outbox {
  readonly #slack: webApi.WebClient;
  #botId: string | undefined;

  constructor(
    app: App,
    private readonly around: Surroundings,
  ) {
    this.#slack = clientOf(app);
  }

  /** This bot's messages in a thread, oldest first. Undefined, and reported, if Slack will not give them. */
  async read({ channel, thread_ts: ts }: Thread): Promise<Posted[] | undefined> {
    try {
      this.#botId ??= (await this.#retrying(() => this.#slack.auth.test())).bot_id;
      const own: Posted[] = [];
      let cursor: string | undefined;
      do {
        const page = await this.#retrying(() => this.#slack.conversations.replies({ channel, ts, cursor }));
        own.push(...(page.messages ?? []).filter(({ bot_id }) => bot_id && bot_id === this.#botId));
        cursor = page.response_metadata?.next_cursor;
      } while (cursor);
      return own;
    } catch (error) {
      this.around.report(
        `Thread ${ts} of ${channel} cannot be read, so a card may be posted twice or a reply missed. The bot needs the history scope of that kind of conversation, such as channels:history. ${messageOf(error)}`,
      );
      return undefined;
    }
  }

  /** Gives the message's `ts`, or nothing if it was never posted and is no longer wanted. */
  post(thread: Thread, message: Message, posting: Posting): Promise<string | undefined> {
    let { isInDoubt } = posting;
    return this.#retrying(async () => {
      const found = isInDoubt ? (await this.read(thread))?.findLast(posting.isIt) : undefined;
      if (found || posting.isWanted?.() === false || this.around.stopped.aborted) return found?.ts;
      try {
        return (await this.#slack.chat.postMessage({ ...thread, ...message })).ts;
      } catch (error) {
        isInDoubt ||= setbackOf(error)?.isInDoubt;
        throw error;
      }
    });
  }

  async update({ channel }: Thread, ts: string, message: Message): Promise<void> {
    await this.#retrying(() => this.#slack.chat.update({ channel, ts, ...message }));
  }

  #retrying<Reply>(request: () => Promise<Reply>): Promise<Reply> {
    return retrying(request, this.around.stopped, this.around);
  }
}
