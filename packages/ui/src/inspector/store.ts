import { type CallSummary, type Inbox, ServerClient, ServerError, SessionClient } from 'capbroker/client';
import type { Change, HealthRecord, ProviderRecord, ToolRecord } from '#contract';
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
import { unstoreLeftovers } from '../web/drafts.js';
import { Bench } from './bench.js';
import { Detail } from './detail.js';
import { Pager } from './pager.js';
import { SharedStream } from './shared-stream.js';

const OWN_SESSION = 'inspector';
/** How long a request may wait before the page stops saying that it is connected. */
const OVERDUE_MS = 3_000;
const RETRY_MS = 1_000;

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
  health: HealthRecord[] = [];
  tools: ToolRecord[] = [];
  inbox: Inbox = { interactions: [], permissions: [] };
  grants: Grant[] = [];
  readonly bench: Bench = new Bench(this);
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
  readonly #stream: SharedStream;
  #streamLink: 'up' | 'down' | 'stopped' = 'up';
  #overdue = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;
  /** Changes wait for this, so that a slow page of calls cannot undo what came after it. */
  #settled = Promise.resolve();

  readonly #loaders = {
    providers: coalesced(async () => {
      if (!this.mayCall) return;
      await this.#findOwnSession();
      [this.providers, this.health, this.tools] = await Promise.all([
        this.server.providers(),
        this.server.health(),
        this.server.tools({ sessionId: this.ownSession }),
      ]);
    }),
    inbox: coalesced(async () => {
      this.inbox = await this.server.inbox();
      unstoreLeftovers(this.inbox.interactions.map(({ interactionId }) => interactionId));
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
    readonly token: string,
    readonly changed: () => void,
  ) {
    this.server = new ServerClient({ url, token, surface: 'inspector', fetch: this.#fetch });
    this.detail = new Detail(this.server, changed);
    this.#stream = new SharedStream(this.server, token, {
      onLink: (link) => this.#onLink(link),
      onChange: (change) => {
        this.#settled = this.#settled.then(() => this.#onChange(change));
      },
    });
    this.#onLink('up');
  }

  /** Whether some request has waited too long for its reply. */
  get isStalled(): boolean {
    return this.#overdue > 0;
  }

  /** How many requests are known to wait. */
  get waiting(): number {
    return this.link === 'up' ? this.inbox.interactions.length + this.inbox.permissions.length : 0;
  }

  get mayCall(): boolean {
    return hasRight(this.me, 'call');
  }

  stop(): void {
    this.#streamLink = 'stopped';
    this.#stream.stop();
    clearTimeout(this.#retry);
  }

  /** Runs something that the person asked for, and tells them if it fails. */
  async attempt(work: Promise<unknown>): Promise<void> {
    await work.catch((error) => {
      this.problem = messageOf(error);
    });
    this.changed();
  }

  async openOwnSession(): Promise<SessionClient> {
    const id = await this.#findOwnSession();
    const session = await SessionClient.createOrAttach({
      url: this.url,
      token: this.token,
      fetch: this.#fetch,
      id,
    });
    this.ownSession = id;
    return session;
  }

  /** Gives its id, or one to make it under. An admin could attach to another's, who would then see these calls. */
  async #findOwnSession(): Promise<string> {
    const owner = this.me.id === SERVER_TOKEN.id ? undefined : this.me.id;
    const named = (await this.server.sessions()).filter(({ id }) => id.split(':')[0] === OWN_SESSION);
    const isPlainFree = owner === undefined && !named.some(({ id }) => id === OWN_SESSION);
    this.ownSession = isPlainFree ? OWN_SESSION : named.find((session) => session.owner === owner)?.id;
    return this.ownSession ?? `${OWN_SESSION}:${randomId(8)}`;
  }

  readonly #fetch: typeof fetch = async (...request) => {
    let isOverdue = false;
    const count = (step: number) => {
      isOverdue = true;
      this.#overdue += step;
      this.changed();
    };
    const timer = setTimeout(count, OVERDUE_MS, 1);
    try {
      return await fetch(...request);
    } finally {
      clearTimeout(timer);
      if (isOverdue) count(-1);
    }
  };

  readonly #refresh = coalesced(() =>
    this.#load(async () => {
      this.me = await this.server.me();
      await Promise.all(Object.values(this.#loaders).map((load) => this.#shown(load())));
      if (this.#streamLink === 'up') this.link = 'up';
    }),
  );

  /** A refusal of one topic is shown, and the others carry on. */
  async #shown(loading: Promise<void>): Promise<void> {
    await loading.catch((error) => {
      if (!(error instanceof ServerError) || error.status === 401 || error.status >= 500) throw error;
      this.problem = error.message;
    });
  }

  /** After a load that fails the page is out of date, and says so until everything has been loaded again. */
  async #load(work: () => Promise<void>): Promise<void> {
    await work().catch((error) => {
      if (this.#streamLink !== 'up') return;
      if (error instanceof ServerError && error.status === 401) return this.#onLink('refused');
      this.link = 'down';
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.#onLink('up'), RETRY_MS);
    });
    this.changed();
  }

  #onLink(link: 'up' | 'down' | 'refused'): void {
    if (this.#streamLink === 'stopped') return;
    clearTimeout(this.#retry);
    if (link === 'refused') this.stop();
    else this.#streamLink = link;
    if (link === 'up') this.#settled = this.#refresh();
    else this.link = link;
    this.changed();
  }

  async #onChange(change: Change): Promise<void> {
    if (change.type === 'call') {
      this.calls.put(change.call);
      this.detail.onCall(change.call);
      return this.changed();
    }
    const loading = this.#load(() => this.#shown(this.#loaders[change.topic]()));
    if (change.topic === 'sessions') await loading;
  }
}
