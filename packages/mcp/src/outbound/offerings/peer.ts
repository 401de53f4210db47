import { LOG_LEVEL_META_KEY } from '@modelcontextprotocol/server';
import { weigh } from '#protocol';
import { type Ear, levelIn, type Wanted } from '../../offerings/logs.js';
import { type Change, offeringsOf } from '../../offerings/offerings.js';
import type { ClientSession } from '../client-session.js';
import { clientOf, type RequestContext, type Serving } from '../serving.js';
import { badParams } from './errors.js';
import type { Finder } from './finder.js';
import { Subscriptions } from './subscriptions.js';
import type { Visits } from './visit.js';

/** The requests that may set a server to work. */
const HEARD = [
  'tools/call',
  'resources/list',
  'prompts/list',
  'resources/read',
  'resources/subscribe',
  'prompts/get',
  'completion/complete',
] as const;

/** Logs are dropped while about this many bytes of them wait for the client to read. */
const MOST_UNREAD = 4 * 1024 * 1024;
/** What a waiting message costs besides its own bytes. */
const OVERHEAD = 1_024;

const ignore = () => {};

/** What is sent unasked to the client of one SDK server: logs, updates and changes of lists. */
export class Peer {
  readonly #subscriptions: Subscriptions;
  #level: Wanted = 'any';
  /** The session that its connection listens to. */
  #tuned: { readonly sessionId: string; stop(): void } | undefined;
  #isClosed = false;
  #unread = 0;

  constructor(
    private readonly serving: Serving,
    visits: Visits,
    finder: Finder,
  ) {
    const { server, era, core } = serving;
    this.#subscriptions = new Subscriptions(
      serving,
      finder,
      (update) => void server.sendResourceUpdated(update).catch(ignore),
    );
    for (const method of HEARD)
      server.use(method, (request, ctx, next) => this.hearing(ctx, () => next(request, ctx)));
    if (era === 'modern') return;
    server.setRequestHandler('logging/setLevel', async ({ params }) => {
      this.#level = params.level;
      const sessionId = this.#tuned?.sessionId;
      if (sessionId !== undefined)
        await Promise.all(
          offeringsOf(core)
            .visibleTo(sessionId)
            .map((offeror) => offeror.tune(sessionId)),
        );
      return {};
    });
    server.setRequestHandler('resources/subscribe', async ({ params }, ctx) => {
      if (!serving.isConnection)
        throw badParams('Updates need a session. Send the Mcp-Session-Id that initialize gave.');
      await visits.plain(ctx, (visit) => this.#subscriptions.add(params.uri, visit));
      return {};
    });
    server.setRequestHandler('resources/unsubscribe', ({ params }) => {
      this.#subscriptions.remove(params.uri);
      return {};
    });
  }

  tell({ list, sessionId }: Change): void {
    const own = this.serving.options.sessionId ?? this.#tuned?.sessionId;
    // A 2026 client's session is not known here.
    if (sessionId === undefined || sessionId === own || this.serving.era === 'modern')
      this.serving.server.notification({ method: `notifications/${list}/list_changed` }).catch(ignore);
  }

  close(): void {
    this.#isClosed = true;
    this.#subscriptions.close();
    this.#tuned?.stop();
  }

  /** Whether its connection listens to this session's logs. */
  isTunedTo(session: ClientSession): boolean {
    return this.#tuned !== undefined && session.isOpenAs(this.#tuned.sessionId);
  }

  /** While a request is open, its session's logs go on its own stream. */
  hearing<Result>(ctx: RequestContext, serve: () => Promise<Result>): Promise<Result> {
    const { serving } = this;
    const envelope: Record<string, unknown> = ctx.mcpReq.envelope ?? {};
    const asked = levelIn(envelope[LOG_LEVEL_META_KEY]);
    if (serving.era === 'modern' && !asked) return serve();
    const { caller, session } = clientOf(serving, ctx);
    // In a session that several people share, a log could be anyone's.
    if (caller && serving.options.sessionId !== undefined) return serve();
    const earOf = (notify: RequestContext['mcpReq']['notify']): Ear => ({
      client: session,
      level: () => asked ?? this.#level,
      hear: (params) => {
        if (this.#unread >= MOST_UNREAD) return;
        const weight = OVERHEAD + weigh(params, MOST_UNREAD);
        this.#unread += weight;
        void notify({ method: 'notifications/message', params })
          .catch(ignore)
          .then(() => {
            this.#unread -= weight;
          });
      },
    });
    const { logs } = offeringsOf(serving.core);
    return session.use(caller, (sessionId) => {
      if (
        serving.era === 'legacy' &&
        serving.isConnection &&
        !this.#isClosed &&
        this.#tuned?.sessionId !== sessionId
      ) {
        this.#tuned?.stop();
        this.#tuned = {
          sessionId,
          stop: logs.listen(
            sessionId,
            earOf((notice) => serving.server.notification(notice)),
          ),
        };
      }
      const stop = logs.listen(sessionId, earOf(ctx.mcpReq.notify));
      return serve().finally(stop);
    });
  }
}
