import {
  type ContentBlock,
  type McpServer,
  RequestError,
  type SessionConfigOption,
  type StopReason,
} from '@agentclientprotocol/sdk';
import {
  persist,
  ServerClient,
  ServerError,
  SessionClient,
  type SessionConfig,
  type SessionEvent,
} from 'capbroker/client';
import { type McpServerEntry, permissionModeSchema } from '#contract';
import { messageOf, onAbort, waitAtMost, whenAborted } from '#protocol';
import type { Context, SessionContext } from './context.js';
import { commandsOf, configOptionsOf } from './offers.js';
import { readPrompt } from './prompt-content.js';
import { saying, Transcript } from './transcript.js';
import { Turn } from './turn.js';

/** How long the end of a prompt waits for the options and commands that were asked for at its start. */
const REFRESH_MS = 250;

const pairs = (list: readonly { name: string; value: string }[]) =>
  Object.fromEntries(list.map(({ name, value }) => [name, value]));

function entryOf(server: McpServer): [string, McpServerEntry] {
  const name = server.name.replaceAll('/', '-');
  return 'command' in server
    ? [name, { command: server.command, args: server.args, env: pairs(server.env) }]
    : [name, { url: server.url, headers: pairs(server.headers) }];
}

/** One session as one editor holds it. */
export class AcpSession {
  readonly #context: SessionContext;
  readonly #closed = new AbortController();
  /** What the next prompt must wait for: attaching, the prompt before it, and cancels. It never rejects. */
  #busy: Promise<unknown> = Promise.resolve();
  #turn: Turn | undefined;
  #config: SessionConfig | undefined;
  #commands = '';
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
  }

  /** Creates the session on the server, or with `replay` attaches to it and tells the editor of its turns. */
  attach(cwd: string, servers: readonly McpServer[], replay: boolean): Promise<SessionConfigOption[]> {
    const { client } = this.#context;
    const { signal } = this.#closed;
    const attach = async () => {
      if (replay) this.#firstEventId = (await client.snapshot({ signal })).lastEventId;
      await this.#open(cwd, servers, signal);
      if (replay) await this.#replay(signal);
      const options = this.#adopt((await client.snapshot({ signal })).config);
      // After the reply, which is how the editor learns of the session.
      setImmediate(() => void this.#offerCommands(signal).catch(() => {}));
      return options;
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
      const content = await Promise.race([whenAborted(turn.cancelled), ready]);
      if (!content || turn.cancelled.aborted) return 'cancelled';
      if (this.#notice) void this.#context.send(saying(this.#notice));
      this.#notice = undefined;
      const ended = new AbortController();
      const refreshed = this.#refresh(ended.signal);
      const firstEventId = this.#firstEventId;
      this.#firstEventId = undefined;
      return turn
        .run(content, firstEventId)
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
    if (!own?.started) void this.#occupy(this.#cancelOthers());
  }

  async configure(configId: string, value: unknown): Promise<SessionConfigOption[]> {
    const { client } = this.#context;
    const { signal } = this.#closed;
    const mode = configId === 'permissionMode' && permissionModeSchema.safeParse(value).data;
    if (mode) return this.#adopt(await client.setPermissionMode(mode, { signal }));
    if (configId === 'model' && typeof value === 'string')
      return this.#adopt(await client.setModel(value, { signal }));
    throw RequestError.invalidParams(
      undefined,
      `set "model", or "permissionMode" to ${permissionModeSchema.options.join(', ')}`,
    );
  }

  /** Stops our own turn and our MCP servers. The session stays on the server, to be loaded again. */
  async leave(): Promise<void> {
    const { client, stopped } = this.#context;
    this.#turn?.cancel();
    this.#closed.abort(RequestError.requestCancelled(undefined, 'the session was closed'));
    await this.#busy;
    if (this.#hasMcpServers)
      await this.#bestEffort('stop its MCP servers', (signal) => client.stopMcpServers({ signal }), stopped);
  }

  /** An editor passes its MCP servers unasked, so a person who may not bring any gets a session without them. */
  async #open(cwd: string, servers: readonly McpServer[], signal: AbortSignal): Promise<void> {
    const { client, server, log } = this.#context;
    const request = { ...server, id: client.id, cwd, signal };
    const hadServers = this.#hasMcpServers;
    this.#hasMcpServers ||= servers.length > 0;
    try {
      await SessionClient.createOrAttach({
        ...request,
        mcpServers: Object.fromEntries(servers.map(entryOf)),
      });
    } catch (error) {
      if (servers.length === 0 || !(error instanceof ServerError && error.code === 'forbidden')) throw error;
      this.#hasMcpServers = hadServers;
      await SessionClient.createOrAttach(request);
      const notice = `This session goes on without the editor's MCP servers. ${error.message}`;
      log('warn', `session ${client.id}: ${notice}`);
      this.#notice = `${notice}\n\n`;
    }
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

  async #replay(signal: AbortSignal): Promise<void> {
    const { client, send } = this.#context;
    for (const turn of await client.turns({ signal })) {
      for (const content of turn.content) await send({ sessionUpdate: 'user_message_chunk', content });
      for (const update of new Transcript().catchUp(turn, await client.callsOfTurn(turn.turnId, { signal })))
        await send(update);
    }
  }

  #refresh(ended: AbortSignal): Promise<void> {
    const { client } = this.#context;
    const refresh = (signal: AbortSignal) =>
      Promise.all([
        client.snapshot({ signal }).then(({ config }) => this.#announce(config)),
        this.#offerCommands(signal),
      ]);
    return this.#bestEffort('refresh its options', refresh, ended);
  }

  async #offerCommands(signal: AbortSignal): Promise<void> {
    const { server, client, send } = this.#context;
    const availableCommands = commandsOf(
      await new ServerClient(server).tools({ sessionId: client.id, signal }),
    );
    const [told, now] = [this.#commands, JSON.stringify(availableCommands)];
    this.#commands = now;
    if (now !== told) await send({ sessionUpdate: 'available_commands_update', availableCommands });
  }

  #onSessionEvent(event: SessionEvent): void {
    if (event.type === 'config_changed') this.#announce(event.config);
    if (event.type === 'mcp_server_failed') void this.#context.send(saying(`${event.message}\n\n`));
  }

  #announce(config: SessionConfig): void {
    if (config.revision > (this.#config?.revision ?? -1))
      void this.#context.send({ sessionUpdate: 'config_option_update', configOptions: this.#adopt(config) });
  }

  /** The options as of the newest revision seen, which need not be this one. */
  #adopt(config: SessionConfig): SessionConfigOption[] {
    if (!this.#config || config.revision >= this.#config.revision) this.#config = config;
    return configOptionsOf(this.#config);
  }
}
