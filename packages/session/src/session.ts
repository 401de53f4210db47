import type { Call, InteractionContext, Permission, SessionSink } from 'capbroker/host';
import type { ConfigRequest, SessionConfig, SessionInfo, Snapshot } from '#contract';
import { type Answer, type Form, type PermissionMode, randomId, waitAtMost } from '#protocol';
import { SessionCalls, storableArgs } from './calls.js';
import { configure } from './configure.js';
import type { Closing, Context } from './context.js';
import { SessionMcpServers } from './mcp-servers.js';
import type { Prompts } from './prompts.js';
import { notFound } from './refusal.js';
import { SessionTurns } from './turns.js';

/** One session in a running server, and the sink by which the host reaches it. */
export class Session implements SessionSink {
  readonly id: string;
  readonly calls: SessionCalls;
  readonly turns: SessionTurns;
  readonly mcpServers: SessionMcpServers;
  permissionMode: PermissionMode;
  #configuring: Promise<unknown> = Promise.resolve();

  constructor(
    { id, config }: Pick<SessionInfo, 'id' | 'config'>,
    private readonly prompts: Prompts,
    private readonly context: Context,
  ) {
    this.id = id;
    this.permissionMode = config.permissionMode;
    this.calls = new SessionCalls(id, context);
    this.turns = new SessionTurns(id, this.calls, context);
    this.mcpServers = new SessionMcpServers(id, context);
  }

  get info(): SessionInfo {
    const { store, options } = this.context;
    const stored = store.sessions.get(this.id) ?? notFound('session', this.id);
    const models = options.models ?? [];
    // The offer may have changed since the session was stored.
    return { ...stored, config: { ...stored.config, model: stored.config.model ?? models[0], models } };
  }

  snapshot(): Snapshot {
    const { prompts, turns } = this.context.store;
    return { ...this.info, ...prompts.inbox(this.id), turn: turns.running(this.id) ?? null };
  }

  /** Starts a call in the background. Resolves once its id is on disk. */
  async call(tool: string, args: unknown, callId = randomId(8)): Promise<string> {
    const { id: sessionId, cwd } = this.info;
    await this.calls.start({
      callId,
      tool,
      args,
      invoke: (ids) => this.context.host.call(tool, args, { ...ids, sessionId, cwd }),
    }).stored;
    return callId;
  }

  /** Changes take turns, so that one whose model is slow to check cannot undo a later one. */
  configure(change: ConfigRequest): Promise<SessionConfig> {
    const done = this.#configuring.then(async () => {
      const config = await configure(this.id, change, this.context);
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
    await this.mcpServers.close();
  }

  onInteraction(form: Form, { interactionId, invocationId, signal }: InteractionContext): Promise<Answer> {
    return this.prompts.askForm({ interactionId, ...this.#origin(invocationId), form }, signal);
  }

  onPermission(call: Call, { signal }: { readonly signal: AbortSignal }): Promise<Permission> {
    const { invocationId: requestId, provider, tool, definition } = call;
    const subject = { provider, tool, description: definition.description, args: storableArgs(call.args) };
    return this.prompts.askPermission({ requestId, ...this.#origin(requestId), ...subject }, signal);
  }

  journal(call: Call): Promise<void> {
    return this.calls.admit(call);
  }

  #origin(invocationId: string) {
    return { sessionId: this.id, ...this.calls.idsOf(invocationId), at: this.context.clock.now() };
  }
}
