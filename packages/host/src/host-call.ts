import type {
  Binding,
  CallPhase,
  InvokeOptions,
  InvokeServiceOptions,
  Outcome,
  Reconciliation,
  RegistrationRef,
} from 'capbroker/broker';
import {
  type Answer,
  type AnswerInput,
  DEFAULT_TIMEOUT_MS,
  type FormRequest,
  type Progress,
  Refused,
  type Requester,
} from '#protocol';
import { freeze } from './freeze.js';
import { awaitPass, type Gate, type Pass } from './gate.js';
import type { Instance } from './instance.js';
import { type Decision, failureOf } from './permissions/decision.js';
import { ENDED_FIRST } from './permissions/entry.js';
import type { Permissions } from './permissions/permissions.js';
import { askPermission } from './permissions/prompt.js';
import type { RecordedCall } from './record/recorded-call.js';
import type { CallStream } from './record/stream.js';
import type { ToolRoute } from './registration.js';
import type { Destination } from './routing.js';
import type { Runtime } from './runtime.js';
import type { Seats } from './seats.js';
import type { Marking } from './secrets/marking.js';
import type { AdapterCallOptions, Call, CallOptions, HostOptions, Sink } from './types.js';

/** What a call needs of the host around it. */
export interface CallSurroundings {
  readonly runtime: Runtime;
  readonly defaults: HostOptions;
  readonly seats: Seats;
  readonly marking: Marking;
  readonly permissions: Permissions;
  readonly stream: CallStream;
  /** Aborts when the host stops waiting for people. */
  readonly deserted: AbortSignal;
  onCallEnded(): void;
}

const ADMITTED = { type: 'admitted' } as const;

/** As much of a registration as a call needs. */
type Address = { readonly ref: RegistrationRef; readonly connection: Pick<Instance, 'ward'> };
type ToolAddress = Binding & { readonly requester: Requester; readonly registration: Address };

type BrokerContext = { readonly signal: AbortSignal; readonly interactionId: string };

/** One call as the host hands it to the broker. It keeps no state: what the broker reports goes on the record. */
export class HostCall {
  readonly record: RecordedCall;
  readonly invocationId: string;
  registration: RegistrationRef;
  readonly signal: AbortSignal | undefined;
  timeoutMs: number | undefined;
  readonly resetTimeoutOnProgress: boolean | undefined;
  readonly deadlineMs: number | undefined;
  locate: InvokeOptions['locate'];
  judge: InvokeOptions['judge'];
  admit: InvokeOptions['admit'];
  readonly kept: InvokeOptions['kept'];
  protected readonly options: AdapterCallOptions;
  protected readonly around: CallSurroundings;
  #gate: Gate | undefined;
  #keeping: Promise<unknown> | undefined;
  #pass: Pass | undefined;
  #unpin: (() => void) | undefined;

  constructor(
    record: RecordedCall,
    { ref, connection }: Address,
    options: CallOptions,
    around: CallSurroundings,
  ) {
    const { defaults } = around;
    this.record = record;
    this.invocationId = record.invocationId;
    this.registration = ref;
    this.signal = options.signal;
    this.timeoutMs = options.timeoutMs ?? connection.ward?.timeoutMs ?? defaults.timeoutMs;
    this.resetTimeoutOnProgress = options.resetTimeoutOnProgress ?? defaults.resetTimeoutOnProgress;
    this.deadlineMs = options.deadlineMs ?? defaults.deadlineMs;
    this.options = options;
    this.around = around;
    this.#gate = connection.ward?.gate;
    this.kept = record.origin?.isDurable ? () => this.#keeping : undefined;
  }

  get permissionTimeoutMs(): number {
    return this.options.permissionTimeoutMs ?? this.around.defaults.permissionTimeoutMs ?? Infinity;
  }

  /** Sends it to its provider's new life. Pinned, because the tool may be replaced before the broker holds it. */
  moveTo(route: Destination): void {
    const { ref, connection } = route.registration;
    this.registration = ref;
    this.#gate = connection.ward?.gate;
    this.timeoutMs = this.options.timeoutMs ?? connection.ward?.timeoutMs ?? this.timeoutMs;
    this.#unpin = route.registration.pin();
    this.record.mask(this.around.marking.of(route.info));
    this.around.stream.publish(this.record, { type: 'rerouted', target: route });
  }

  /** Makes admission wait for whichever of these the call has: a permission to get, its provider's gate, its journals. */
  guardAdmission(asked: Decision | undefined): void {
    const gate = this.#gate;
    if (!asked && !gate && this.record.journals.length === 0) return;
    this.admit = async (context) => {
      const { runtime, stream } = this.around;
      if (asked) await this.obtainPermission(asked, context.signal);
      if (!this.#isWanted) return;
      this.#pass = gate?.enter(this.record);
      if (this.#pass?.ready)
        await awaitPass(this.#pass, this.timeoutMs ?? DEFAULT_TIMEOUT_MS, runtime, context.signal);
      if (this.#isWanted) await stream.publish(this.record, ADMITTED);
    };
  }

  get #isWanted(): boolean {
    return this.record.phase !== 'withdrawing' && !this.record.outcome && !this.record.isParked;
  }

  onPhase(phase: CallPhase, timer: 'running' | 'off'): void {
    const { record } = this;
    const { stream } = this.around;
    // With no guard, nothing holds its tool back from the moment it is sent.
    if (!this.admit && !record.admitted) stream.publish(record, ADMITTED);
    stream.publish(record, { type: 'phase', phase, timer });
  }

  /** Returns what the caller's handler does, so that the broker can catch an async one that rejects. */
  onProgress(given: Progress): unknown {
    const { secrets } = this.record;
    const progress = secrets && given.message ? { ...given, message: secrets.text(given.message) } : given;
    this.around.stream.publish(this.record, { type: 'progress', progress });
    return this.options.onProgress?.(progress);
  }

  onEnd(outcome: Outcome): void {
    const { runtime, stream } = this.around;
    const isShared = !this.record.origin?.background || runtime.events.has('call_ended');
    this.#leave();
    if (this.record.isJudged && !this.record.decision)
      stream.publish(this.record, { type: 'decided', decision: ENDED_FIRST });
    this.#keeping = stream.publish(this.record, { type: 'ended', outcome, isShared });
  }

  onReconciled(reconciliation: Reconciliation): void {
    this.#keeping = this.around.stream.publish(this.record, { type: 'reconciled', reconciliation });
  }

  onParked(): void {
    if (this.record.interactionId !== undefined) this.around.runtime.held.interactions--;
    this.#leave();
    this.around.stream.publish(this.record, { type: 'parked' });
  }

  #leave(): void {
    this.#unpin?.();
    this.#pass?.leave();
    this.around.onCallEnded();
  }

  /** The call's own handler, else its session's, else the host's. A session that shows a prompt keeps its call. */
  protected handler<Kind extends keyof Sink>(kind: Kind, own: Sink[Kind]): Sink[Kind] {
    const { record } = this;
    const { seats, stream } = this.around;
    const fallback: Sink = this.around.defaults;
    if (this.around.deserted.aborted) return undefined;
    if (own) return own;
    const seat = seats.get(record.context.sessionId);
    const seated = seat?.handlersFor(record)[kind];
    if (seated && seat.journal) stream.join(record, seat.journal);
    return seated ?? fallback[kind];
  }

  protected async obtainPermission(asked: Decision, signal: AbortSignal): Promise<void> {
    const { record: call, permissionTimeoutMs: timeoutMs, options } = this;
    const { permissions, runtime, stream, deserted } = this.around;
    const decision = asked.approvers ? undefined : permissions.granted(call);
    if (decision) stream.publish(call, { type: 'decided', decision });
    else {
      const own = options.onPermission ?? (asked.approvers ? undefined : options.onConsent);
      const handler = this.handler('onPermission', own);
      await askPermission(
        { call, asked, handler, signal, deserted, timeoutMs },
        runtime,
        stream,
        permissions,
      );
    }
    if (call.decision?.decision !== 'allow') throw new Refused(failureOf(call.decision));
  }
}

/** A call of a tool, which can also ask forms and stream its result. */
export class ToolCall extends HostCall implements InvokeOptions {
  binding: ToolAddress;
  readonly args: unknown;
  interactionTimeoutMs: number | undefined;
  readonly onChunk: InvokeOptions['onChunk'];
  readonly admission: InvokeOptions['admission'];

  constructor(record: RecordedCall, route: ToolAddress, options: CallOptions, around: CallSurroundings) {
    super(record, route.registration, options, around);
    this.binding = route;
    this.args = record.args;
    this.interactionTimeoutMs = options.interactionTimeoutMs ?? around.defaults.interactionTimeoutMs;
    this.onChunk = options.onChunk;
    this.admission = options.admission ?? around.defaults.admission;
  }

  get context(): InvokeOptions['context'] {
    return this.record.sentContext;
  }

  override moveTo(route: ToolRoute): void {
    this.binding = route;
    super.moveTo(route);
  }

  requestInteraction(
    { message, fields = [], url }: FormRequest,
    context: BrokerContext,
    origin: { readonly form: number; readonly askedAs: string },
  ): AnswerInput | Promise<AnswerInput> {
    const { record, invocationId } = this;
    const { requester } = this.binding;
    const { interactionId } = context;
    // The answer is checked against these same fields, so nobody may edit them.
    freeze(fields);
    const form = record.maskForm(
      url === undefined ? { message, requester, fields } : { message, requester, fields, url },
    );
    const { onInteraction, takesForm } = this.options;
    const handler = this.handler('onInteraction', takesForm?.(form) === false ? undefined : onInteraction);
    this.around.runtime.held.interactions++;
    const hidesDefault = fields.some((field, at) => field.default !== undefined && form.fields[at]?.secret);
    const askedAs = hidesDefault ? undefined : origin.askedAs;
    this.around.stream.publish(record, {
      type: 'form_opened',
      interactionId,
      form,
      count: origin.form,
      askedAs,
    });
    if (!handler) return { action: 'decline', reason: 'unattended' };
    // Added to rather than copied, since a copy would build the signal.
    return handler(
      form,
      Object.assign(context, { invocationId, sessionId: record.context.sessionId, tool: requester.tool }),
    );
  }

  onFormClosed(answer: Answer | undefined): void {
    const { interactionId } = this.record;
    if (interactionId === undefined) return;
    this.around.runtime.held.interactions--;
    this.around.stream.publish(this.record, { type: 'form_closed', interactionId, answer });
  }
}

/** A call of a service's method. */
export class MethodCall extends HostCall implements InvokeServiceOptions {
  readonly serviceId: string;
  readonly version: string;
  readonly method: string;
  readonly input: unknown;

  constructor(service: NonNullable<Call['service']>, ...rest: ConstructorParameters<typeof HostCall>) {
    super(...rest);
    this.serviceId = service.serviceId;
    this.version = service.version;
    this.method = service.method;
    this.input = this.record.args;
  }
}
