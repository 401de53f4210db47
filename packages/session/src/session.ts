import type { ProviderInfo, Sink } from 'capbroker/host';
import type { ConfigRequest, SessionConfig, SessionInfo, Snapshot } from '#contract';
import type { Journal, RecordedCall, Seat } from '#host';
import { type Caller, type PermissionMode, waitAtMost } from '#protocol';
import { CallJournal } from './call-journal.js';
import { SessionCalls } from './calls.js';
import { configure } from './configure.js';
import type { Closing, Context } from './context.js';
import { handlersOf } from './handlers.js';
import { SessionMcpServers } from './mcp-servers.js';
import type { Asker, Prompts } from './prompts.js';
import { notFound } from './refusal.js';
import type { Lane } from './store/lane.js';
import type { Survivor } from './store/recovery.js';
import type { Partly } from './store/values/deferred.js';
import { permissionOf, savedCallOf } from './survivors.js';
import { SessionTurns } from './turns.js';

/** One session in a running server, and the seat by which the host reaches it. */
export class Session implements Seat {
  readonly id: string;
  readonly owner: string | undefined;
  readonly journal: Journal;
  readonly calls: SessionCalls;
  readonly turns: SessionTurns;
  readonly mcpServers: SessionMcpServers;
  permissionMode: PermissionMode;
  readonly #lane: Lane;
  readonly #callJournal: CallJournal;
  #origin: SessionInfo | undefined;
  #configuring: Promise<unknown> = Promise.resolve();

  constructor(
    { id, owner, config }: Pick<SessionInfo, 'id' | 'owner' | 'config'>,
    private readonly prompts: Prompts,
    private readonly context: Context,
  ) {
    this.id = id;
    this.owner = owner;
    this.permissionMode = config.permissionMode;
    this.#lane = context.store.newLane();
    this.#callJournal = new CallJournal(id, this.#lane, context);
    this.calls = new SessionCalls(id, this.#callJournal, context);
    this.turns = new SessionTurns(id, this.#lane, context);
    this.mcpServers = new SessionMcpServers(id, context);
    this.journal = {
      write: (record, change) => {
        prompts.read(record, change);
        return this.#callJournal.write(record, change);
      },
    };
  }

  /** Goes on with a call from an earlier life of the host. Its prompt can be answered from this moment. */
  restore(survivor: Survivor): void {
    const { restorer, clock, store } = this.context;
    const { prompt, invocationId } = survivor;
    restorer.restore(savedCallOf(survivor, clock.now()), (record) => {
      const asker = { call: this.#callJournal.adopt(record, survivor), lane: this.#lane };
      if (prompt && !prompt.resolution) this.prompts.restore(asker, prompt.record);
    });
    const given = prompt?.resolution && permissionOf(survivor, store.audit.has(invocationId));
    if (given) this.prompts.answerEarly(invocationId, given);
  }

  reconcile(...news: Parameters<CallJournal['reconcile']>): Promise<void> {
    return this.#callJournal.reconcile(...news);
  }

  keeps(record: RecordedCall): boolean {
    return this.#callJournal.viewOf(record) !== undefined;
  }

  followLink(provider: ProviderInfo): void {
    this.#callJournal.followLink(provider);
  }

  get info(): SessionInfo {
    const { store, options } = this.context;
    const stored = store.sessions.get(this.id) ?? notFound('session', this.id);
    const models = options.models ?? [];
    // The offer may have changed since the session was stored.
    return { ...stored, config: { ...stored.config, model: stored.config.model ?? models[0], models } };
  }

  /** The part of `info` that never changes, and so is read only once. */
  get origin(): Pick<SessionInfo, 'createdAt' | 'cwd'> {
    this.#origin ??= this.info;
    return this.#origin;
  }

  snapshot(): Partly<Snapshot> {
    const { prompts, turns } = this.context.store;
    const work = { calls: this.calls.running(), turn: turns.running(this.id) ?? null };
    return {
      ...this.info,
      ...prompts.inbox(this.id),
      ...work,
      ...(this.context.options.durable && { durable: true }),
    };
  }

  /** Changes take turns, so that one whose model is slow to check cannot undo a later one. */
  configure(change: ConfigRequest, person: Caller): Promise<SessionConfig> {
    const done = this.#configuring.then(async () => {
      const config = await configure(this.id, change, person, this.context);
      this.permissionMode = config.permissionMode;
      return config;
    });
    this.#configuring = done.catch(() => {});
    return done;
  }

  async stop(closing: Closing): Promise<void> {
    const { clock, limits } = this.context;
    const work = Promise.all([this.calls.close(closing), this.turns.close(closing)]);
    // The turn has a bound of its own. This one is for a store that cannot take the endings.
    await waitAtMost(clock, work, 2 * limits.turnStopMs, 'shutdown');
    await Promise.all([this.#lane.drained(), this.mcpServers.close()]);
  }

  handlersFor(record: RecordedCall): Sink {
    const { alsoAsksHost, core } = this.context;
    const askerOf = (signal: AbortSignal) => this.#askerOf(record, signal);
    return handlersOf(askerOf, this.prompts, alsoAsksHost ? core.handlers : {});
  }

  /** Nobody will ever answer in a session that is going, so a call that comes to ask there goes with it. */
  #askerOf(record: RecordedCall, signal: AbortSignal): Asker | undefined {
    const call = this.#callJournal.viewOf(record);
    if (call && !this.#callJournal.closing) return { call, lane: this.#lane, signal };
    this.context.host.cancel(record.invocationId);
    return undefined;
  }
}
