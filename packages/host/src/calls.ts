import type { InvocationBroker } from 'capbroker/broker';
import { createIdSource, errorFor, type Failure, isRecord, type ToolResult } from '#protocol';
import type { Directory } from './directory.js';
import { type CallSurroundings, type HostCall, MethodCall, ToolCall } from './host-call.js';
import { Judge } from './judge.js';
import { checkCallOptions } from './options.js';
import { Permissions } from './permissions/permissions.js';
import { announceTo } from './record/announce.js';
import { RecordedCall, type Target } from './record/recorded-call.js';
import { contextOf, frozenRequest, type Origin, type Request } from './record/request.js';
import { CallStream } from './record/stream.js';
import { Router } from './routing.js';
import type { Runtime } from './runtime.js';
import { Seats } from './seats.js';
import type { CallOptions, HostOptions, ServiceCall } from './types.js';

export const HOST_CLOSED: Failure = { code: 'capability_lost', detail: 'the host is closed' };

export interface StartedCall {
  readonly record: RecordedCall;
  /** Settles exactly once, and rejects only with a `CapabilityError`. */
  readonly outcome: Promise<ToolResult>;
}

/** The way of a call from the app to the broker: route it, record it, and have it judged. */
export class Calls implements CallSurroundings {
  readonly runtime: Runtime;
  readonly defaults: HostOptions;
  readonly seats = new Seats();
  readonly permissions: Permissions;
  readonly stream: CallStream;
  readonly #judge: Judge;
  readonly #broker: InvocationBroker;
  readonly #router: Router;
  readonly #nextId = createIdSource();
  #active = 0;
  #onIdle: (() => void) | undefined;

  constructor(runtime: Runtime, defaults: HostOptions, broker: InvocationBroker) {
    this.runtime = runtime;
    this.defaults = defaults;
    this.permissions = new Permissions(runtime);
    this.stream = new CallStream([this.permissions.read, announceTo(runtime.events)]);
    this.#judge = new Judge(this);
    this.#broker = broker;
    this.#router = new Router(runtime.limits);
  }

  get active(): number {
    return this.#active;
  }

  start(
    directory: Directory,
    name: string,
    args: unknown,
    options: CallOptions,
    origin?: Origin,
  ): StartedCall {
    const misuse = typeof name === 'string' ? checkCallOptions(options) : "a tool's name must be a string";
    const route = this.#refusal(misuse) ?? this.#router.findTool(directory, name, options);
    const request = { origin, name: String(name), args, context: contextOf(options), isFrozen: false };
    if ('code' in route) return this.#turnAway(request, route);
    const { record, flaw } = this.#open(request, route);
    const call = new ToolCall(record, route, options, this);
    // Pinned, because listeners and the policy may replace the tool before the broker holds it.
    const unpin = route.registration.pin();
    const outcome = this.#begin(call, flaw) ?? this.#broker.invoke(call);
    unpin();
    return { record, outcome };
  }

  async callService(directory: Directory, given: ServiceCall): Promise<unknown> {
    if (!isRecord(given)) {
      const detail = 'it takes { serviceId, version, method, input }';
      throw errorFor('callService', { code: 'invalid_arguments', detail });
    }
    const {
      serviceId,
      version,
      method,
      input: args,
      sessionId,
      signal,
      timeoutMs,
      deadlineMs,
      onProgress,
    } = given;
    const service = { serviceId, version, method };
    const misuse = typeof method === 'string' ? checkCallOptions(given) : 'method must be a string';
    const route = this.#refusal(misuse) ?? this.#router.findService(directory, service, sessionId);
    const name = `${serviceId}.${method}`;
    if ('code' in route) throw errorFor(name, route);
    const request = { origin: undefined, name, args, context: contextOf({ sessionId }), isFrozen: false };
    const { record, flaw } = this.#open(request, route);
    const call = new MethodCall(
      service,
      record,
      route.registration,
      { signal, timeoutMs, deadlineMs, onProgress },
      this,
    );
    const unpin = route.registration.pin();
    const outcome = this.#begin(call, flaw) ?? this.#broker.invokeService(call);
    unpin();
    return (await outcome).structuredContent;
  }

  onCallEnded(): void {
    if (--this.#active === 0) this.#onIdle?.();
  }

  /** Refuses new calls from now on, and resolves when the running ones have ended. Call it once. */
  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle = resolve;
      if (this.#active === 0) resolve();
    });
  }

  #refusal(misuse: string | undefined): Failure | undefined {
    if (misuse) return { code: 'invalid_arguments', detail: misuse };
    return this.#onIdle && HOST_CLOSED;
  }

  /** Makes the record. `flaw` says why its arguments cannot be sent. */
  #open(request: Request, target: Target | undefined): { record: RecordedCall; flaw?: Failure } {
    const { sessionId } = request.context;
    // A call that nothing can look at is encoded before this turn ends, and that is all the copy it needs.
    const isSeen =
      sessionId !== undefined || this.#judge.hasSay(sessionId) || this.runtime.events.watchesCalls;
    const frozen = isSeen ? frozenRequest(request) : request;
    return 'code' in frozen
      ? { record: new RecordedCall(this.#nextId(), request, target), flaw: frozen }
      : { record: new RecordedCall(this.#nextId(), frozen, target) };
  }

  /** Returns the outcome of a call that ends here, without reaching the broker. */
  #begin(call: HostCall, flaw: Failure | undefined): Promise<never> | undefined {
    const { record } = call;
    this.#active++;
    const stored = this.stream.start(record, this.seats.get(record.context.sessionId)?.journal);
    const failure = flaw ?? this.#judge.prepare(call, stored);
    if (!failure) return undefined;
    const error = errorFor(record.target?.info.name ?? record.name, failure);
    call.onEnd({ error });
    return Promise.reject(error);
  }

  /** A call with no route is kept only by the session that started it, whose client will ask after its id. */
  #turnAway(request: Request, failure: Failure): StartedCall {
    const { record } = this.#open(request, undefined);
    const error = errorFor(request.name, failure);
    this.stream.start(record, request.origin && this.seats.get(request.context.sessionId)?.journal);
    this.stream.publish(record, { type: 'ended', outcome: { error }, isShared: false });
    return { record, outcome: Promise.reject(error) };
  }
}
