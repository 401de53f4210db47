import type {
  CallSummary,
  Change,
  HealthRecord,
  Inbox,
  ProviderRecord,
  SessionInfo,
  ToolRecord,
} from '#contract';
import { routes } from '#contract';
import { type AuditEntry, type AuditQuery, type Caller, check, checkAuditQuery, type Grant } from '#protocol';
import { type DecisionOptions, decide, type PermissionResponse } from './decide.js';
import { type ClientOptions, Http, pathOf, type RequestOptions } from './http.js';
import { SessionClient } from './session-client.js';
import { connect, reconnecting, type StreamOptions, stoppable } from './stream.js';

interface PageOptions extends RequestOptions {
  /** The `id` or `position` at which the last page ended. */
  readonly before?: number;
  /** Default: 100. */
  readonly limit?: number;
}

type Scoped = RequestOptions & { readonly sessionId?: string };

/** What a session server shows across its sessions. */
export class ServerClient {
  readonly #http: Http;

  constructor(options: ClientOptions) {
    this.#http = new Http(options);
  }

  /** A client of one existing session, with these same settings. */
  session(id: string): SessionClient {
    return SessionClient.of({ ...this.#http.options, id });
  }

  /** Who this client's token says that it is. */
  me({ signal }: RequestOptions = {}): Promise<Required<Caller>> {
    return this.#http.request(routes.getMe, {}, { signal });
  }

  async sessions({ signal }: RequestOptions = {}): Promise<SessionInfo[]> {
    return (await this.#http.request(routes.listSessions, {}, { signal })).sessions;
  }

  async tools({ signal, sessionId }: Scoped = {}): Promise<ToolRecord[]> {
    return (await this.#http.request(routes.listTools, {}, { query: { sessionId }, signal })).tools;
  }

  async providers({ signal }: RequestOptions = {}): Promise<ProviderRecord[]> {
    return (await this.#http.request(routes.listProviders, {}, { signal })).providers;
  }

  async health({ signal }: RequestOptions = {}): Promise<HealthRecord[]> {
    return (await this.#http.request(routes.getHealth, {}, { signal })).providers;
  }

  async grants({ signal }: RequestOptions = {}): Promise<Grant[]> {
    return (await this.#http.request(routes.listGrants, {}, { signal })).grants;
  }

  async revokeGrant(id: string, { signal }: RequestOptions = {}): Promise<void> {
    await this.#http.request(routes.revokeGrant, { grantId: id }, { signal });
  }

  /** Newest first. `brief` leaves out the arguments, which may be large. Rejects with a `TypeError` for an unknown filter. */
  async audit({
    signal,
    brief,
    ...filters
  }: AuditQuery & RequestOptions & { readonly brief?: boolean } = {}): Promise<AuditEntry[]> {
    const query = { ...checkAuditQuery(filters), brief: brief ? ('true' as const) : undefined };
    return (await this.#http.request(routes.listAudit, {}, { query, signal })).entries;
  }

  /** Newest first. */
  async calls({ signal, before, limit }: PageOptions = {}): Promise<CallSummary[]> {
    return (await this.#http.request(routes.listCalls, {}, { query: { before, limit }, signal })).calls;
  }

  inbox({ signal }: RequestOptions = {}): Promise<Inbox> {
    return this.#http.request(routes.getInbox, {}, { signal });
  }

  /** Decides a request of the inbox, which needs no access to its session. Resolves false if it no longer waits. */
  async respondToPermission(
    requestId: string,
    response: PermissionResponse,
    options: DecisionOptions = {},
  ): Promise<boolean> {
    return decide(this.#http, { requestId }, response, options);
  }

  /** What changes from now on. Nothing is replayed, so fetch everything afresh each time `onLink` says `up`. */
  changes(options: StreamOptions = {}): AsyncIterableIterator<Change> {
    const http = this.#http;
    return stoppable(options.signal, (signal) =>
      reconnecting(http, options, signal, async function* (connected) {
        for await (const item of connect(http, pathOf(routes.streamChanges, {}), {}, signal)) {
          const change = 'data' in item ? check(routes.streamChanges.reply, item.data).data : connected();
          if (change) yield change;
        }
      }),
    );
  }
}
