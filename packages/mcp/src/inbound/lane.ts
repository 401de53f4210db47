import { type Client, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import type { Connection } from './connection.js';
import { requestOwner } from './delivery.js';
import { elicit } from './elicitation.js';
import type { RelayedCall } from './relayed-call.js';

/** How long a cancelled call is taken to be able to ask. */
const CANCELLED_MS = 60_000;

/**
 * A connection and the calls on it. A 2025 server may not say which call a form belongs to, so such a
 * connection carries the calls of one session at a time.
 */
export class Lane {
  readonly calls = new Set<RelayedCall>();
  /** Who used it last. They come back to it if they can, since a server may remember things. */
  lastSessionId: string | undefined;
  readonly #askers = new Set<string>();

  /** Calls that were cancelled lately. The server may be working on them still, and may yet ask. */
  #cancelled: { sessionId: string | undefined; until: number }[] = [];

  constructor(
    readonly connection: Connection,
    private readonly now: () => number,
  ) {}

  get isModern(): boolean {
    return this.connection.client.getProtocolEra() === 'modern';
  }

  /** Whether no other session has a call here. */
  admits(sessionId: string | undefined): boolean {
    return this.isModern || [...this.calls].every(({ ctx }) => ctx.sessionId === sessionId);
  }

  /** Whether a form that came now could only be this session's. */
  isClearFor(sessionId: string | undefined): boolean {
    return this.admits(sessionId) && this.#lingering().every((one) => one.sessionId === sessionId);
  }

  remove(call: RelayedCall): void {
    const { sessionId, signal } = call.ctx;
    this.calls.delete(call);
    if (signal.aborted && !this.isModern)
      this.#cancelled = [...this.#lingering(), { sessionId, until: this.now() + CANCELLED_MS }];
  }

  /** Answers a 2025 server's `elicitation/create`. */
  async answer(params: unknown, signal: AbortSignal) {
    const carrier = this.connection.overHttp ? requestOwner.getStore()?.ctx : undefined;
    const tried = new Set<RelayedCall>();
    for (;;) {
      const open = [...this.calls].filter((call) => !tried.has(call) && !call.ctx.signal.aborted);
      const call = carrier ? open.find(({ ctx }) => ctx === carrier) : this.#guess(open, tried);
      if (!call && tried.size > 0) return { action: 'cancel' };
      if (!call)
        throw new ProtocolError(
          ProtocolErrorCode.InvalidRequest,
          'This request cannot be tied to a call, so nobody was asked.',
        );
      if (open.length === 1) this.#askers.add(call.tool);
      tried.add(call);
      const result = await elicit(call, params, signal);
      // If the call ended under its form, the form may have been another call's.
      if (this.calls.has(call) || signal.aborted) return result;
    }
  }

  #lingering() {
    return this.#cancelled.filter(({ until }) => until > this.now());
  }

  /** Within one session: a call with no form open, of a tool that is known to ask, and of those the newest. */
  #guess(open: RelayedCall[], tried: ReadonlySet<RelayedCall>): RelayedCall | undefined {
    const [first] = tried;
    const sessionId = (first ?? open[0])?.ctx.sessionId;
    if (!this.isClearFor(sessionId) || first?.ctx.signal.aborted) return undefined;
    const free = open.filter(({ asking }) => asking === 0);
    return free.find(({ tool }) => this.#askers.has(tool)) ?? free.at(-1) ?? open.at(-1);
  }
}

/** The SDK's own handler would refuse schemas that real servers send, such as one with a nullable field. */
export function routeRequests(client: Client, lane: () => Lane | undefined): void {
  client.fallbackRequestHandler = async ({ method, params }, { mcpReq }) => {
    const answer = method === 'elicitation/create' && lane()?.answer(params, mcpReq.signal);
    if (answer) return answer;
    throw new ProtocolError(ProtocolErrorCode.MethodNotFound, `capbroker does not offer ${method}.`);
  };
}
