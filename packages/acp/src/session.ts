import {
  type ContentBlock,
  type McpServer,
  RequestError,
  type SessionConfigOption,
  type StopReason,
} from '@agentclientprotocol/sdk';
import { type CallSummary, persist, SessionClient, type SessionEvent } from 'capbroker/client';
import { permissionModeSchema } from '#contract';
import { coalesced, messageOf, onAbort, waitAtMost, whenAborted } from '#protocol';
import type { Context, SessionContext } from './context.js';
import { Offers } from './offers.js';
import { openSession } from './opening.js';
import type { Listener } from './overview.js';
import { readPrompt } from './prompt-content.js';
import { followToEnd, replay } from './replay.js';
import { saying } from './transcript.js';
import { type Found, Turn } from './turn.js';

/** How long the end of a prompt waits for the options and commands that were asked for at its start. */
const REFRESH_MS = 250;

/** One session as one editor holds it. */
export class AcpSession implements Listener {
  readonly #context: SessionContext;
  readonly #offers: Offers;
  readonly #closed = new AbortController();
  /** What the next prompt must wait for: attaching, the prompt before it, and cancels. It never rejects. */
  #busy: Promise<unknown> = Promise.resolve();
  #turn: Turn | undefined;
  /** The turn that was running at the last load, while it is followed. It is not ours to stop when we leave. */
  #found: Turn | undefined;
  /** Ends what the last attach left listening. Unset until the editor knows of the session. */
  #listening: AbortController | undefined;
  /** Where the first prompt starts reading the log. Later ones go on from the client's own cursor. */
  #firstEventId: number | undefined;
  #hasMcpServers = false;
  /** What the next prompt begins by saying. An editor need not show what is said between turns. */
  #notice: string | undefined;

  constructor(sessionId: string, context: Context) {
    this.#context = {
      ...context,
      client: SessionClient.of({ ...context.server, id: sessionId }),
      send: (update) => context.editor.notify('session/update', { sessionId, update }).catch(() => {}),
    };
    this.#offers = new Offers(this.#context);
  }

  /** Creates the session on the server, or if it `isLoad` attaches to it and tells the editor of its turns. */
  attach(cwd: string, servers: readonly McpServer[], isLoad: boolean): Promise<SessionConfigOption[]> {
    const { client } = this.#context;
    const { signal } = this.#closed;
    const attach = async () => {
      if (isLoad) this.#firstEventId = (await client.snapshot({ signal })).lastEventId;
      await this.#open(cwd, servers, signal);
      this.#listening?.abort();
      const found = isLoad ? await replay(this.#context, signal) : undefined;
      const { config, lastEventId } = await client.snapshot({ signal });
      // After the reply, which is how the editor learns of the session.
      setImmediate(() => signal.aborted || this.#listen(lastEventId, found));
      return this.#offers.adopt(config);
    };
    return this.#occupy(this.#busy.then(attach));
  }

  prompt(prompt: readonly ContentBlock[], signal: AbortSignal): Promise<StopReason> {
    if (this.#turn && !this.#turn.cancelled.aborted)
      throw RequestError.invalidRequest(
        { code: 'turn_in_progress' },
        'a prompt is running in this session; cancel it first',
      );
    const turn = new Turn(this.#context, (event) => this.#onSessionEvent(event));
    this.#turn = turn;
    const unwatch = onAbort(signal, () => turn.cancel());
    const ready = this.#busy.then(() => readPrompt(prompt, this.#context.maxFileBytes));
    const run = async () => {
      const read = await Promise.race([whenAborted(turn.cancelled), ready]);
      if (!read || turn.cancelled.aborted) return 'cancelled';
      for (const notice of [this.#notice ?? [], read.notices].flat())
        void this.#context.send(saying(`${notice}\n\n`));
      this.#notice = undefined;
      const ended = new AbortController();
      const refreshed = this.#bestEffort(
        'refresh its options',
        (signal) => this.#refresh(signal),
        ended.signal,
      );
      const firstEventId = this.#firstEventId;
      this.#firstEventId = undefined;
      return turn
        .run(read.content, firstEventId)
        .finally(() =>
          waitAtMost(this.#context.clock, refreshed, REFRESH_MS, 'request').then(() => ended.abort()),
        );
    };
    return this.#occupy(run()).finally(() => {
      unwatch();
      if (this.#turn === turn) this.#turn = undefined;
    });
  }

  /** Stops the running turn, whoever started it. */
  cancel(): void {
    const own = this.#turn;
    own?.cancel();
    this.#found?.cancel();
    if (!own?.started) void this.#occupy(this.#cancelOthers());
  }

  async configure(configId: string, value: unknown): Promise<SessionConfigOption[]> {
    const { client } = this.#context;
    const { signal } = this.#closed;
    const mode = configId === 'permissionMode' && permissionModeSchema.safeParse(value).data;
    if (mode) return this.#offers.adopt(await client.setPermissionMode(mode, { signal }));
    if (configId === 'model' && typeof value === 'string')
      return this.#offers.adopt(await client.setModel(value, { signal }));
    throw RequestError.invalidParams(
      undefined,
      `set "model", or "permissionMode" to ${permissionModeSchema.options.join(', ')}`,
    );
  }

  readonly refresh = coalesced(async () => {
    const { signal } = this.#listening ?? {};
    const { clock } = this.#context;
    const refresh = (until: AbortSignal) => persist(() => this.#refresh(until), until, clock);
    if (signal) await this.#bestEffort('refresh its options', refresh, signal);
  });

  onCall(call: CallSummary): void {
    for (const turn of [this.#turn, this.#found]) turn?.onCall(call);
  }

  /** Stops our own turn and our MCP servers. The session stays on the server, to be loaded again. */
  async leave(): Promise<void> {
    const { client, stopped } = this.#context;
    this.#turn?.cancel();
    this.#closed.abort(RequestError.requestCancelled(undefined, 'the session was closed'));
    this.#listening?.abort();
    await this.#busy;
    if (this.#hasMcpServers)
      await this.#bestEffort('stop its MCP servers', (signal) => client.stopMcpServers({ signal }), stopped);
  }

  async #open(cwd: string, servers: readonly McpServer[], signal: AbortSignal): Promise<void> {
    const hadServers = this.#hasMcpServers;
    // Set first, since they may start even though no reply comes.
    this.#hasMcpServers ||= servers.length > 0;
    this.#notice = await openSession(cwd, servers, signal, this.#context);
    if (this.#notice) this.#hasMcpServers = hadServers;
  }

  #listen(lastEventId: number, found: Found | undefined): void {
    const { server, client, log } = this.#context;
    this.#listening?.abort();
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    void this.refresh();
    this.#offers
      .watch(lastEventId, signal)
      .catch((error) => log('warn', `session ${client.id} is no longer watched: ${messageOf(error)}`));
    if (!found) return;
    // A client reads one stream at a time, and a prompt may need ours meanwhile.
    const context = { ...this.#context, client: SessionClient.of({ ...server, id: client.id }) };
    const turn = new Turn(context, () => {}, found);
    this.#found = turn;
    void followToEnd(turn, signal, context).then(() => {
      if (this.#found === turn) this.#found = undefined;
    });
  }

  #occupy<Result>(work: Promise<Result>): Promise<Result> {
    this.#busy = Promise.allSettled([this.#busy, work]).then(() => {});
    return work;
  }

  /** By name, so that a cancel which arrives late cannot stop a later turn. */
  #cancelOthers(): Promise<void> {
    const { client, clock, stopped } = this.#context;
    const cancel = async (signal: AbortSignal) => {
      const { turn } = await persist(() => client.snapshot({ signal }), signal, clock);
      if (turn) await persist(() => client.cancel({ turnId: turn.turnId, signal }), signal, clock);
    };
    return this.#bestEffort('cancel', cancel, stopped);
  }

  async #bestEffort(
    what: string,
    work: (signal: AbortSignal) => Promise<unknown>,
    outer: AbortSignal,
  ): Promise<void> {
    const { clock, patienceMs, log, client } = this.#context;
    const giveUp = new AbortController();
    const unwatch = onAbort(outer, () => giveUp.abort());
    const cancelTimer = clock.scheduleTimeout(
      () => giveUp.abort(new Error('the host did not reply')),
      patienceMs,
      { purpose: 'request' },
    );
    if (outer.aborted) giveUp.abort();
    await work(giveUp.signal).catch(
      (error) => outer.aborted || log('warn', `session ${client.id}: could not ${what}: ${messageOf(error)}`),
    );
    cancelTimer();
    unwatch();
  }

  async #refresh(signal: AbortSignal): Promise<void> {
    const reading = this.#context.client.snapshot({ signal }).then(({ config, calls }) => {
      this.#offers.announce(config);
      for (const call of calls) this.onCall(call);
    });
    await Promise.all([reading, this.#offers.offerCommands(signal)]);
  }

  #onSessionEvent(event: SessionEvent): void {
    if (event.type === 'config_changed') this.#offers.announce(event.config);
    if (event.type === 'mcp_server_failed') void this.#context.send(saying(`${event.message}\n\n`));
  }
}
