import type { Client } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { type CancelTimer, messageOf, onAbort, pause } from '#protocol';
import { type Dialer, dialerOf } from './dial.js';
import { Lane, routeRequests } from './lane.js';
import { watchOver } from './liveness.js';
import { type ConnectMcpOptions, isRemote } from './options.js';
import type { RelayedCall } from './relayed-call.js';

/** How long a spare connection is kept unused. */
const LINGER_MS = 60_000;
/** How long to do without more connections after one has failed to start. */
const RETRY_MS = 5_000;

/** The connections to one server: the supervised one, and spares for sessions that find it busy. */
export class Lanes {
  readonly #open = new Set<Lane>();
  readonly #spares = new Map<Lane, CancelTimer | undefined>();
  readonly #work = new Set<Promise<unknown>>();
  readonly #waiting = new Set<() => void>();
  readonly #starting = new Set<string | undefined>();
  readonly #closing = new AbortController();
  readonly #most: number;
  readonly #dialer: Dialer;
  #refusing = false;

  constructor(
    options: ConnectMcpOptions,
    private readonly context: OwnerContext,
  ) {
    this.#dialer = dialerOf(options, context);
    this.#most = options.maxConnections ?? (isRemote(options) ? 256 : 8);
  }

  async open(signal: AbortSignal, prepare?: (client: Client) => void): Promise<Lane> {
    let lane: Lane | undefined;
    const prepareAll = (client: Client) => {
      routeRequests(client, () => lane);
      prepare?.(client);
    };
    const knownToBeOld = [...this.#open].some(({ isModern }) => !isModern);
    const connection = await this.#dialer.dial(knownToBeOld, prepareAll, signal);
    if (connection.overHttp && !connection.client.onerror) watchOver(connection.client, connection.stop);
    const opened = new Lane(connection, this.context.clock.now);
    lane = opened;
    this.#open.add(opened);
    this.#track(connection.ended.then(() => this.#forget(opened)));
    if (this.#closing.signal.aborted) connection.stop();
    this.#wake();
    return opened;
  }

  /** Runs `work` with the call on a lane that no other session is using. */
  async carry<Result>(call: RelayedCall, work: (lane: Lane) => Promise<Result>): Promise<Result> {
    const lane = await this.#board(call);
    try {
      return await work(lane);
    } finally {
      this.#leave(lane, call);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('its MCP server was closed'));
    for (const lane of this.#open) lane.connection.stop();
    this.#wake();
    while (this.#work.size > 0) await Promise.all(this.#work);
  }

  async #board(call: RelayedCall): Promise<Lane> {
    const { sessionId, signal } = call.ctx;
    for (;;) {
      signal.throwIfAborted();
      this.#closing.signal.throwIfAborted();
      const live = [...this.#open].filter(({ connection }) => connection.client.transport);
      const clear = live.filter((one) => one.isClearFor(sessionId));
      const isStarting = this.#starting.has(sessionId);
      // With none alive the supervisor is starting one.
      const mayGrow =
        live.length > 0 && !this.#refusing && this.#open.size + this.#starting.size < this.#most;
      const lane =
        clear.find(({ lastSessionId }) => lastSessionId === sessionId) ??
        clear[0] ??
        (mayGrow || isStarting ? undefined : live.find((one) => one.admits(sessionId)));
      if (lane) {
        this.#spares.get(lane)?.();
        lane.calls.add(call);
        lane.lastSessionId = sessionId;
        return lane;
      }
      if (mayGrow && !isStarting) this.#track(this.#addSpare(sessionId));
      await this.#nextChange(signal);
    }
  }

  #leave(lane: Lane, call: RelayedCall): void {
    lane.remove(call);
    this.#retireIfIdle(lane);
    this.#wake();
  }

  async #addSpare(sessionId: string | undefined): Promise<void> {
    const { signal } = this.#closing;
    this.#starting.add(sessionId);
    const lane = await this.open(signal).catch((error) => {
      if (!signal.aborted) this.context.log('warn', `sessions must take turns for now: ${messageOf(error)}`);
    });
    this.#starting.delete(sessionId);
    if (lane) {
      this.#spares.set(lane, undefined);
      this.#retireIfIdle(lane);
    } else {
      this.#refusing = true;
      this.#wake();
      await pause(this.context.clock, RETRY_MS, 'restart', signal);
      this.#refusing = false;
    }
    this.#wake();
  }

  #retireIfIdle(lane: Lane): void {
    if (!this.#spares.has(lane) || lane.calls.size > 0) return;
    const retire = () => {
      this.#forget(lane);
      lane.connection.stop();
    };
    this.#spares.set(lane, this.context.clock.scheduleTimeout(retire, LINGER_MS, { purpose: 'idle' }));
  }

  #forget(lane: Lane): void {
    this.#spares.get(lane)?.();
    this.#spares.delete(lane);
    this.#open.delete(lane);
    this.#wake();
  }

  #track(work: Promise<unknown>): void {
    this.#work.add(work);
    void work.then(() => this.#work.delete(work));
  }

  #nextChange(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        this.#waiting.delete(wake);
        unwatch();
        resolve();
      };
      const unwatch = onAbort(signal, wake);
      this.#waiting.add(wake);
    });
  }

  #wake(): void {
    for (const wake of [...this.#waiting]) wake();
  }
}
