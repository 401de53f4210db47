import type { InvocationBroker } from 'capbroker/broker';
import { createIdSource, errorFor, type Failure, isRecord, MASK, type ToolResult } from '#protocol';
import type { Directory } from './directory.js';
import { type Errand, routeOfErrand } from './errand.js';
import { type CallSurroundings, type HostCall, MethodCall, ToolCall } from './host-call.js';
import { Judge } from './judge.js';
import { checkCallOptions, readDefaults, type Terms } from './options.js';
import { digestOf } from './permissions/digest.js';
import { Permissions } from './permissions/permissions.js';
import { announceTo } from './record/announce.js';
import { RecordedCall } from './record/recorded-call.js';
import { callerOf, contextOf, frozenRequest, type Origin, type Request } from './record/request.js';
import { CallStream } from './record/stream.js';
import type { ToolRoute } from './registration.js';
import { type Destination, type Lapse, type Routed, Router } from './routing.js';
import type { Runtime } from './runtime.js';
import { Seats } from './seats.js';
import { Marking } from './secrets/marking.js';
import type { ToolMarks } from './secrets/secrets.js';
import { awaitRestart } from './supervision/waiting.js';
import type { Wards } from './supervision/wards.js';
import type { AdapterCallOptions, HostOptions, ServiceCall } from './types.js';

export const HOST_CLOSED: Failure = { code: 'capability_lost', detail: 'the host is closed' };

const CHANGED: Failure = {
  code: 'capability_lost',
  detail: 'its provider was restarted, and this tool has changed since the snapshot was taken',
};
const CANCELLED: Failure = { code: 'cancelled', detail: 'the call was cancelled' };
/** A model or a person that copies an earlier call would otherwise set a password to the mask. */
const HAS_MASK: Failure = {
  code: 'invalid_arguments',
  detail: `${MASK} stands for a secret that was not kept; give the secret itself`,
};
const NOW = Promise.resolve();

export interface StartedCall {
  readonly record: RecordedCall;
  /** Settles exactly once, and rejects only with a `CapabilityError`. */
  readonly outcome: Promise<ToolResult>;
}

/** The way of a call from the app to the broker: route it, record it, and have it judged. */
export class Calls implements CallSurroundings {
  readonly runtime: Runtime;
  defaults: HostOptions;
  readonly seats = new Seats();
  readonly permissions: Permissions;
  readonly stream: CallStream;
  readonly judge: Judge;
  marking: Marking;
  readonly #broker: InvocationBroker;
  readonly router: Router;
  readonly #live: Directory;
  readonly #wards: Wards;
  readonly #deserted = new AbortController();
  readonly deserted = this.#deserted.signal;
  readonly #nextId: () => string;
  /** Calls that listeners and the policy have heard of, and the broker has not. They nest if those make calls. */
  readonly #starting: { readonly invocationId: string; failure?: Failure }[] = [];
  #active = 0;
  #onIdle: (() => void) | undefined;

  constructor(
    runtime: Runtime,
    defaults: HostOptions,
    broker: InvocationBroker,
    live: Directory,
    wards: Wards,
  ) {
    this.runtime = runtime;
    this.defaults = defaults;
    this.#nextId = createIdSource(runtime.epoch);
    this.permissions = new Permissions(runtime);
    this.stream = new CallStream([this.permissions.read, announceTo(runtime.events)]);
    this.marking = new Marking(defaults.secrets);
    this.judge = new Judge(this, {
      tools: (sessionId) => live.tools(sessionId),
      providers: () =>
        [...wards.health(), ...live.registrations(undefined).map(({ connection }) => connection)].map(
          ({ name }) => name,
        ),
      expects: (name, sessionId) => wards.find(name, sessionId) !== undefined,
    });
    this.#broker = broker;
    this.#live = live;
    this.#wards = wards;
    this.router = new Router(runtime.limits, live, wards);
  }

  get active(): number {
    return this.#active;
  }

  /** Throws if they are bad, and then changes nothing. */
  setTerms(terms: Terms): void {
    const { onInteraction, onPermission, admission } = this.defaults;
    const defaults = { ...readDefaults(terms), onInteraction, onPermission, admission };
    const marking = new Marking(defaults.secrets);
    this.judge.setRules(defaults.rules);
    this.defaults = defaults;
    this.marking = marking;
  }

  start(
    directory: Directory,
    name: string,
    args: unknown,
    options: AdapterCallOptions,
    origin?: Origin,
  ): StartedCall {
    const misuse = typeof name === 'string' ? checkCallOptions(options) : "a tool's name must be a string";
    const routed = this.#refusal(misuse) ?? this.router.findTool(directory, name, options);
    const caller = misuse ? undefined : callerOf(options.caller);
    const request = {
      origin,
      caller,
      sharesSession: !misuse && options.sharesSession,
      name: String(name),
      args,
      context: contextOf(options),
      isFrozen: false,
    };
    if ('code' in routed) return this.#turnAway(request, routed, directory);
    const route = 'stale' in routed ? routed.stale : routed;
    const { record, flaw } = this.#open(request, route, this.marking.of(route.info));
    const call = new ToolCall(record, route, options, this);
    if ('stale' in routed)
      this.#holdForRestart(call, routed, () => this.#findAgain(directory, route, record));
    // Pinned, because listeners and the policy may replace the tool before the broker holds it.
    const unpin = route.registration.pin();
    const outcome = this.#begin(call, flaw) ?? this.#broker.invoke(call);
    unpin();
    return { record, outcome };
  }

  async callService(given: ServiceCall): Promise<unknown> {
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
    const find = () => this.router.findService(service, sessionId);
    const routed = this.#refusal(misuse) ?? find();
    const name = `${serviceId}.${method}`;
    if ('code' in routed) throw errorFor(name, routed);
    const route = 'stale' in routed ? routed.stale : routed;
    const request = {
      origin: undefined,
      caller: undefined,
      name,
      args,
      context: contextOf({ sessionId }),
      isFrozen: false,
    };
    const { record, flaw } = this.#open(request, route, this.marking.of(route.info));
    const call = new MethodCall(
      service,
      record,
      route.registration,
      { signal, timeoutMs, deadlineMs, onProgress },
      this,
    );
    if ('stale' in routed) this.#holdForRestart(call, routed, find);
    const unpin = route.registration.pin();
    const outcome = this.#begin(call, flaw) ?? this.#broker.invokeService(call);
    unpin();
    return (await outcome).structuredContent;
  }

  startErrand(errand: Errand, options: AdapterCallOptions): StartedCall {
    const { service, name, args } = errand;
    const find = (): Routed<ToolRoute> => {
      const found = this.router.findService(service, options.sessionId);
      if ('code' in found) return found;
      return 'stale' in found
        ? { ...found, stale: routeOfErrand(found.stale, errand) }
        : routeOfErrand(found, errand);
    };
    const routed = this.#refusal(undefined) ?? find();
    const request = {
      origin: undefined,
      caller: callerOf(options.caller),
      sharesSession: options.sharesSession,
      name,
      args,
      // A session keeps no record of what is not judged.
      context: contextOf(errand.offering ? options : {}),
      isFrozen: false,
    };
    if ('code' in routed) return this.#turnAway(request, routed, this.#live);
    const route = 'stale' in routed ? routed.stale : routed;
    const { record, flaw } = this.#open(request, route, this.marking.of(route.info));
    const call = Object.assign(new ToolCall(record, route, options, this), service);
    if ('stale' in routed) this.#holdForRestart(call, routed, find);
    const unpin = route.registration.pin();
    const outcome = this.#begin(call, flaw) ?? this.#broker.invokeService(call);
    unpin();
    return { record, outcome };
  }

  /** The marks of every tool that this name may mean, even one whose provider is down. */
  marksOf(name: string, sessionId: string | undefined, pinned = this.#live): ToolMarks {
    const { restarting, failed } = this.#wards.absent;
    const found = [...new Set([pinned, this.#live, restarting, failed])].flatMap((directory) =>
      directory.findTool(directory.findByModelName(name, sessionId) ?? name, sessionId),
    );
    return this.marking.ofAny(found.flatMap(({ routes }) => routes.map(({ info }) => info)));
  }

  cancel(invocationId: string): void {
    const starting = this.#starting.find((one) => one.invocationId === invocationId);
    if (starting) starting.failure ??= CANCELLED;
    else this.#broker.cancel(invocationId, CANCELLED.detail);
  }

  onCallBegun(): void {
    this.#active++;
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

  /** Parks what is durable, and ends every other form and permission prompt as unattended, now and from now on. */
  stopAsking(): void {
    this.#broker.park();
    this.#deserted.abort();
    this.#broker.dismissForms();
  }

  #holdForRestart<Route extends Destination>(
    call: HostCall & { moveTo(route: Route): void },
    lapse: Lapse<Route>,
    reroute: () => Routed<Route>,
  ): void {
    const onRoute = (route: Route) => call.moveTo(route);
    const waiter = { ...lapse, timeoutMs: call.timeoutMs, reroute, onRoute };
    call.locate = ({ signal }) => awaitRestart(waiter, this.#wards, this.runtime, signal);
  }

  /** A snapshot promises the tool as it was, so a later life stands in only with the same definition. */
  #findAgain(directory: Directory, { info }: ToolRoute, { context }: RecordedCall): Routed<ToolRoute> {
    const found = this.router.findTool(this.#live, `${info.provider}/${info.name}`, context);
    const hasChanged = directory !== this.#live && 'info' in found && digestOf(found.info) !== digestOf(info);
    return hasChanged ? CHANGED : found;
  }

  #refusal(misuse: string | undefined): Failure | undefined {
    if (misuse) return { code: 'invalid_arguments', detail: misuse };
    return this.#onIdle && HOST_CLOSED;
  }

  /** Makes the record. `flaw` says why its arguments cannot be sent. */
  #open(
    request: Request,
    target: Destination | undefined,
    marks: ToolMarks,
  ): { record: RecordedCall; flaw?: Failure } {
    const { sessionId } = request.context;
    // A call that nothing can look at, and that need not wait, is encoded before this turn ends, and that is all the copy it needs.
    const isSeen =
      marks.args.length > 0 ||
      sessionId !== undefined ||
      target?.registration.isOut ||
      this.judge.hasSay(sessionId) ||
      this.runtime.events.watchesCalls;
    const frozen = isSeen ? frozenRequest(request) : request;
    const record = new RecordedCall(this.#nextId(), 'code' in frozen ? request : frozen, target);
    record.mask(marks);
    if ('code' in frozen) return { record, flaw: frozen };
    return { record, flaw: record.secrets?.wasGivenMask ? HAS_MASK : undefined };
  }

  /** Returns the outcome of a call that ends here, without reaching the broker. */
  #begin(call: HostCall, flaw: Failure | undefined): Promise<never> | undefined {
    const { record } = call;
    this.onCallBegun();
    const failure = this.#announceAndJudge(call, flaw);
    if (!failure) return undefined;
    const error = errorFor(record.target?.info.name ?? record.name, failure);
    call.onEnd({ error });
    return Promise.reject(error);
  }

  #announceAndJudge(call: HostCall, flaw: Failure | undefined): Failure | undefined {
    const { record, invocationId } = call;
    const starting = { invocationId, failure: flaw };
    this.#starting.push(starting);
    try {
      const stored = this.stream.start(record, this.seats.get(record.context.sessionId)?.journal);
      // A call that waits for a restart is judged afterwards, on the tool as it then is.
      return starting.failure ?? this.judge.prepare(call, stored ?? (call.locate && NOW)) ?? starting.failure;
    } finally {
      this.#starting.pop();
    }
  }

  /** A call with no route is kept only by the session that started it, whose client will ask after its id. */
  #turnAway(request: Request, failure: Failure, directory: Directory): StartedCall {
    const marks = this.marksOf(request.name, request.context.sessionId, directory);
    const { record } = this.#open(request, undefined, marks);
    const error = errorFor(request.name, failure);
    this.stream.start(record, request.origin && this.seats.get(request.context.sessionId)?.journal);
    this.stream.publish(record, { type: 'ended', outcome: { error }, isShared: false });
    return { record, outcome: Promise.reject(error) };
  }
}
