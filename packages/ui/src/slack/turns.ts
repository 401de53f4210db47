import { type ClientOptions, persist, ServerError, SessionClient, type TurnRecord } from 'capbroker/client';
import { messageOf } from '#protocol';
import { type Context, sessionIdOf, type Thread } from './context.js';
import { optionsFor, refusalIn } from './people.js';
import { message, section, sections } from './text.js';

/** Slack refuses a message whose blocks hold much more than this many sections' worth. */
const SECTIONS_PER_MESSAGE = 6;
const MOST_MESSAGES = 5;

/** A message for the bot. */
export interface Heard {
  readonly thread: Thread;
  /** It names the message, and so its turn. */
  readonly ts: string;
  readonly text: string;
  readonly user: string;
  /** Tells only that user. */
  refuse(why: string): void;
}

/** How far a thread's latest message has come. Neither rejects. */
interface Queue {
  readonly admitted: Promise<unknown>;
  readonly done: Promise<void>;
}

const hasCode = (error: unknown, code: string) => error instanceof ServerError && error.code === code;

function replyOf({ text, stopReason, error }: TurnRecord): string {
  const note = stopReason === 'end_turn' ? '' : (error?.message ?? `The turn ended: ${stopReason}.`);
  return [text, note].filter(Boolean).join('\n\n') || 'Done.';
}

/** Messages as turns: one after another in a thread, and each only once, however often Slack delivers it. */
export class Turns {
  readonly #queues = new Map<string, Queue>();

  constructor(private readonly context: Context) {}

  /** Whether the bot is already part of this thread. */
  async knows(thread: Thread): Promise<boolean> {
    const id = sessionIdOf(thread);
    return (
      this.#queues.has(id) ||
      this.context.server
        .session(id)
        .snapshot()
        .then(Boolean, () => false)
    );
  }

  take(heard: Heard): void {
    const { stopped, report } = this.context;
    const { thread, ts, text, user } = heard;
    const id = sessionIdOf(thread);
    const unlessRefused = (error: unknown) => {
      const why = refusalIn(error, this.context);
      if (why === undefined) throw error;
      heard.refuse(why);
      return undefined;
    };
    if (/^\/?(cancel|stop)$/i.test(text)) {
      optionsFor(user, this.context)
        .then((options) => SessionClient.of({ ...options, id }).cancel())
        .catch(unlessRefused)
        .catch(report);
      return;
    }
    const before = this.#queues.get(id);
    // In order, so that a thread is the session of whoever spoke first; but a refusal waits for nobody's turn.
    const admission = Promise.resolve(before?.admitted)
      .then(() => this.#admit(id, user))
      .catch(unlessRefused);
    const done = Promise.resolve(before?.done)
      .then(() => admission)
      .then((options) => options && this.#run(options, id, ts, text).catch(unlessRefused))
      .catch((error) => `That could not be completed: ${messageOf(error)}`)
      .then((reply) => (reply === undefined || stopped.aborted ? undefined : this.#say(thread, reply)))
      .catch(report)
      .then(() => void (this.#queues.get(id)?.done === done && this.#queues.delete(id)));
    this.#queues.set(id, { admitted: admission.catch(() => {}), done });
  }

  /** Rejects unless the server lets this user into the session. */
  async #admit(id: string, user: string): Promise<ClientOptions> {
    const { tokenOf, stopped: signal } = this.context;
    const options = await optionsFor(user, this.context);
    if (tokenOf) await SessionClient.createOrAttach({ ...options, id, signal });
    return options;
  }

  async #run(options: ClientOptions, id: string, turnId: string, text: string): Promise<string | undefined> {
    const { stopped: signal } = this.context;
    const client = await SessionClient.createOrAttach({ ...options, id, signal });
    const ended = (which: string) => persist(() => client.getTurn(which, { wait: true, signal }), signal);
    const isRepeat = await client
      .getTurn(turnId, { signal })
      .catch((error) => !hasCode(error, 'unknown_turn') && Promise.reject(error));
    if (isRepeat) return undefined;
    for (;;) {
      try {
        await persist(() => client.prompt(text, { turnId, signal }), signal);
        return replyOf(await ended(turnId));
      } catch (error) {
        if (!hasCode(error, 'turn_in_progress')) throw error;
      }
      const { turn } = await client.snapshot({ signal });
      if (turn) await ended(turn.turnId);
    }
  }

  async #say(thread: Thread, text: string): Promise<void> {
    const room = SECTIONS_PER_MESSAGE * MOST_MESSAGES;
    const blocks = sections(text);
    if (blocks.length > room)
      blocks.splice(
        room - 1,
        Infinity,
        section(`The rest is too long for Slack. It is in session ${sessionIdOf(thread)}.`),
      );
    for (let at = 0; at < blocks.length; at += SECTIONS_PER_MESSAGE)
      await this.context.slack.chat.postMessage({
        ...thread,
        ...message(text, blocks.slice(at, at + SECTIONS_PER_MESSAGE)),
      });
  }
}
