import {
  CallTable,
  createIdSource,
  describeIssues,
  describeLimit,
  errorFor,
  type Failure,
  type FrameOf,
  isKnownKind,
  logTo,
  messageOf,
  type ProviderFrame,
  parseProviderFrame,
  type RawFrame,
  Refused,
  resolveLimits,
  systemClock,
  type ToolResult,
} from '#protocol';
import { callFrame, serviceCallFrame } from './call-frames.js';
import { observe } from './callbacks.js';
import { Chores } from './chores.js';
import type { Transition } from './events.js';
import { Invocation, type Surroundings } from './invocation.js';
import { Lingering } from './lingering.js';
import type {
  BrokerOptions,
  FrameSender,
  InvocationOptions,
  InvokeOptions,
  InvokeServiceOptions,
  RegistrationRef,
} from './options.js';
import type { Terms } from './state.js';
import { checkTimeouts } from './timeouts.js';

/** The calls that still need one connection. */
interface Connection {
  readonly calls: CallTable<Invocation>;
  readonly callsByRegistration: Map<string, number>;
  release?: { readonly done: Promise<void>; finish(): void };
}

function checkSignal(signal: AbortSignal | undefined): string | undefined {
  if (!signal || typeof signal.addEventListener === 'function') return undefined;
  return "signal must be an AbortSignal, such as a controller's .signal";
}

/** Keeps the account of every call in flight. It does no I/O: frames leave by `senderFor` and enter by `accept`. */
export class InvocationBroker {
  readonly #options: BrokerOptions;
  readonly #around: Surroundings;
  readonly #nextId = createIdSource();
  readonly #calls = new CallTable<Invocation>();
  readonly #lingering = new Lingering();
  readonly #connections = new Map<string, Connection>();
  #closing: Promise<void> | undefined;

  constructor(options: BrokerOptions) {
    this.#options = options;
    this.#around = {
      limits: resolveLimits(options.limits),
      budget: options.budget ?? { bufferedBytes: 0 },
      chores: new Chores(),
      log: logTo(options.logger),
      scheduleTimeout: options.scheduleTimeout ?? systemClock.scheduleTimeout,
      senderFor: (connectionId) => this.#senderFor(connectionId),
      letGo: (call) => this.#letGo(call),
      linger: (call) => this.#lingering.add(call),
      forget: (call) => this.#calls.delete(call.id) || this.#lingering.delete(call.id),
    };
  }

  /** How many calls have not settled. */
  get size(): number {
    return this.#calls.size;
  }

  /** Calls a tool. Settles exactly once, and rejects only with a `CapabilityError`. */
  invoke(options: InvokeOptions): Promise<ToolResult> {
    return this.#start(options.binding.descriptor.name, options, callFrame);
  }

  /** Calls a method of a service, under the same rules as a tool. */
  invokeService(options: InvokeServiceOptions): Promise<ToolResult> {
    return this.#start(`${options.serviceId}.${options.method}`, options, serviceCallFrame);
  }

  /**
   * Takes up a call that was admitted in an earlier life of the host, from its first transition on. It belongs to no
   * connection until `reattach`, and its outcome goes to `onEnd` alone.
   */
  restore(invocationId: string, options: InvokeOptions, first: (terms: Terms) => Transition): void {
    const call = new Invocation(invocationId, options.binding.descriptor.name, options, this.#around);
    call.outcome.catch(() => {});
    this.#calls.set(invocationId, call);
    call.begin(first);
    if (call.isSettled) this.#calls.delete(invocationId);
  }

  /** The options of a call that is under way, or whose provider has yet to be released. */
  optionsOf(invocationId: string): InvocationOptions | undefined {
    return this.#find(invocationId)?.options;
  }

  /** Goes on with a call that has no link, since its provider holds it on this one. */
  reattach(invocationId: string, registration: RegistrationRef): void {
    const call = this.#find(invocationId);
    if (!call) return;
    const { connectionId } = call.options.registration;
    if (connectionId === registration.connectionId && !call.isSettled) return;
    this.#letGo(call);
    call.options.registration = registration;
    if (!call.isSettled) this.#enrol(call);
    call.handle({ type: 'held' });
  }

  /** Gives up on hearing more of the settled calls of a connection whose provider will not be back. */
  abandon(connectionId: string): void {
    for (const call of this.#lingering.all())
      if (call.options.registration.connectionId === connectionId) call.handle({ type: 'abandon' });
  }

  /** Ends a restored call whose provider will not be back. */
  lose(invocationId: string, why: string): void {
    this.#calls.get(invocationId)?.handle({ type: 'connection_lost', detail: why });
  }

  /** Leaves a durable call, or all of them, for a later life of the host. One that its provider cannot hold goes on. */
  park(invocationId?: string): void {
    for (const call of invocationId === undefined ? this.#calls.all() : [this.#calls.get(invocationId)])
      if (call?.options.kept) call.handle({ type: 'park' });
  }

  /** Takes a frame from a provider. It need not have been checked: a bad one fails only the call it names. */
  accept(connectionId: string, frame: ProviderFrame | RawFrame): void {
    const call = typeof frame?.invocationId === 'string' ? this.#find(frame.invocationId) : undefined;
    if (call?.options.registration.connectionId !== connectionId) return;
    const checked = parseProviderFrame(frame);
    if (checked.success) {
      const { limits, budget } = this.#around;
      call.handle({
        type: 'frame',
        frame: checked.data,
        spareBytes: limits.maxBufferedBytes - budget.bufferedBytes,
      });
    } else if (isKnownKind(frame.kind)) {
      call.handle({
        type: 'malformed_frame',
        problem: `${frame.kind} is not valid: ${describeIssues(checked.error.issues)}`,
      });
    }
  }

  /** Cancels one call, as its own signal would. */
  cancel(invocationId: string, why: string): void {
    this.#calls.get(invocationId)?.handle({ type: 'cancel', detail: why });
  }

  /** Closes every open form, and tells its tool that it was `unattended`. The calls go on. */
  dismissForms(): void {
    for (const call of this.#calls.all()) call.handle({ type: 'form_dismissed' });
  }

  /** Ends the calls of a connection that is gone. Resolves once their forms and prompts have closed. */
  releaseConnection(connectionId: string, why = 'the connection to the provider was lost'): Promise<void> {
    for (const call of this.#lingering.all())
      if (call.options.registration.connectionId === connectionId)
        call.handle({ type: 'connection_lost', detail: why });
    const connection = this.#connections.get(connectionId);
    if (!connection) return Promise.resolve();
    if (connection.release) return connection.release.done;
    let finish = () => {};
    const done = new Promise<void>((resolve) => {
      finish = resolve;
    });
    connection.release = { done, finish };
    for (const call of connection.calls.all()) call.handle({ type: 'connection_lost', detail: why });
    return done;
  }

  holdsRegistration({ connectionId, registrationId }: RegistrationRef): boolean {
    return this.#connections.get(connectionId)?.callsByRegistration.has(registrationId) ?? false;
  }

  /** Cancels every call that it cannot park, and refuses new ones. Resolves once all have settled. */
  close(why = 'the broker was closed'): Promise<void> {
    if (this.#closing) return this.#closing;
    this.park();
    const calls = this.#calls.all();
    this.#closing = Promise.allSettled(calls.map((call) => call.outcome)).then(() => {});
    for (const call of calls) call.handle({ type: 'cancel', detail: why });
    return this.#closing;
  }

  #find(invocationId: string): Invocation | undefined {
    return this.#calls.get(invocationId) ?? this.#lingering.get(invocationId);
  }

  /** A connection counts as gone from the start of its release, even to calls that have not yet been told. */
  #senderFor(connectionId: string): FrameSender | undefined {
    if (this.#connections.get(connectionId)?.release) return undefined;
    try {
      return this.#options.senderFor(connectionId);
    } catch (error) {
      this.#around.log('error', `senderFor threw: ${messageOf(error)}`);
      return undefined;
    }
  }

  #refusal(invocationId: string, options: InvocationOptions): Failure | undefined {
    const misuse = this.#calls.has(invocationId)
      ? `invocationId ${invocationId} is in use`
      : (checkTimeouts(options) ?? checkSignal(options.signal));
    if (misuse) return { code: 'invalid_arguments', detail: misuse };
    if (options.signal?.aborted)
      return { code: 'cancelled', detail: 'the call was cancelled', cause: options.signal.reason };
    // A call that is being judged was under way before it came here, so closing cancels it as it does the others.
    if (this.#closing)
      return { code: options.judge ? 'cancelled' : 'capability_lost', detail: 'the broker is closed' };
    return options.locate ? undefined : this.#checkRoom(options.registration);
  }

  #checkRoom({ connectionId }: RegistrationRef): Failure | undefined {
    const { limits, budget } = this.#around;
    if (!this.#senderFor(connectionId)) {
      return { code: 'capability_lost', detail: 'its provider is no longer connected' };
    }
    if ((this.#connections.get(connectionId)?.calls.size ?? 0) >= limits.maxCallsPerConnection) {
      const detail = `its provider is at ${describeLimit(limits, 'maxCallsPerConnection')}; wait for calls to end`;
      return { code: 'provider_overloaded', detail };
    }
    if (budget.bufferedBytes >= limits.maxBufferedBytes) {
      const detail = `the host is holding ${describeLimit(limits, 'maxBufferedBytes')}; wait for calls to end`;
      return { code: 'limit_exceeded', ran: 'no', detail };
    }
    return undefined;
  }

  #start<Options extends InvocationOptions>(
    label: string,
    options: Options,
    frameOf: (
      invocationId: string,
      options: Options,
      features: readonly string[],
    ) => FrameOf<'call' | 'service_call'>,
  ): Promise<ToolResult> {
    const invocationId = options.invocationId ?? this.#nextId();
    const refusal = this.#refusal(invocationId, options);
    if (refusal) {
      const error = errorFor(label, refusal);
      observe(this.#around.log, label, 'onEnd', () => options.onEnd?.({ error }));
      return Promise.reject(error);
    }
    const call = new Invocation(invocationId, label, options, this.#around);
    this.#calls.set(call.id, call);
    if (!options.locate) this.#enrol(call);
    if (options.locate || options.judge)
      call.judge(
        (context) => (options.locate ? this.#locateAndJudge(call, context) : options.judge?.(context)),
        () => frameOf(invocationId, options, call.features),
      );
    else call.start(frameOf(invocationId, options, call.features));
    return call.outcome;
  }

  /** Until it has been located, a call belongs to no connection, and so the loss of none can end it. */
  async #locateAndJudge(call: Invocation, context: { readonly signal: AbortSignal }): Promise<void> {
    const { options } = call;
    await options.locate?.(context);
    if (context.signal.aborted) return;
    const refusal = this.#checkRoom(options.registration);
    if (refusal) throw new Refused(refusal);
    this.#enrol(call);
    await options.judge?.(context);
  }

  #enrol(call: Invocation): void {
    const { connectionId, registrationId } = call.options.registration;
    const connection: Connection = this.#connections.get(connectionId) ?? {
      calls: new CallTable(),
      callsByRegistration: new Map(),
    };
    this.#connections.set(connectionId, connection);
    connection.calls.set(call.id, call);
    connection.callsByRegistration.set(
      registrationId,
      (connection.callsByRegistration.get(registrationId) ?? 0) + 1,
    );
  }

  #letGo(call: Invocation): void {
    const { registration } = call.options;
    const connection = this.#connections.get(registration.connectionId);
    if (!connection?.calls.delete(call.id)) return;
    const left = (connection.callsByRegistration.get(registration.registrationId) ?? 1) - 1;
    if (left > 0) {
      connection.callsByRegistration.set(registration.registrationId, left);
      return;
    }
    connection.callsByRegistration.delete(registration.registrationId);
    if (connection.calls.size === 0) {
      this.#connections.delete(registration.connectionId);
      // Deferred, so that the last call has settled by the time the release is seen to be done.
      if (connection.release) queueMicrotask(connection.release.finish);
    }
    observe(this.#around.log, call.label, 'onRegistrationIdle', () =>
      this.#options.onRegistrationIdle?.(registration),
    );
  }
}
