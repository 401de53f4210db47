import { checkDuration, InvocationBroker } from '#broker';
import {
  type AuditEntry,
  type AuditQuery,
  type Channel,
  ConnectionError,
  type Grant,
  type ToolResult,
  waitAtMost,
} from '#protocol';
import type { Port } from '#transport';
import { Calls } from './calls.js';
import { Connections } from './connections.js';
import { type Core, lendCore } from './core.js';
import { Directory } from './directory.js';
import type { HostEvents, HostListener } from './events.js';
import { accept, type Joined } from './joining.js';
import { type Admission, type Listening, type ListenOptions, listen } from './listening.js';
import { readDefaults } from './options.js';
import type { Ledger } from './permissions/ledger.js';
import { Resources } from './resources.js';
import { createRuntime, type Runtime } from './runtime.js';
import { seatOf } from './seats.js';
import { pinTools, snapshotOf } from './snapshot.js';
import { type SpawnOptions, spawn } from './supervision/spawning.js';
import { type SuperviseOptions, supervise } from './supervision/supervising.js';
import { Supervisor } from './supervision/supervisor.js';
import { Wards } from './supervision/wards.js';
import { type ToolList, type ToolsOf, toolsOf } from './tools-of.js';
import type {
  CallOptions,
  CloseOptions,
  HostOptions,
  HostStats,
  OwnerContext,
  ProviderHealth,
  ProviderInfo,
  Scope,
  ServiceCall,
  SessionSink,
  ToolInfo,
  ToolSnapshot,
} from './types.js';
import { ToolWaiters } from './wait-for-tool.js';

const NO_OPTIONS = Object.freeze({});
const CLOSED = 'the host closed';

/** Calls the tools that providers publish, and is the one authority on their forms and permissions. */
export class Host implements AsyncDisposable {
  readonly #runtime: Runtime;
  readonly #directory = new Directory();
  readonly #broker: InvocationBroker;
  readonly #connections: Connections;
  readonly #wards: Wards;
  readonly #supervisor: Supervisor;
  readonly #calls: Calls;
  readonly #core: Core;
  readonly #waiters: ToolWaiters;
  readonly #resources = new Resources();
  readonly #closing = new AbortController();
  readonly #termsListeners = new Set<() => void>();
  #idle = Promise.resolve();
  #closed: Promise<void> | undefined;
  #snapshots = 0;

  constructor(options: HostOptions) {
    const defaults = readDefaults(options);
    this.#runtime = createRuntime(options);
    this.#broker = new InvocationBroker({
      senderFor: (id) => {
        const connection = this.#connections.get(id);
        return connection?.ended ? undefined : connection;
      },
      onRegistrationIdle: ({ connectionId, registrationId }) =>
        this.#connections.get(connectionId)?.releaseIfUnused(registrationId),
      scheduleTimeout: this.#runtime.clock.scheduleTimeout,
      limits: this.#runtime.limits,
      budget: this.#runtime.held,
      logger: options.logger,
    });
    this.#connections = new Connections(this.#runtime, this.#broker, this.#directory);
    this.#wards = new Wards(this.#runtime.events);
    this.#supervisor = new Supervisor(this.#wards, this.#connections, this.#runtime);
    this.#calls = new Calls(this.#runtime, defaults, this.#broker, this.#directory, this.#wards);
    this.#waiters = new ToolWaiters(this.#directory, this.#runtime.events, this.#closing.signal);
    this.#core = {
      handlers: defaults,
      workings: {
        calls: this.#calls,
        broker: this.#broker,
        connections: this.#connections,
        directory: this.#directory,
      },
      ruleWatch: () => this.#calls.judge.ruleWatch,
      rulebook: () => this.#calls.judge.rules,
      setTerms: (terms) => {
        this.#calls.setTerms(terms);
        for (const listener of this.#termsListeners) listener();
      },
      onTerms: (listener) => {
        this.#termsListeners.add(listener);
        return () => this.#termsListeners.delete(listener);
      },
      setVeto: (veto) => this.#calls.permissions.setVeto(veto),
      start: (...call) => this.#calls.start(this.#directory, ...call),
      startErrand: (...errand) => this.#calls.startErrand(...errand),
      pinTools: (sessionId) =>
        pinTools([this.#wards.absent.restarting, this.#directory], this.#calls, sessionId, this.#snapshots++),
      findByModelName: (name, sessionId) =>
        this.#directory.findByModelName(name, sessionId) ??
        this.#wards.absent.restarting.findByModelName(name, sessionId) ??
        this.#wards.absent.failed.findByModelName(name, sessionId),
      marksOf: (name, sessionId) => this.#calls.marksOf(name, sessionId),
      secretArgsOf: (tool) => this.#calls.marking.pathsOf(tool),
      attachSeat: (sessionId, seat) => this.#calls.seats.attach(sessionId, seat),
      hasSeat: (sessionId) => this.#calls.seats.get(sessionId) !== undefined,
      setHostJournal: (journal) => {
        this.#calls.stream.hostJournal = journal;
      },
      keep: (...charge) => this.#supervisor.keep(...charge),
      retire: (name) => this.#supervisor.retire(name),
      spawnTapped: (child, tap) =>
        this.#resources.open((signal) => spawn(child, this.#supervisor, this.#runtime.limits, signal, tap)),
    };
    lendCore(this, this.#core);
  }

  /** Lets providers connect: by default on a free port of 127.0.0.1, with a fresh token. */
  listen(options: ListenOptions = {}): Promise<Listening> {
    return this.#resources.open(() => listen(options, this.#connections, this.#runtime));
  }

  /** Starts a provider as a supervised child, over its standard input and output. Resolves once its tools are callable. */
  spawn(options: SpawnOptions): Promise<Joined> {
    return this.#resources.open((signal) => spawn(options, this.#supervisor, this.#runtime.limits, signal));
  }

  /** Keeps a provider running that `start` starts, as `spawn` does a child. Resolves once its tools are callable. */
  supervise(options: SuperviseOptions): Promise<Joined> {
    return this.#resources.open((signal) => supervise(options, this.#supervisor, this.#runtime, signal));
  }

  /**
   * Lets in the provider at the other end of a `MessagePort`, or of a channel of your own, with no token.
   * Resolves once its tools are callable. It need not be awaited: a failure is also logged.
   */
  accept(source: Port | Channel, admission: Admission = {}): Promise<Joined> {
    const joined = accept(source, admission, this.#connections, this.#runtime);
    joined.catch(() => {});
    return joined;
  }

  /**
   * Ties an adapter's life to the host's, as `connectMcp` and `serveMcp` do: closing the host aborts a start
   * that is under way, and waits for the `close` of one that has finished.
   */
  own<Resource extends { close(): Promise<void> }>(
    start: (context: OwnerContext) => Promise<Resource>,
  ): Promise<Resource> {
    const { clock, log, limits, held: budget } = this.#runtime;
    return this.#resources.open((signal) => start({ signal, clock, log, limits, budget }));
  }

  /** Calls a tool by its bare name, or by `provider/name`. Settles exactly once; rejects only with a `CapabilityError`. */
  call(name: string, args: unknown = {}, options?: CallOptions): Promise<ToolResult> {
    return this.#calls.start(this.#directory, name, args, options ?? NO_OPTIONS).outcome;
  }

  /** One provider's tools as methods, typed from its own list of them: `host.toolsOf<typeof tools>('calc')`. */
  toolsOf<Tools extends ToolList = ToolList>(provider: string): ToolsOf<Tools>;
  toolsOf(provider: string): object {
    return toolsOf(provider, (name, args, options) => this.call(name, args, options));
  }

  /** Calls a method of a service, and resolves with what it returned. The policy is not consulted. */
  callService(call: ServiceCall): Promise<unknown> {
    return this.#calls.callService(call);
  }

  /** Cancels a call whose signal you do not hold. One that has ended is left alone. */
  cancel(invocationId: string): void {
    this.#calls.cancel(invocationId);
  }

  tools({ sessionId }: Scope = {}): ToolInfo[] {
    return this.#directory.tools(sessionId);
  }

  /** Every connected instance, whichever session it belongs to, with the tools of it that were refused. */
  providers(): ProviderInfo[] {
    return this.#connections.all().flatMap((connection) => (connection.ended ? [] : (connection.info ?? [])));
  }

  /** How each provider that the host starts or dials is doing, MCP servers included, until it is closed. */
  health(): ProviderHealth[] {
    return this.#wards.health();
  }

  /** Resolves once some provider has published the tool. */
  waitForTool(name: string, options: Scope & { readonly signal?: AbortSignal } = {}): Promise<ToolInfo> {
    return this.#waiters.wait(name, options);
  }

  /** Freezes the tools for a turn. Release it afterwards, or providers must keep their replaced tools. */
  snapshot({ sessionId }: Scope = {}): ToolSnapshot {
    return snapshotOf(this.#core.pinTools(sessionId));
  }

  /** Sends a session's forms and permission prompts to `sink`, until the returned function is called. */
  attachSink(sessionId: string, sink: SessionSink): () => void {
    return this.#core.attachSeat(sessionId, seatOf(sink));
  }

  /**
   * Drops what the host keeps for a session that is over: its grants, and its own processes of MCP servers, once
   * their calls have ended. Deleting a session of `serveSessions` does this.
   */
  endSession(sessionId: string): void {
    this.#calls.permissions.revokeOfSession(sessionId);
    this.#wards.endSession(sessionId);
  }

  /** Keeps grants and the audit trail in `ledger` rather than in memory, until the returned function is called. */
  attachLedger(ledger: Ledger): () => void {
    return this.#calls.permissions.attach(ledger);
  }

  /** The permissions that were given for a session or for always. */
  grants(): Grant[] {
    return this.#calls.permissions.grants();
  }

  /** Returns false if there is no such grant. Calls that it has already let in go on. `by` is for the audit trail. */
  revokeGrant(id: string, by: { readonly approver?: string; readonly surface?: string } = {}): boolean {
    return this.#calls.permissions.revoke(id, by);
  }

  /** Who asked for what, who decided, and how it ended, newest first. Throws a `TypeError` for an unknown filter. */
  audit(query: AuditQuery = {}): AuditEntry[] {
    return this.#calls.permissions.audit(query);
  }

  /** Listens for an event, until the returned function is called. */
  on<Name extends keyof HostEvents>(name: Name, listener: HostListener<Name>): () => void {
    return this.#runtime.events.on(name, listener);
  }

  stats(): HostStats {
    const { interactions, timers, bufferedBytes } = this.#runtime.held;
    return {
      connections: this.#connections.size,
      invocations: this.#calls.active,
      interactions,
      timers,
      bufferedBytes,
    };
  }

  /**
   * Refuses new calls, gives running ones `drainMs` to finish (default: none), and cancels the rest, or parks those that are durable. Once it
   * resolves, nothing of the host keeps the process alive.
   */
  close({ drainMs = 0, waitForPeople = true }: CloseOptions = {}): Promise<void> {
    const misuse = checkDuration('drainMs', drainMs);
    if (misuse) return Promise.reject(new RangeError(`${misuse}.`));
    if (!this.#closed) {
      let start = (_work: Promise<void>) => {};
      // Set before the work starts, since a listener that the work calls may close the host again.
      this.#closed = new Promise((resolve) => {
        start = resolve;
      });
      start(this.#shutDown());
    }
    if (!waitForPeople && drainMs > 0) this.#calls.stopAsking();
    void this.#cancelCallsAfter(drainMs);
    return this.#closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #shutDown(): Promise<void> {
    const reason = new ConnectionError('closed', CLOSED);
    this.#idle = this.#calls.drain();
    this.#resources.refuseMore();
    this.#closing.abort(reason);
    // Listeners stay open meanwhile, so that a draining call's link can still be resumed.
    await this.#idle;
    this.#wards.close(CLOSED);
    await Promise.all([this.#resources.closeAll(), this.#connections.close(reason)]);
  }

  /** Each close sets its own limit on the drain, so the least patient one decides. */
  async #cancelCallsAfter(drainMs: number): Promise<void> {
    if (drainMs > 0) await waitAtMost(this.#runtime.clock, this.#idle, drainMs, 'drain');
    await this.#broker.close(CLOSED);
  }
}

/** Makes a host. It is silent unless given a `logger`, and installs no global handlers. */
export function createHost(options: HostOptions = {}): Host {
  return new Host(options);
}
