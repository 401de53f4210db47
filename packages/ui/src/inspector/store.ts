import { type CallSummary, type Inbox, ServerClient, ServerError, SessionClient } from 'capbroker/client';
import type { ProviderRecord, ToolRecord } from '#contract';
import {
  type AuditEntry,
  type Caller,
  coalesced,
  type Grant,
  hasRight,
  messageOf,
  randomId,
  SERVER_TOKEN,
} from '#protocol';
import { Detail } from './detail.js';
import { Pager } from './pager.js';

const OWN_SESSION = 'inspector';

/** What the page knows of its server, kept fresh by the server's stream of changes. */
export class Store {
  link: 'connecting' | 'up' | 'down' | 'refused' = 'connecting';
  /** The last thing that went wrong, until it is dismissed. */
  problem = '';
  /** Who the token says. */
  me: Caller = { id: '' };
  /** The session that the inspector's own calls are made in, once there is one. */
  ownSession: string | undefined;
  providers: ProviderRecord[] = [];
  tools: ToolRecord[] = [];
  inbox: Inbox = { interactions: [], permissions: [] };
  grants: Grant[] = [];
  readonly detail: Detail;
  readonly server: ServerClient;
  readonly calls = new Pager<CallSummary>(
    (page) => this.server.calls(page),
    ({ position }) => position,
  );
  readonly audit = new Pager<AuditEntry>(
    (page) => this.server.audit({ ...page, brief: true }),
    ({ id }) => id,
  );
  readonly #stop = new AbortController();

  readonly #loaders = {
    providers: coalesced(async () => {
      if (!this.mayCall) return;
      await this.#findOwnSession();
      [this.providers, this.tools] = await Promise.all([
        this.server.providers(),
        this.server.tools({ sessionId: this.ownSession }),
      ]);
    }),
    inbox: coalesced(async () => {
      this.inbox = await this.server.inbox();
    }),
    grants: coalesced(async () => {
      this.grants = await this.server.grants();
    }),
    audit: coalesced(() => this.audit.load()),
    // A session that is deleted takes its calls with it.
    sessions: coalesced(async () => {
      if (this.mayCall) await this.calls.load();
    }),
    detail: () => this.detail.load(),
  };

  constructor(
    private readonly url: string,
    private readonly token: string,
    readonly changed: () => void,
  ) {
    this.server = new ServerClient({ url, token, surface: 'inspector' });
    this.detail = new Detail(this.server, changed);
    void this.#follow();
  }

  get mayCall(): boolean {
    return hasRight(this.me, 'call');
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Runs something that the person asked for, and tells them if it fails. */
  async attempt(work: Promise<unknown>): Promise<void> {
    await work.catch((error) => {
      this.problem = messageOf(error);
    });
    this.changed();
  }

  async call(tool: string, args: object): Promise<string> {
    const id = await this.#findOwnSession();
    const session = await SessionClient.createOrAttach({ url: this.url, token: this.token, id });
    this.ownSession = id;
    return (await session.call(tool, args)).callId;
  }

  /** Gives its id, or one to make it under. An admin could attach to another's, who would then see these calls. */
  async #findOwnSession(): Promise<string> {
    const owner = this.me.id === SERVER_TOKEN.id ? undefined : this.me.id;
    const named = (await this.server.sessions()).filter(({ id }) => id.split(':')[0] === OWN_SESSION);
    const isPlainFree = owner === undefined && !named.some(({ id }) => id === OWN_SESSION);
    this.ownSession = isPlainFree ? OWN_SESSION : named.find((session) => session.owner === owner)?.id;
    return this.ownSession ?? `${OWN_SESSION}:${randomId(8)}`;
  }

  async #load(topic: 'providers' | 'inbox' | 'grants' | 'audit' | 'sessions'): Promise<void> {
    // A server that is away is told by the link, and everything is loaded again when it is back.
    await this.attempt(
      this.#loaders[topic]().catch((error) => error instanceof ServerError && Promise.reject(error)),
    );
  }

  async #follow(): Promise<void> {
    const onLink = async (link: 'up' | 'down') => {
      if (link === 'up') {
        this.me = await this.server.me().catch(() => this.me);
        await Promise.allSettled(Object.values(this.#loaders).map((load) => load()));
      }
      this.link = link;
      this.changed();
    };
    // In order, so that neither a slow load nor its page of calls can undo what came after it.
    let settled = Promise.resolve();
    const options = { signal: this.#stop.signal, reconnectMs: Infinity };
    try {
      for await (const change of this.server.changes({
        ...options,
        onLink(link) {
          settled = settled.then(() => onLink(link));
        },
      })) {
        await settled;
        if (change.type === 'call') this.#onCall(change.call);
        else if (change.topic === 'sessions') await this.#load(change.topic);
        else void this.#load(change.topic);
      }
    } catch {
      await settled;
      this.link = 'refused';
      this.changed();
    }
  }

  #onCall(call: CallSummary): void {
    this.calls.put(call);
    this.detail.onCall(call);
    this.changed();
  }
}
