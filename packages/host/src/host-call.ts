import type { CallContext, CallPhase, InvokeOptions, Outcome, RegistrationRef } from 'capbroker/broker';
import {
  type Answer,
  type AnswerInput,
  CapabilityError,
  type Form,
  type FormRequest,
  isRecord,
  messageOf,
  type Progress,
} from '#protocol';
import { copyForWire } from './copy.js';
import { freeze } from './freeze.js';
import type { Permissions } from './permissions/permissions.js';
import type { ToolRoute } from './registration.js';
import type { Runtime } from './runtime.js';
import type { Call, CallOptions, HostOptions, SessionSink, Sink } from './types.js';

/** What a call needs of the host around it. */
export interface CallSurroundings {
  readonly runtime: Runtime;
  readonly defaults: HostOptions;
  readonly sinks: ReadonlyMap<string, SessionSink>;
  readonly permissions: Permissions;
  onCallEnded(): void;
}

type BrokerContext = { readonly signal: AbortSignal; readonly interactionId: string };

const NO_CONTEXT: CallContext = {};

/** One call as the host hands it to the broker: its settings, and the way from it to a person and to the app's listeners. */
export class HostCall implements InvokeOptions {
  readonly invocationId: string;
  readonly registration: RegistrationRef;
  readonly binding: ToolRoute;
  readonly args: unknown;
  readonly context: CallContext;
  readonly signal: AbortSignal | undefined;
  readonly timeoutMs: number | undefined;
  readonly resetTimeoutOnProgress: boolean | undefined;
  readonly interactionTimeoutMs: number | undefined;
  readonly onChunk: InvokeOptions['onChunk'];
  readonly onPhase: InvokeOptions['onPhase'];
  deadlineMs: number | undefined;
  admit: InvokeOptions['admit'];
  readonly #options: CallOptions;
  readonly #around: CallSurroundings;
  #call: Call | undefined;
  #openForm: string | undefined;

  constructor(
    invocationId: string,
    route: ToolRoute,
    givenArgs: unknown,
    options: CallOptions,
    around: CallSurroundings,
    judged: boolean,
  ) {
    const { defaults, runtime } = around;
    // A policy or a person may look later, and must judge what will run even if the caller reuses its objects.
    const args = judged ? copyForWire(givenArgs, runtime.limits.maxDepth) : givenArgs;
    const meta = judged && options.meta && copyForWire(options.meta, runtime.limits.maxDepth);
    const { sessionId, turnId, toolCallId, cwd } = options;
    const hasContext = (sessionId ?? turnId ?? toolCallId ?? cwd ?? options.meta) !== undefined;
    this.invocationId = invocationId;
    this.registration = route.registration.ref;
    this.binding = route;
    this.args = args;
    this.context = hasContext
      ? { sessionId, turnId, toolCallId, cwd, meta: isRecord(meta) ? meta : options.meta }
      : NO_CONTEXT;
    this.signal = options.signal;
    this.timeoutMs = options.timeoutMs ?? defaults.timeoutMs;
    this.resetTimeoutOnProgress = options.resetTimeoutOnProgress ?? defaults.resetTimeoutOnProgress;
    this.interactionTimeoutMs = options.interactionTimeoutMs ?? defaults.interactionTimeoutMs;
    this.deadlineMs = options.deadlineMs ?? defaults.deadlineMs;
    this.onChunk = options.onChunk;
    this.onPhase = runtime.events.has('call_phase') ? this.#reportPhase : undefined;
    this.#options = options;
    this.#around = around;
  }

  /** The call as the app sees it. Made on first use, since a host with no policy or listener never looks. */
  get call(): Call {
    const {
      invocationId,
      args,
      binding: { info: definition },
    } = this;
    this.#call ??= {
      invocationId,
      tool: definition.name,
      provider: definition.provider,
      args,
      definition,
      ...this.context,
    };
    return this.#call;
  }

  get permissionTimeoutMs(): number {
    return this.#options.permissionTimeoutMs ?? this.#around.defaults.permissionTimeoutMs ?? Infinity;
  }

  /** Makes admission wait for permission, if it is needed, and then for the journal, if there is one. */
  guardAdmission(needsPermission: boolean, journal: SessionSink['journal']): void {
    if (!needsPermission && !journal) return;
    this.admit = async ({ signal }) => {
      const { call, permissionTimeoutMs: timeoutMs } = this;
      if (needsPermission)
        await this.#around.permissions.obtain({
          call,
          handler: this.#handler('onPermission'),
          signal,
          timeoutMs,
        });
      if (!journal || signal.aborted) return;
      await journal(call).catch((cause) => {
        throw new CapabilityError('store_failed', messageOf(cause), { ran: 'no', cause });
      });
    };
  }

  requestInteraction(
    { message, fields = [], url }: FormRequest,
    context: BrokerContext,
  ): AnswerInput | Promise<AnswerInput> {
    const { events, held } = this.#around.runtime;
    const { requester } = this.binding;
    const { invocationId } = this;
    const { interactionId } = context;
    // The answer is checked against these same fields, so nobody may edit them.
    freeze(fields);
    const form: Form =
      url === undefined ? { message, requester, fields } : { message, requester, fields, url };
    const handler = this.#handler('onInteraction');
    this.#openForm = interactionId;
    held.interactions++;
    if (events.has('interaction_request'))
      events.emit('interaction_request', { call: this.call, interactionId, form });
    if (!handler) return { action: 'decline', reason: 'unattended' };
    // Added to rather than copied, since a copy would build the signal.
    return handler(
      form,
      Object.assign(context, { invocationId, sessionId: this.context.sessionId, tool: requester.tool }),
    );
  }

  onFormClosed(answer: Answer | undefined): void {
    const { events, held } = this.#around.runtime;
    const interactionId = this.#openForm;
    if (interactionId === undefined) return;
    this.#openForm = undefined;
    held.interactions--;
    // A copy, since the answer has yet to be sent and has already been checked.
    if (events.has('interaction_resolved')) {
      events.emit('interaction_resolved', {
        call: this.call,
        interactionId,
        answer: structuredClone(answer),
      });
    }
  }

  /** Returns what the caller's handler does, so that the broker can catch an async one that rejects. */
  onProgress(progress: Progress): unknown {
    const { events } = this.#around.runtime;
    if (events.has('call_progress')) events.emit('call_progress', { call: this.call, progress });
    return this.#options.onProgress?.(progress);
  }

  onEnd(outcome: Outcome): void {
    const { events } = this.#around.runtime;
    this.#around.onCallEnded();
    if (events.has('call_ended')) events.emit('call_ended', { call: this.call, ...outcome });
  }

  #reportPhase(phase: CallPhase, timer: 'running' | 'off'): void {
    this.#around.runtime.events.emit('call_phase', { call: this.call, phase, timer });
  }

  /** The call's own handler, else its session's sink, else the host's. */
  #handler<Kind extends keyof Sink>(kind: Kind): Sink[Kind] {
    const { sessionId } = this.context;
    const own: Sink = this.#options;
    const fallback: Sink = this.#around.defaults;
    return (
      own[kind] ??
      (sessionId === undefined ? undefined : this.#around.sinks.get(sessionId)?.[kind]) ??
      fallback[kind]
    );
  }
}
