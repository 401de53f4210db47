import { ProtocolError } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import type { ToolContext } from 'capbroker/provider';
import { isRecord } from '#protocol';
import type { ListName, Members, Offeror, RequestOptions, Update } from '../../offerings/offerings.js';
import { aboutResource, type Subject } from '../../offerings/subject.js';
import type { Carrier } from '../carrier.js';
import type { Lane } from '../pool/lane.js';
import type { Pool } from '../pool/pool.js';
import { Ticket } from '../pool/ticket.js';
import type { RelayedCall } from '../relayed-call.js';
import type { Hearing } from './hearing.js';
import { converse, readList } from './requests.js';
import type { ErrandService } from './service.js';
import { Watches } from './watches.js';

/** A client's list waits for every server, so one that is stuck must not have long. */
const LIST_MS = 10_000;

interface Parts {
  readonly pool: Pool;
  readonly carrier: Carrier;
  readonly service: ErrandService;
  readonly hearing: Hearing;
}

/** The resources and prompts of one MCP server, each request for which is a call on the host. */
export class ServerOfferor implements Offeror {
  readonly watches: Watches;
  /** The lists of a process that no session had used. */
  readonly #pristine = new Map<ListName, unknown[]>();

  constructor(
    readonly name: string,
    readonly sessionId: string | undefined,
    private readonly parts: Parts,
    private readonly context: OwnerContext,
  ) {
    this.watches = new Watches(parts.pool, (lane) => parts.hearing.on(lane).watches, context);
  }

  get capabilities() {
    return this.parts.hearing.capabilities;
  }

  get instructions() {
    return this.parts.hearing.instructions;
  }

  get edition() {
    return this.parts.hearing.edition;
  }

  async list(name: ListName, { sessionId, signal }: RequestOptions): Promise<unknown[]> {
    const onInteraction = () => ({ action: 'decline' as const });
    const options = { sessionId, signal, timeoutMs: LIST_MS, onInteraction };
    const entries = await this.parts.service.run({ name: `list:${name}`, args: {} }, options, (ctx) =>
      this.#list(name, ctx),
    );
    return Array.isArray(entries) ? entries : [];
  }

  async ask(method: string, params: Members, subject: Subject, options: RequestOptions): Promise<Members> {
    const given = await this.#run(subject, options, (lane, call) => converse(lane, call, method, params));
    const result = isRecord(given) ? given : {};
    if (Array.isArray(result.messages))
      this.parts.hearing.mentions.note(
        result.messages.map((message) => isRecord(message) && message.content),
        options.sessionId,
      );
    return result;
  }

  async watch(
    uri: string,
    onUpdate: (update: Update) => void,
    until: AbortSignal,
    options: RequestOptions,
  ): Promise<void> {
    const watch = this.watches.open(options.sessionId, { uri, onUpdate, signal: until });
    try {
      await this.#run(aboutResource(uri, 'subscribe'), options, (lane, call) =>
        this.watches.seat(watch, lane, () => converse(lane, call, 'resources/subscribe', { uri })),
      );
    } catch (error) {
      watch.end();
      throw error;
    }
  }

  lastMention(uri: string, sessionId: string): number {
    return this.parts.hearing.mentions.last(uri, sessionId);
  }

  async tune(sessionId: string): Promise<void> {
    const lane = this.parts.pool.lend(sessionId);
    if (lane?.user?.sessionId === sessionId) await this.parts.hearing.tune(lane, sessionId);
  }

  #run(subject: Subject, options: RequestOptions, work: (lane: Lane, call: RelayedCall) => Promise<unknown>) {
    const { service, carrier, hearing } = this.parts;
    return service.run(subject, options, (ctx) =>
      carrier.fetch(subject.name, ctx, (lane, call) =>
        work(lane, call).catch((error) => {
          throw error instanceof ProtocolError ? hearing.on(lane).asSent(error) : error;
        }),
      ),
    );
  }

  /** A session that has no process is shown what a new one would list, so that listing takes none and ends none. */
  async #list(name: ListName, ctx: ToolContext): Promise<unknown[]> {
    const { pool, carrier } = this.parts;
    const { sessionId, signal } = ctx;
    const read = (lane: Lane, call: RelayedCall) => readList(lane, call, name, this.context.log);
    const lent = pool.lend(sessionId);
    if (lent) {
      const entries = await read(lent, carrier.callOf(name, ctx, undefined)).catch((error) => {
        if (lent.isInService) throw error;
      });
      if (entries && !lent.user) this.#pristine.set(name, entries);
      // Another session may have taken it meanwhile.
      if (entries && pool.lend(sessionId) === lent) return entries;
    }
    const pristine = pool.isFull && this.#pristine.get(name);
    if (pristine) return pristine;
    signal.throwIfAborted();
    return carrier.fetch(name, ctx, read, new Ticket(pool, { sessionId }));
  }
}
