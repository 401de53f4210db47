import type { ProviderInfo } from 'capbroker/host';
import type { CallSummary, OpenRequest, SessionInfo } from '#contract';
import { PROVIDER_EVENTS } from '#host';
import { type Caller, messageOf, randomId } from '#protocol';
import { asOwner, isAdmin, mayUse, requireAdmin } from './access.js';
import type { Context } from './context.js';
import { HostCalls } from './host-calls.js';
import { Prompts } from './prompts.js';
import { notFound, Refusal } from './refusal.js';
import { Session } from './session.js';
import { doubtOf } from './survivors.js';

interface Held {
  readonly session: Session;
  detach(): void;
  /** Set while it is being created or deleted. */
  busy?: Promise<unknown>;
}

/** How many guests that have left a store in memory keeps the calls of. A file keeps them all. */
const MOST_GUESTS_IN_MEMORY = 1_000;

/** Every session of one server, joined to the host. */
export class Sessions {
  readonly prompts: Prompts;
  readonly hostCalls: HostCalls;
  readonly #held = new Map<string, Held>();
  readonly #detachers: (() => void)[] = [];
  #closing = false;

  constructor(private readonly context: Context) {
    this.prompts = new Prompts(context);
    this.hostCalls = new HostCalls(context);
  }

  /** Takes up the stored sessions with their calls, and the host's grants and audit trail. */
  attach(): void {
    const { host, core, restorer, store, changes, log } = this.context;
    store.ledger.onGrantsChange = () => changes.stale('grants');
    store.audit.onChange = () => changes.stale('audit');
    this.#detachers.push(host.attachLedger(store.ledger));
    core.setHostJournal({
      write: (call, change) => {
        const { sessionId = '' } = call.context;
        this.hostCalls.read(call, change, this.#held.get(sessionId)?.session.keeps(call) === true);
        // This may come long after its call's own journal has closed.
        if (change.type === 'reconciled') return this.find(sessionId)?.reconcile(call, change.reconciliation);
        return store.ledger.write(call, change);
      },
    });
    this.#detachers.push(
      () => core.setHostJournal(undefined),
      () => this.hostCalls.close(),
      host.on('provider_link_changed', ({ provider }) => this.#followLink(provider)),
      host.on('provider_connected', ({ provider }) => this.#followLink(provider)),
      // A listed tool says which of its arguments the terms make secret.
      core.onTerms(() => changes.stale('providers')),
      ...[...PROVIDER_EVENTS].map((name) => host.on(name, () => changes.stale('providers'))),
    );
    for (const info of store.sessions.all()) this.#hold(info);
    for (const survivor of store.survivors.splice(0))
      this.#held.get(survivor.summary.sessionId)?.session.restore(survivor);
    restorer.start((invocationId, holder) => {
      const found = store.calls.inDoubt(invocationId, holder);
      if (!found) return undefined;
      const { sessionId, callId, dropped } = found;
      // The forms of a dropped call are gone, and any of them may have asked for a secret.
      const hadSecrets =
        dropped === true ||
        store.calls.identityOf(sessionId, callId)?.secretPlaces !== undefined ||
        store.prompts.askedForSecret(sessionId, callId);
      return doubtOf(invocationId, store.calls.get(sessionId, callId), hadSecrets);
    });
    // No guest outlasts the process that it was connected to.
    for (const id of store.guests.present())
      this.retire(id).catch((error) =>
        log('warn', `The session ${id} could not be ended: ${messageOf(error)}`),
      );
  }

  /** Whoever's it is. One whose guest has left is not kept in memory, and is good only for reading. */
  find(id: string): Session | undefined {
    const held = this.#held.get(id);
    if (held || this.#closing) return held?.session;
    const info = this.context.store.sessions.get(id);
    return info && new Session(info, this.prompts, this.context);
  }

  /**
   * Another person's session is refused as one that does not exist. `toRead` lets in a session that is being deleted,
   * or whose guest has left, since its streams and records are still there.
   */
  get(id: string, person: Caller, toRead = false): Session {
    this.requireOpen();
    const [held, session] = [this.#held.get(id), this.find(id)];
    if (!session || !mayUse(person, session) || (held?.busy && !toRead)) return notFound('session', id);
    if (held || toRead) return session;
    throw new Refusal(
      'session_in_use',
      'This session ended with its client, and can only be read or deleted.',
    );
  }

  requireOpen(): void {
    if (this.#closing) throw new Refusal('shutting_down', 'The server is shutting down.');
  }

  /** Whether this person may see what belongs to the session of this id. An admin may, even if there is none. */
  isOpenTo(id: string | undefined, person: Caller): boolean {
    return mayUse(person, id === undefined ? undefined : this.find(id));
  }

  /** For after a wait, during which the id may have become somebody else's. */
  confirm(id: string, person: Caller): void {
    if (this.find(id) && !this.isOpenTo(id, person)) notFound('session', id);
  }

  list(person: Caller): SessionInfo[] {
    return [...this.#held.values()].flatMap(({ session, busy }) =>
      busy || !mayUse(person, session) ? [] : session.info,
    );
  }

  /** The latest calls of this person's sessions, and for an admin those of no session, newest first. */
  calls({ before, limit }: { before: number; limit: number }, person: Caller): CallSummary[] {
    const stored = this.context.store.calls.summaries(before, limit, isAdmin(person) ? undefined : person.id);
    return stored
      .map((call) => this.#held.get(call.sessionId)?.session.calls.freshen(call) ?? call)
      .concat(isAdmin(person) ? this.hostCalls.summaries(before, limit) : [])
      .sort((one, other) => other.position - one.position)
      .slice(0, limit);
  }

  async open(
    { id = randomId(8), cwd, model, mcpServers = {} }: OpenRequest,
    person: Caller,
    isGuest = false,
  ): Promise<{ id: string; attached: boolean }> {
    const bringsServers = Object.keys(mcpServers).length > 0;
    if (bringsServers) requireAdmin(person, 'pass mcpServers, which start programs');
    if (bringsServers && !this.context.options.startMcpServer) {
      const remedy =
        'Start capbroker serve with --allow-mcp-servers, or give serveSessions a startMcpServer.';
      throw new Refusal(
        'mcp_servers_disabled',
        `This server does not start MCP servers for a session. ${remedy}`,
      );
    }
    for (let busy = this.#held.get(id)?.busy; busy; busy = this.#held.get(id)?.busy)
      await busy.catch(() => {});
    const attached = this.find(id) !== undefined;
    if (!attached && !this.#closing) await this.#create(id, cwd, person, isGuest);
    const session = this.get(id, person);
    // A model that is refused has been told as an event, and the session is still of use.
    const switched =
      model === undefined ? undefined : session.configure({ model }, person).catch(ignoreFailedSwitch);
    await Promise.all([switched, session.mcpServers.start(mcpServers, session.info.cwd)]);
    return { id, attached };
  }

  async delete(id: string, person: Caller): Promise<void> {
    const session = this.get(id, person, true);
    const held = this.#held.get(id) ?? this.#hold(session.info);
    if (held.busy) {
      await held.busy;
      const isStillThere = this.#held.get(id) === held || (!this.#held.has(id) && this.find(id));
      return isStillThere ? this.delete(id, person) : undefined;
    }
    await this.#end(held, () => this.context.store.sessions.delete(id));
  }

  /** Ends a guest's session once its calls have ended. The store keeps their record. */
  async retire(id: string): Promise<void> {
    const { store, options } = this.context;
    const held = this.#held.get(id);
    await held?.session.calls.idle();
    if (!held || held !== this.#held.get(id) || held.busy || this.#closing) return;
    const isInMemory = (options.store ?? ':memory:') === ':memory:';
    await this.#end(held, () => store.guests.leave(id, isInMemory ? MOST_GUESTS_IN_MEMORY : undefined));
  }

  async close(): Promise<void> {
    this.#closing = true;
    // Before any call is parked, or it would be released as one that nobody knows.
    if (this.#detachers.length > 0) this.context.restorer.close();
    await Promise.allSettled(
      [...this.#held.values()].map(({ session, busy }) => busy ?? session.stop('shutdown')),
    );
    for (const id of [...this.#held.keys()]) this.#release(id);
    // Whoever waits for a parked call learns here that it will not end in this life.
    this.context.changes.stale('inbox');
    for (const detach of this.#detachers) detach();
    await this.context.store.ledger.close();
  }

  #followLink(provider: ProviderInfo): void {
    for (const { session } of this.#held.values()) session.followLink(provider);
    this.hostCalls.followLink(provider);
  }

  /** Stops all that a session has, and lets go of it once `write` is on disk. */
  async #end(held: Held, write: () => void): Promise<void> {
    const { host, store, changes } = this.context;
    const { id, info } = held.session;
    const remove = async () => {
      try {
        await held.session.stop('deleted');
        host.endSession(id);
        await store.writer.request(write);
        this.#release(id);
      } catch (error) {
        // It is still in the store, so it must take work again.
        this.#release(id);
        if (!this.#closing) this.#hold(info);
        throw error;
      }
    };
    held.busy = remove();
    await held.busy;
    changes.stale('sessions');
  }

  /** Whoever made a session of such an id would get the providers and grants that the app meant for another. */
  #isUsedByHost(id: string): boolean {
    const { host, core } = this.context;
    return (
      core.hasSeat(id) ||
      [...host.providers(), ...host.health(), ...host.grants()].some(({ sessionId }) => sessionId === id)
    );
  }

  async #create(id: string, cwd: string | undefined, person: Caller, isGuest: boolean): Promise<void> {
    if (!isAdmin(person) && this.#isUsedByHost(id)) notFound('session', id);
    const owner = asOwner(person);
    const { store, clock, options, changes } = this.context;
    const { models = [] } = options;
    const config = { model: models[0], models, permissionMode: 'default' as const, revision: 0 };
    const held = this.#hold({ id, owner, config });
    held.busy = store.writer
      .request(() => {
        store.sessions.insert({ id, createdAt: clock.now(), owner, cwd, config });
        if (isGuest) store.guests.arrive(id);
      })
      .then(
        () => {
          held.busy = undefined;
          changes.stale('sessions');
        },
        (error) => {
          // The app may have made a call in its name meanwhile.
          void held.session.calls.close('deleted');
          this.#release(id);
          throw error;
        },
      );
    await held.busy;
  }

  #hold(info: Pick<SessionInfo, 'id' | 'owner' | 'config'>): Held {
    const session = new Session(info, this.prompts, this.context);
    try {
      const held = { session, detach: this.context.core.attachSeat(info.id, session) };
      this.#held.set(info.id, held);
      return held;
    } catch (error) {
      throw new Refusal('session_in_use', messageOf(error));
    }
  }

  #release(id: string): void {
    this.#held.get(id)?.detach();
    this.#held.delete(id);
  }
}

function ignoreFailedSwitch(error: unknown): void {
  if (!(error instanceof Refusal && error.code === 'model_switch_failed')) throw error;
}
