import type {
  CallRecord,
  OpenRequest,
  PromptBlock,
  PromptInput,
  SessionConfig,
  SessionEvent,
  Snapshot,
  TurnRecord,
} from '#contract';
import { routes } from '#contract';
import { type AnswerInput, type PermissionMode, randomId, type ToolResult } from '#protocol';
import type { RunOptions } from './call-work.js';
import {
  type AnswerOptions,
  answererOf,
  type DecisionOptions,
  decide,
  type PermissionResponse,
} from './decide.js';
import { Feed } from './feed.js';
import { type Cursor, follow, type SequenceGap } from './follow.js';
import { type ClientOptions, Http, pathOf, type RequestOptions } from './http.js';
import { readWork, type WaitOptions } from './read-work.js';
import { runCall } from './run.js';
import { type StreamOptions, stoppable } from './stream.js';

type AttachOptions = ClientOptions & RequestOptions & OpenRequest;

interface EventsOptions extends StreamOptions {
  /** Start after this event. Default: the client's own `lastEventId`. */
  readonly lastEventId?: number;
  /** `false` skips all that has happened so far. */
  readonly resume?: boolean;
}

/** `npx` may have to download a server first. */
const MCP_START_MS = 90_000;

/** One session of a server. Every method but `run` rejects with a `ServerError`, a `NetworkError` or its signal's reason. */
export class SessionClient {
  readonly id: string;
  /** Whether the session was there before this client. */
  readonly attached: boolean;
  readonly #http: Http;
  readonly #cursor: Cursor = { lastEventId: 0 };
  #subscribed = false;
  #feed: Feed | undefined;

  private constructor(http: Http, id: string, attached: boolean) {
    this.#http = http;
    this.id = id;
    this.attached = attached;
  }

  /** Attaches to the session with this `id`, creating it if need be. With no `id` it makes a new one. */
  static async createOrAttach(options: AttachOptions): Promise<SessionClient> {
    const { id, cwd, model, mcpServers, signal } = options;
    const http = new Http(options);
    const extraMs = Object.keys(mcpServers ?? {}).length > 0 ? MCP_START_MS : 0;
    const reply = await http.request(
      routes.openSession,
      {},
      {
        body: { id, cwd, model, mcpServers },
        signal,
        extraMs,
      },
    );
    return new SessionClient(http, reply.id, reply.attached);
  }

  /** A client of a session that should already exist. It sends nothing until it is used. */
  static of(options: ClientOptions & { readonly id: string }): SessionClient {
    return new SessionClient(new Http(options), options.id, true);
  }

  /** The last event that the consumer has finished with. Save it, and pass it back to `events`. */
  get lastEventId(): number {
    return this.#cursor.lastEventId;
  }

  /** The session's events, from the start of its log unless told otherwise. It ends after `session_exited`. */
  events(options: EventsOptions = {}): AsyncIterableIterator<SessionEvent | SequenceGap> {
    const { lastEventId, resume = true, signal } = options;
    if (this.#subscribed)
      throw new Error('This client is already reading its events. End that loop or abort its signal first.');
    if (lastEventId !== undefined) {
      if (!Number.isSafeInteger(lastEventId) || lastEventId < 0)
        throw new TypeError(`lastEventId must be a whole number from 0, not ${JSON.stringify(lastEventId)}.`);
      this.#cursor.lastEventId = lastEventId;
    }
    const followed = {
      http: this.#http,
      id: this.id,
      path: pathOf(routes.streamEvents, { id: this.id }),
      cursor: this.#cursor,
      fresh: !resume && lastEventId === undefined,
    };
    const onEnd = () => {
      this.#subscribed = false;
    };
    this.#subscribed = true;
    return stoppable(signal, (stop) => follow(followed, options, stop), onEnd);
  }

  async snapshot({ signal }: RequestOptions = {}): Promise<Snapshot> {
    return this.#http.request(routes.getSnapshot, { id: this.id }, { signal });
  }

  /** Resolves once the turn has started. Give a `turnId` to be able to repeat this safely, or ask after it. */
  async prompt(
    content: string | readonly (PromptInput | PromptBlock)[],
    { turnId = randomId(8), signal }: RequestOptions & { readonly turnId?: string } = {},
  ): Promise<{ turnId: string }> {
    await this.#http.request(routes.startTurn, { id: this.id }, { body: { turnId, content }, signal });
    return { turnId };
  }

  /** Stops that turn, even if its prompt is still on the way; with no `turnId`, whichever is running. */
  async cancel({ turnId, signal }: RequestOptions & { readonly turnId?: string } = {}): Promise<{
    turnId: string | null;
    cancelled: boolean;
  }> {
    return this.#http.request(routes.cancelTurn, { id: this.id }, { body: { turnId }, signal });
  }

  async getTurn(turnId: string, options: WaitOptions = {}): Promise<TurnRecord> {
    return readWork(
      (request) => this.#http.request(routes.getTurn, { id: this.id, turnId }, request),
      options,
    );
  }

  /** The latest 1,000 turns, oldest first. */
  async turns({ signal }: RequestOptions = {}): Promise<TurnRecord[]> {
    return (await this.#http.request(routes.listTurns, { id: this.id }, { signal })).turns;
  }

  async callsOfTurn(turnId: string, { signal }: RequestOptions = {}): Promise<CallRecord[]> {
    return (await this.#http.request(routes.listCallsOfTurn, { id: this.id, turnId }, { signal })).calls;
  }

  async setModel(model: string, { signal }: RequestOptions = {}): Promise<SessionConfig> {
    return this.#http.request(routes.configure, { id: this.id }, { body: { model }, signal });
  }

  async setPermissionMode(
    permissionMode: PermissionMode,
    { signal }: RequestOptions = {},
  ): Promise<SessionConfig> {
    return this.#http.request(
      routes.configure,
      { id: this.id },
      {
        body: { permissionMode },
        signal,
      },
    );
  }

  /** Resolves once the call has started, in the background. Its outcome comes as an event, and from `getCall`. */
  async call(
    tool: string,
    args: object = {},
    { callId = randomId(8), signal }: RequestOptions & { readonly callId?: string } = {},
  ): Promise<{ callId: string }> {
    await this.#http.request(routes.startCall, { id: this.id }, { body: { callId, tool, args }, signal });
    return { callId };
  }

  /**
   * Starts a call, or finds the one with this `callId`, and waits for its end. As with `host.call`, it rejects only
   * with a `CapabilityError`, and aborting `signal` cancels the call. It waits for as long as a durable server is away,
   * and meanwhile so do `answer` and `respondToPermission`.
   */
  run(tool: string, args: object = {}, options: RunOptions = {}): Promise<ToolResult> {
    if (!this.#feed?.isLive) this.#feed = new Feed(this.#http, this.id);
    return runCall(this.#feed, tool, args, options);
  }

  async getCall(callId: string, options: WaitOptions = {}): Promise<CallRecord> {
    return readWork(
      (request) => this.#http.request(routes.getCall, { id: this.id, callId }, request),
      options,
    );
  }

  async cancelCall(callId: string, { signal }: RequestOptions = {}): Promise<CallRecord> {
    return this.#http.request(routes.cancelCall, { id: this.id, callId }, { signal });
  }

  /** Rejects with `invalid_answer`, and the form stays open, or with `already_resolved`. */
  async answer(interactionId: string, answer: AnswerInput, options: AnswerOptions = {}): Promise<void> {
    const body = { ...answer, ...answererOf(this.#http, options) };
    const request = { body, signal: options.signal };
    await this.#deliver(
      () => this.#http.request(routes.answer, { id: this.id, interactionId }, request),
      options,
    );
  }

  /** Resolves false if the request no longer waits, or never did in this session. */
  async respondToPermission(
    requestId: string,
    response: PermissionResponse,
    options: DecisionOptions = {},
  ): Promise<boolean> {
    return this.#deliver(
      (isRepeat) => decide(this.#http, { requestId, sessionId: this.id, isRepeat }, response, options),
      options,
    );
  }

  /** Stops the `mcpServers` that were given for this session. Attaching with them again starts them again. */
  async stopMcpServers({ signal }: RequestOptions = {}): Promise<void> {
    await this.#http.request(routes.stopMcpServers, { id: this.id }, { signal });
  }

  /** Cancels the session's work and forgets it, for every client. */
  async delete({ signal }: RequestOptions = {}): Promise<void> {
    await this.#http.request(routes.deleteSession, { id: this.id }, { signal });
  }

  #deliver<Reply>(send: (isRepeat?: true) => Promise<Reply>, { signal }: RequestOptions): Promise<Reply> {
    return this.#feed ? this.#feed.deliver(send, signal) : send();
  }
}
