import { type Clock, isRecord, type Log } from '#protocol';
import { asId, type Id, type Message, revisionIn, textOf } from './message.js';
import { Paused } from './paused.js';
import { Questions } from './questions.js';
import { beforeRetry, FAREWELL_MS, Session } from './session.js';
import { unanswered } from './unanswered.js';
import type { Wire } from './wire.js';

const LISTS = ['tools', 'prompts', 'resources'];
const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';

const listsChanged = (lists: readonly string[], params?: object) =>
  lists.map((list) => textOf({ method: `notifications/${list}/list_changed`, params }));

interface RelaySurroundings {
  /** Gives the app one message, and resolves when it has room for more. */
  write(text: string): Promise<void>;
  readonly clock: Clock;
  readonly log: Log;
}

/** Carries one app's messages to a server and back. Each request gets one reply, unless the app cancels it. */
export class Relay {
  readonly #closed = new AbortController();
  readonly #requests = new Map<Id, { readonly stop: AbortController; readonly isModern: boolean }>();
  readonly #questions = new Questions();
  readonly #paused = new Paused();
  readonly #session: Session;
  /** Those that the server told a 2025 app it has. */
  #lists: readonly string[] = [];

  constructor(
    private readonly wire: Wire,
    private readonly around: RelaySurroundings,
  ) {
    const listener = {
      onMessage: (message: Message) => this.#pass(message, this),
      onReturn: () => this.#tell([...this.#questions.withdraw(this), ...listsChanged(this.#lists)]),
    };
    this.#session = new Session(wire, listener, around.clock, this.#closed.signal);
  }

  async take(message: Message): Promise<void> {
    const { id, method, params } = message;
    if (method !== undefined && id !== undefined) return this.#request(id, message);
    const requestId = method === 'notifications/cancelled' ? asId(params.requestId) : undefined;
    const cancelled = requestId === undefined ? undefined : this.#requests.get(requestId);
    // Hanging up is how a 2026 request is cancelled. It also reaches a 2025 one that its notice has overtaken.
    cancelled?.stop.abort();
    const passed = method === undefined ? this.#questions.toServer(message) : message;
    if (!passed || cancelled?.isModern) return;
    const { status = 500, why } = await this.#session.send(passed, { signal: this.#closed.signal });
    if (status >= 300 && !this.#closed.signal.aborted)
      this.around.log('info', `${method ?? 'an answer'} was not taken: ${why}`);
  }

  /** Cancels the app's requests, and ends its session. */
  async close(): Promise<void> {
    this.#closed.abort();
    for (const { stop } of this.#requests.values()) stop.abort();
    await Promise.all([this.#session.end(), ...this.#paused.resumers().map((one) => this.#hangUpOn(one))]);
  }

  #hangUpOn(request: Message): Promise<unknown> {
    const taken = new AbortController();
    const signal = AbortSignal.any([taken.signal, AbortSignal.timeout(FAREWELL_MS)]);
    return this.wire.send(request, { signal, onOpen: () => taken.abort() });
  }

  async #request(id: Id, request: Message): Promise<void> {
    const flight = { stop: new AbortController(), isModern: revisionIn(request) !== undefined };
    this.#requests.set(id, flight);
    const { signal } = flight.stop;
    await (request.method === 'subscriptions/listen'
      ? this.#listen(request, signal)
      : this.#ask(request, signal));
    if (this.#requests.get(id) === flight) this.#requests.delete(id);
  }

  async #ask(request: Message, signal: AbortSignal): Promise<void> {
    let isAnswered = false;
    this.#paused.onRequest(request);
    const onMessage = (message: Message) => {
      this.#paused.onReply(request, message);
      isAnswered ||= message.method === undefined && message.id === request.id;
      const capabilities =
        request.method === 'initialize' && isRecord(message.result) && message.result.capabilities;
      if (isRecord(capabilities)) this.#lists = LISTS.filter((list) => list in capabilities);
      return this.#pass(message, request);
    };
    const ending = await this.#session.send(request, { signal, onMessage });
    this.#tell(this.#questions.withdraw(request));
    if (isAnswered || signal.aborted) return;
    this.around.log('warn', `${request.method} got no answer from ${this.wire.url}: ${ending.why}`);
    this.#tell([unanswered(request, this.wire.url, ending)]);
  }

  /** A 2026 app's subscription changes nothing on the server, so once it has begun it is renewed whenever it ends. */
  async #listen(request: Message, signal: AbortSignal): Promise<void> {
    let [hasBegun, isRefused, failures] = [false, false, 0];
    const onMessage = (message: Message) => {
      const { method, params } = message;
      if (method === undefined && hasBegun) return undefined;
      isRefused = method === undefined;
      if (method !== ACKNOWLEDGED) return this.#pass(message, request);
      const wanted = isRecord(params.notifications) ? params.notifications : {};
      const lists = LISTS.filter((list) => wanted[`${list}ListChanged`]);
      this.#tell(hasBegun ? listsChanged(lists, { _meta: params._meta }) : [message.text]);
      [hasBegun, failures] = [true, 0];
      return undefined;
    };
    for (;;) {
      const ending = await this.wire.send(request, { signal, onMessage });
      if (signal.aborted || isRefused) return;
      if (!hasBegun) return this.#tell([unanswered(request, this.wire.url, ending)]);
      await beforeRetry(this.around.clock, failures++, signal);
    }
  }

  #pass(message: Message, stream: object): Promise<void> | undefined {
    const text = this.#questions.toApp(message, stream);
    return text === undefined ? undefined : this.around.write(text);
  }

  #tell(texts: readonly string[]): void {
    for (const text of texts) void this.around.write(text);
  }
}
