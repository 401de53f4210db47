import { backoffMs, type Clock, isRecord, pause } from '#protocol';
import { type Message, withId } from './message.js';
import type { Ending, Sending, Wire } from './wire.js';

export const FAREWELL_MS = 2_000;

export const beforeRetry = (clock: Clock, failures: number, signal: AbortSignal): Promise<void> =>
  pause(clock, backoffMs(failures, 100, 2_000, Math.random()), 'restart', signal);

/** Who hears what belongs to no request. */
interface Listener {
  onMessage(message: Message): unknown;
  /** The server was away, so anything may have changed unannounced. */
  onReturn(): void;
}

/** A 2025 app's session on the server. The app greets only once, so when the server has lost it, it is made again. */
export class Session {
  #headers: Record<string, string> = {};
  #greeting: Message | undefined;
  /** What the app has said that lasts as long as its session. */
  readonly #standing = new Map<string, Message>();
  /** Gives why there is no session, if there is none. */
  #ready: Promise<Ending | undefined> = Promise.resolve(undefined);
  #isListening = false;
  #count = 0;

  constructor(
    private readonly wire: Wire,
    private readonly listener: Listener,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {}

  async send(message: Message, sending: Sending): Promise<Ending> {
    const { method } = message;
    if (method === 'initialize') {
      const ending = this.#greet(message, sending);
      this.#ready = ending.then(() => undefined);
      return ending;
    }
    const onMessage = (reply: Message) => {
      if (reply.result !== undefined) this.#remember(message);
      return sending.onMessage?.(reply);
    };
    if (method !== 'notifications/initialized')
      // Only a request can mean anything to another session.
      return this.#within(
        message,
        { ...sending, onMessage },
        method !== undefined && message.id !== undefined,
      );
    this.#standing.set(method, message);
    const ending = this.#within(message, sending, false);
    void ending.then(() => this.#listen());
    return ending;
  }

  async end(): Promise<void> {
    if (this.#headers['mcp-session-id'])
      await this.wire.send('DELETE', { headers: this.#headers, signal: AbortSignal.timeout(FAREWELL_MS) });
  }

  /** A 404 says that the session is unknown, and so that nothing was done. Only then is a message sent again. */
  async #within(what: Message | 'GET', sending: Sending, renews: boolean): Promise<Ending> {
    const ready = this.#ready;
    await ready;
    const headers = this.#headers;
    const ending = await this.wire.send(what, { ...sending, headers });
    if (ending.status !== 404 || !headers['mcp-session-id'] || !this.#greeting || !renews) return ending;
    if (this.#ready === ready) this.#ready = this.#renew(this.#greeting);
    const failure = await this.#ready;
    if (failure) return { ...failure, mayHaveArrived: false };
    return this.wire.send(what, { ...sending, headers: this.#headers });
  }

  #greet(greeting: Message, sending: Sending): Promise<Ending> {
    let id: string | null = null;
    return this.wire.send(greeting, {
      signal: sending.signal,
      onOpen(headers) {
        id = headers.get('mcp-session-id');
      },
      onMessage: (reply) => {
        if (isRecord(reply.result)) {
          const revision = String(reply.result.protocolVersion);
          this.#headers = { 'mcp-protocol-version': revision, ...(id && { 'mcp-session-id': id }) };
          this.#greeting = greeting;
        }
        return sending.onMessage?.(reply);
      },
    });
  }

  async #renew(greeting: Message): Promise<Ending | undefined> {
    const { signal } = this;
    const lost = this.#headers;
    const ending = await this.#greet(greeting, { signal });
    if (this.#headers === lost) return ending;
    for (const message of [...this.#standing.values()]) {
      const again = message.id === undefined ? message : withId(message, `capbroker-again-${this.#count++}`);
      await this.wire.send(again, { headers: this.#headers, signal });
    }
    return undefined;
  }

  #remember(message: Message): void {
    const { method, params } = message;
    if (method === 'logging/setLevel') this.#standing.set(method, message);
    else if (method === 'resources/subscribe') this.#standing.set(`uri ${params.uri}`, message);
    else if (method === 'resources/unsubscribe') this.#standing.delete(`uri ${params.uri}`);
  }

  async #listen(): Promise<void> {
    if (this.#isListening) return;
    this.#isListening = true;
    const { signal, listener, clock } = this;
    for (let failures = 0, isFirst = true; !signal.aborted; failures++, isFirst = false) {
      const onOpen = () => {
        failures = 0;
        if (!isFirst) listener.onReturn();
      };
      const { status } = await this.#within('GET', { signal, onOpen, onMessage: listener.onMessage }, true);
      if (status === 405) return;
      await beforeRetry(clock, failures, signal);
    }
  }
}
