import * as z from 'zod';
import type { CallSummary, Change, Inbox, ProviderRecord, SessionInfo, ToolRecord } from '#contract';
import * as api from '#contract';
import type { AuditEntry, Grant } from '#protocol';
import { type ClientOptions, Http, pathOf, type RequestOptions } from './http.js';
import { SessionClient } from './session-client.js';
import { connect, reconnecting, type StreamOptions, stoppable } from './stream.js';

export interface PageOptions extends RequestOptions {
  /** The `id` or `position` at which the last page ended. */
  readonly before?: number;
  /** Default: 100. */
  readonly limit?: number;
}

type Scoped = RequestOptions & { readonly sessionId?: string };

const lists = z
  .object({
    sessions: z.array(api.sessionInfoSchema),
    tools: z.array(api.toolSchema),
    providers: z.array(api.providerSchema),
    grants: z.array(api.grantSchema),
    entries: z.array(api.auditEntrySchema),
    calls: z.array(api.callSummarySchema),
  })
  .partial();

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

  async sessions(options: RequestOptions = {}): Promise<SessionInfo[]> {
    return (await this.#list('sessions', options)).sessions ?? [];
  }

  async tools(options: Scoped = {}): Promise<ToolRecord[]> {
    return (await this.#list('tools', options)).tools ?? [];
  }

  async providers(options: RequestOptions = {}): Promise<ProviderRecord[]> {
    return (await this.#list('providers', options)).providers ?? [];
  }

  async grants(options: RequestOptions = {}): Promise<Grant[]> {
    return (await this.#list('grants', options)).grants ?? [];
  }

  async revokeGrant(id: string, { signal }: RequestOptions = {}): Promise<void> {
    await this.#http.json('DELETE', pathOf('grants', id), z.unknown(), { signal });
  }

  /** Newest first. */
  async audit(options: Scoped & PageOptions = {}): Promise<AuditEntry[]> {
    return (await this.#list('audit', options)).entries ?? [];
  }

  /** Newest first. */
  async calls(options: PageOptions = {}): Promise<CallSummary[]> {
    return (await this.#list('calls', options)).calls ?? [];
  }

  inbox({ signal }: RequestOptions = {}): Promise<Inbox> {
    return this.#http.json('GET', 'inbox', api.inboxSchema, { signal });
  }

  /** What changes from now on. Nothing is replayed, so fetch everything afresh each time `onLink` says `up`. */
  changes(options: StreamOptions = {}): AsyncIterableIterator<Change> {
    const http = this.#http;
    return stoppable(options.signal, (signal) =>
      reconnecting(http, options, signal, async function* (connected) {
        for await (const item of connect(http, 'changes', {}, signal)) {
          const change = 'data' in item ? api.changeSchema.safeParse(item.data).data : connected();
          if (change) yield change;
        }
      }),
    );
  }

  #list(path: string, { signal, sessionId, before, limit }: Scoped & PageOptions) {
    return this.#http.json('GET', path, lists, { query: { sessionId, before, limit }, signal });
  }
}
