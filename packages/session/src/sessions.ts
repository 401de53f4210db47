import type { CallSummary, OpenRequest, SessionInfo } from '#contract';
import { PROVIDER_EVENTS } from '#host';
import { type Caller, messageOf, randomId } from '#protocol';
import { asOwner, isAdmin, mayUse, requireAdmin } from './access.js';
import type { Context } from './context.js';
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

/** Every session of one server, joined to the host. */
export class Sessions {
  readonly prompts: Prompts;
  readonly #held = new Map<string, Held>();
  readonly #detachers: (() => void)[] = [];
  #closing = false;

  constructor(private readonly context: Context) {
    this.prompts = new Prompts(context);
  }

  /** Takes up the stored sessions with their calls, and the host's grants and audit trail. */
  attach(): void {
    const { host, core, restorer, store, changes } = this.context;
    store.ledger.onGrantsChange = () => changes.stale('grants');
    store.audit.onChange = () => changes.stale('audit');
    this.#detachers.push(host.attachLedger(store.ledger));
    core.setHostJournal({
      // This may come long after its call's own journal has closed.
      write: (call, change) =>
        change.type === 'reconciled'
          ? this.#held.get(call.context.sessionId ?? '')?.session.reconcile(call, change.reconciliation)
          : store.ledger.write(call, change),
    });
    this.#detachers.push(
      () => core.setHostJournal(undefined),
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
  }

  /**
   * Another person's session is refused as one that does not exist. `toRead` lets in a session that is being deleted,
   * whose streams and records are still there.
   */
  get(id: string, person: Caller, toRead = false): Session {
    if (this.#closing) throw new Refusal('shutting_down', 'The server is shutting down.');
    const held = this.#held.get(id);
    return held && mayUse(person, held.session) && (toRead || !held.busy)
      ? held.session
      : notFound('session', id);
  }

  /** Whether this person may see what belongs to the session of this id. An admin may, even if there is none. */
  isOpenTo(id: string | undefined, person: Caller): boolean {
    return mayUse(person, id === undefined ? undefined : this.#held.get(id)?.session);
  }

  /** For after a wait, during which the id may have become somebody else's. */
  confirm(id: string, person: Caller): void {
    if (this.#held.has(id) && !this.isOpenTo(id, person)) notFound('session', id);
  }

  list(person: Caller): SessionInfo[] {
    return [...this.#held.values()].flatMap(({ session, busy }) =>
      busy || !mayUse(person, session) ? [] : session.info,
    );
  }

  /** The latest calls of this person's sessions, newest first. */
  calls({ before, limit }: { before: number; limit: number }, person: Caller): CallSummary[] {
    const stored = this.context.store.calls.summaries(before, limit, isAdmin(person) ? undefined : person.id);
    return stored.map((call) => this.#held.get(call.sessionId)?.session.calls.freshen(call) ?? call);
  }

  async open(
    { id = randomId(8), cwd, model, mcpServers = {} }: OpenRequest,
    person: Caller,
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
    const attached = this.#held.has(id);
    if (!attached && !this.#closing) await this.#create(id, cwd, person);
    const session = this.get(id, person);
    // A model that is refused has been told as an event, and the session is still of use.
    const switched =
      model === undefined ? undefined : session.configure({ model }, person).catch(ignoreFailedSwitch);
    await Promise.all([switched, session.mcpServers.start(mcpServers, session.info.cwd)]);
    return { id, attached };
  }

  async delete(id: string, person: Caller): Promise<void> {
    const { host, store, changes } = this.context;
    this.get(id, person, true);
    const held = this.#held.get(id) ?? notFound('session', id);
    if (held.busy)
      return held.busy.then(() => (this.#held.get(id) === held ? this.delete(id, person) : undefined));
    const { info } = held.session;
    const remove = async () => {
      try {
        await held.session.stop('deleted');
        host.endSession(id);
        await store.writer.request(() => store.sessions.delete(id));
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

  async close(): Promise<void> {
    this.#closing = true;
    // Before any call is parked, or it would be released as one that nobody knows.
    if (this.#detachers.length > 0) this.context.restorer.close();
    await Promise.allSettled(
      [...this.#held.values()].map(({ session, busy }) => busy ?? session.stop('shutdown')),
    );
    for (const id of [...this.#held.keys()]) this.#release(id);
    for (const detach of this.#detachers) detach();
    await this.context.store.ledger.close();
  }

  /** Whoever made a session of such an id would get the providers and grants that the app meant for another. */
  #isUsedByHost(id: string): boolean {
    const { host, core } = this.context;
    return (
      core.hasSeat(id) ||
      [...host.providers(), ...host.health(), ...host.grants()].some(({ sessionId }) => sessionId === id)
    );
  }

  async #create(id: string, cwd: string | undefined, person: Caller): Promise<void> {
    if (!isAdmin(person) && this.#isUsedByHost(id)) notFound('session', id);
    const owner = asOwner(person);
    const { store, clock, options, changes } = this.context;
    const { models = [] } = options;
    const config = { model: models[0], models, permissionMode: 'default' as const, revision: 0 };
    const held = this.#hold({ id, owner, config });
    held.busy = store.writer
      .request(() => store.sessions.insert({ id, createdAt: clock.now(), owner, cwd, config }))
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
