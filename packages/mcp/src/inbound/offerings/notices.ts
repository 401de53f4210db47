import {
  isJSONRPCErrorResponse,
  LOG_LEVEL_META_KEY,
  type LoggingLevel,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
} from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { RecentMap } from '#host';
import { isRecord } from '#protocol';
import type { Logs, Wanted } from '../../offerings/logs.js';
import type { Change } from '../../offerings/offerings.js';
import { requestOwner } from '../delivery.js';
import type { Lane } from '../pool/lane.js';
import { keepSubscribed } from '../subscription.js';
import { LaneWatches } from './lane-watches.js';

/** A call waits no longer than this for its server to take a level. */
const TUNE_MS = 1_000;
const MOST_LOGS_A_SECOND = 1_000;

interface NoticeSink {
  changed(list: Change['list'], lane: Lane): void;
  readonly logs: Logs;
}

/** The session that a log must belong to. Where it could be another's, there is none. */
function sessionOfLog(lane: Lane): string | undefined {
  const carrier = requestOwner.getStore()?.ctx;
  if (carrier) return carrier.sessionId;
  if (!lane.hasBeenShared) return lane.user?.sessionId;
  // A 2026 server logs only for a request that is open. A 2025 one may still be at work for an earlier session.
  const [only, ...others] = new Set([...lane.claims].map(({ sessionId }) => sessionId));
  return lane.isModern && others.length === 0 && lane.isClearFor(only) ? only : undefined;
}

/** What a server says unasked on one connection, apart from its tools. */
export class Notices {
  readonly watches: LaneWatches;
  /** The URIs that it has lately called missing by the code of the 2025 revision. */
  readonly #missing = new RecentMap<true>(64);
  #level: LoggingLevel | undefined;
  #second = { began: 0, logs: 0 };

  constructor(
    private readonly lane: Lane,
    sink: NoticeSink,
    private readonly context: OwnerContext,
  ) {
    const { client, ended } = lane.connection;
    const over = new AbortController();
    const lasting = { ...context, signal: over.signal };
    void ended.then(() => over.abort());
    this.watches = new LaneWatches(lane, lasting);
    client.setNotificationHandler('notifications/resources/list_changed', () =>
      sink.changed('resources', lane),
    );
    client.setNotificationHandler('notifications/prompts/list_changed', () => sink.changed('prompts', lane));
    client.setNotificationHandler('notifications/message', ({ params }) => {
      if (this.#hasRoomForLog()) sink.logs.tell(sessionOfLog(lane), params);
    });
    if (lane.isModern && client.getServerCapabilities()?.logging) this.#askForLogs(sink.logs);
    if (lane.isModern) this.#followLists(sink, lasting);
    else if (client.getServerCapabilities()?.resources) this.#noteMissing();
  }

  /** Has a 2025 server log at this level. Undefined if there is nothing to wait for. It never rejects. */
  tune(wanted: Wanted | undefined): Promise<unknown> | undefined {
    const { client } = this.lane.connection;
    const level = wanted === 'any' ? this.#level && 'debug' : wanted;
    if (!level || level === this.#level || this.lane.isModern || !client.getServerCapabilities()?.logging)
      return undefined;
    this.#level = level;
    return client.setLoggingLevel(level, { timeout: TUNE_MS }).catch(() => {});
  }

  /** The SDK gives a missing resource the code of the 2026 revision, whichever the server sent. */
  asSent(error: ProtocolError): ProtocolError {
    return error instanceof ResourceNotFoundError && this.#missing.take(error.uri)
      ? new ProtocolError(ProtocolErrorCode.ResourceNotFound, error.message, error.data)
      : error;
  }

  /** A 2026 server logs for a request only if its envelope names a level. Each round has its call's progress token. */
  #askForLogs(logs: Logs): void {
    const { transport } = this.lane.connection.client;
    if (!transport) return;
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      if (!('id' in message && 'method' in message)) return send(message, options);
      const { params } = message;
      const call = this.lane.fittings.switchboard.callWith(params?._meta?.progressToken);
      const wanted = call && logs.wantedBy(call.ctx.sessionId);
      if (!wanted) return send(message, options);
      const _meta = { ...params?._meta, [LOG_LEVEL_META_KEY]: wanted === 'any' ? 'debug' : wanted };
      return send({ ...message, params: { ...params, _meta } }, options);
    };
  }

  #noteMissing(): void {
    const { transport } = this.lane.connection.client;
    if (!transport) return;
    const { onmessage } = transport;
    transport.onmessage = (message, extra) => {
      const { code, data } =
        'error' in message && isJSONRPCErrorResponse(message) ? message.error : { code: 0, data: undefined };
      if (code === ProtocolErrorCode.ResourceNotFound && isRecord(data))
        this.#missing.set(String(data.uri), true);
      onmessage?.(message, extra);
    };
  }

  #followLists(sink: NoticeSink, context: OwnerContext): void {
    const { client } = this.lane.connection;
    const lists = (['resources', 'prompts'] as const).filter(
      (list) => client.getServerCapabilities()?.[list]?.listChanged,
    );
    if (lists.length === 0) return;
    let wasDeaf = false;
    const watcher = {
      opened: () => {
        if (wasDeaf) for (const list of lists) sink.changed(list, this.lane);
      },
      lost() {
        wasDeaf = true;
      },
    };
    void keepSubscribed(client, { resourcesListChanged: true, promptsListChanged: true }, watcher, context);
  }

  #hasRoomForLog(): boolean {
    const now = this.context.clock.now();
    if (now - this.#second.began >= 1_000) this.#second = { began: now, logs: 0 };
    return ++this.#second.logs <= MOST_LOGS_A_SECOND;
  }
}
