import { type ClientOptions, persist, ServerError, SessionClient } from 'capbroker/client';
import { messageOf } from '#protocol';
import { type Context, isMessageTs, sessionIdOf, type Thread } from './context.js';
import type { Posted } from './outbox.js';
import { optionsFor, refusalIn } from './people.js';
import { Recent } from './recent.js';
import { hasUnmarkedReply, markOf, replyOf, say } from './reply.js';

const FORGOTTEN =
  'The server no longer has this turn, as after a restart with no store. Its tools may have run.';

/** A message for the bot. */
interface Heard {
  readonly thread: Thread;
  /** It names the message, and so its turn. */
  readonly ts: string;
  readonly text: string;
  readonly user: string;
  /** Tells only that user. */
  refuse(why: string): void;
}

/** How far a thread's latest message has come. Neither promise rejects. */
interface Queue {
  admitted: Promise<unknown>;
  done: Promise<void>;
  /** The messages that are not yet a turn, oldest first. */
  readonly waiting: Set<string>;
}

const hasCode = (error: unknown, code: string) => error instanceof ServerError && error.code === code;
const isUnknown = (error: unknown) => hasCode(error, 'unknown_turn') || hasCode(error, 'unknown_session');

/** Messages as turns: one after another in a thread, each run once and answered once. */
export class Turns {
  readonly #queues = new Map<string, Queue>();
  readonly #taken = new Recent<true>();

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

  /** Whether this connector already sees to the reply of that turn. */
  hasTaken(thread: Thread, turnId: string): boolean {
    return this.#taken.has(`${sessionIdOf(thread)} ${turnId}`);
  }

  prompt(heard: Heard): void {
    const { thread, ts, user } = heard;
    const id = sessionIdOf(thread);
    const unlessRefused = (error: unknown) => {
      const why = refusalIn(error, this.context);
      if (why === undefined) throw error;
      return void heard.refuse(why);
    };
    const queue = this.#enqueue(thread, ts, async () => {
      const started = await admission
        .then((options) => options && this.#start(options, id, heard).catch(unlessRefused))
        .finally(() => queue.waiting.delete(ts));
      if (started === 'now') await this.#reply(thread, ts);
      else if (started) await this.#replyAgain(thread, ts);
    });
    // In order, so that a thread is the session of whoever spoke first; but a refusal waits for nobody's turn.
    const admission = queue.admitted.then(() => this.#admit(id, user)).catch(unlessRefused);
    queue.admitted = admission.catch(() => {});
    queue.waiting.add(ts);
  }

  /** Stops one turn, by name, and never that of a later message, however late Slack delivers this one. */
  async cancel({ thread, ts, user, refuse }: Heard): Promise<void> {
    const { stopped: signal } = this.context;
    const id = sessionIdOf(thread);
    const queue = this.#queues.get(id);
    const [next] = queue?.waiting ?? [];
    try {
      await queue?.admitted;
      const options = { ...(await optionsFor(user, this.context)), id, signal };
      // A thread's first message may not have made its session yet.
      const client = next ? await SessionClient.createOrAttach(options) : SessionClient.of(options);
      const running = await client.snapshot({ signal }).then(
        ({ turn }) => turn?.turnId,
        (error) => (queue || !isUnknown(error) ? Promise.reject(error) : undefined),
      );
      const turnId = running ?? next;
      if (turnId === undefined || (isMessageTs(turnId) && Number(turnId) > Number(ts)))
        refuse('There was nothing to cancel.');
      else await client.cancel({ turnId, signal });
    } catch (error) {
      if (!signal.aborted) refuse(refusalIn(error, this.context) ?? `The cancel failed: ${messageOf(error)}`);
    }
  }

  /** Sees to the reply of a turn that an earlier connector started, given what that one posted. */
  resume(thread: Thread, turnId: string, posted: readonly Posted[]): void {
    if (!this.hasTaken(thread, turnId))
      this.#enqueue(thread, turnId, () => this.#reply(thread, turnId, posted));
  }

  #enqueue(thread: Thread, turnId: string, work: () => Promise<void>): Queue {
    const id = sessionIdOf(thread);
    this.#taken.set(`${id} ${turnId}`, true);
    const idle = Promise.resolve();
    const queue = this.#queues.get(id) ?? { admitted: idle, done: idle, waiting: new Set() };
    const done = queue.done
      .then(work)
      .catch((error) => {
        const why = isUnknown(error) ? FORGOTTEN : `That could not be completed: ${messageOf(error)}`;
        return say(this.context, thread, markOf('notice', turnId), why);
      })
      .catch(this.context.report)
      .then(() => void (queue.done === done && this.#queues.delete(id)));
    queue.done = done;
    this.#queues.set(id, queue);
    return queue;
  }

  /** Rejects unless the server lets this user into the session. */
  async #admit(id: string, user: string): Promise<ClientOptions> {
    const { tokenOf, stopped: signal } = this.context;
    const options = await optionsFor(user, this.context);
    if (tokenOf) await SessionClient.createOrAttach({ ...options, id, signal });
    return options;
  }

  /** Says when the message's turn started. */
  async #start(options: ClientOptions, id: string, { ts: turnId, text }: Heard): Promise<'now' | 'before'> {
    const { stopped: signal, clock } = this.context;
    const client = await SessionClient.createOrAttach({ ...options, id, signal });
    const known = await client
      .getTurn(turnId, { signal })
      .catch((error) => !hasCode(error, 'unknown_turn') && Promise.reject(error));
    if (known) return 'before';
    for (;;) {
      try {
        await persist(() => client.prompt(text, { turnId, signal }), signal, clock);
        return 'now';
      } catch (error) {
        if (!hasCode(error, 'turn_in_progress')) throw error;
      }
      const { turn } = await client.snapshot({ signal });
      if (turn) await persist(() => client.getTurn(turn.turnId, { wait: true, signal }), signal, clock);
    }
  }

  /** For a message whose turn was there already. */
  async #replyAgain(thread: Thread, turnId: string): Promise<void> {
    const { server, outbox, stopped: signal, clock } = this.context;
    const client = server.session(sessionIdOf(thread));
    const { state } = await persist(() => client.getTurn(turnId, { signal }), signal, clock);
    const posted = state === 'running' ? [] : await outbox.read(thread);
    if (posted) await this.#reply(thread, turnId, posted);
  }

  async #reply(thread: Thread, turnId: string, posted: readonly Posted[] = []): Promise<void> {
    if (hasUnmarkedReply(posted, turnId)) return;
    const { server, stopped: signal, clock, report } = this.context;
    const client = server.session(sessionIdOf(thread));
    const turn = await persist(() => client.getTurn(turnId, { wait: true, signal }), signal, clock);
    const calls =
      turn.stopReason === 'cancelled'
        ? await persist(() => client.callsOfTurn(turnId, { signal }), signal, clock)
        : [];
    await say(this.context, thread, markOf('reply', turnId), replyOf(turn, calls), posted).catch((error) =>
      report(`The reply to turn ${turnId} of session ${client.id} was not posted: ${messageOf(error)}`),
    );
  }
}
