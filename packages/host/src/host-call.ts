import type { CallPhase, InvokeOptions, Outcome, RegistrationRef } from 'capbroker/broker';
import {
  type Answer,
  type AnswerInput,
  type Form,
  type FormRequest,
  isRecord,
  type Progress,
} from 'capbroker/protocol';
import { copyForWire } from './copy.js';
import { askPermission } from './permission.js';
import type { ToolRoute } from './registration.js';
import type { Runtime } from './runtime.js';
import type { Call, CallOptions, HostOptions, InteractionContext, Sink } from './types.js';

/** What a call needs of the host around it. */
export interface CallSurroundings {
  readonly runtime: Runtime;
  readonly defaults: HostOptions;
  readonly sinks: ReadonlyMap<string, Sink>;
  onCallEnded(): void;
}

type BrokerContext = { readonly signal: AbortSignal; readonly interactionId: string };

/** Passes the broker's signal on without building it. The getter is an own property, so it survives a spread. */
class FormContext implements InteractionContext {
  declare readonly signal: AbortSignal;
  readonly interactionId: string;
  readonly invocationId: string;
  readonly sessionId: string | undefined;
  readonly tool: string;
  readonly #source: BrokerContext;

  static readonly #signal = {
    enumerable: true,
    get(this: FormContext) {
      return this.#source.signal;
    },
  };

  constructor(source: BrokerContext, call: Call) {
    this.#source = source;
    this.interactionId = source.interactionId;
    this.invocationId = call.invocationId;
    this.sessionId = call.sessionId;
    this.tool = call.tool;
    Object.defineProperty(this, 'signal', FormContext.#signal);
  }
}

/** One call as the host hands it to the broker: its settings, and the way from it to a person and to the app's listeners. */
export class HostCall implements InvokeOptions {
  readonly invocationId: string;
  readonly registration: RegistrationRef;
  readonly binding: ToolRoute;
  readonly args: unknown;
  readonly context: Call;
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
  #openForm: string | undefined;

  constructor(
    invocationId: string,
    route: ToolRoute,
    givenArgs: unknown,
    options: CallOptions,
    around: CallSurroundings,
  ) {
    const { defaults, runtime } = around;
    const { sessionId, turnId, toolCallId, cwd } = options;
    // A policy or a person may look later, and must judge what will run even if the caller reuses its objects.
    const args = defaults.policy ? copyForWire(givenArgs, runtime.limits.maxDepth) : givenArgs;
    const copiedMeta = defaults.policy && options.meta && copyForWire(options.meta, runtime.limits.maxDepth);
    const meta = isRecord(copiedMeta) ? copiedMeta : options.meta;
    const { info: definition } = route;
    const { name: tool, provider } = definition;
    this.invocationId = invocationId;
    this.registration = route.registration.ref;
    this.binding = route;
    this.args = args;
    this.context = {
      invocationId,
      tool,
      provider,
      args,
      definition,
      sessionId,
      turnId,
      toolCallId,
      cwd,
      meta,
    };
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

  get permissionTimeoutMs(): number {
    return this.#options.permissionTimeoutMs ?? this.#around.defaults.permissionTimeoutMs ?? Infinity;
  }

  /** Makes admission wait for a person's yes. */
  requirePermission(): void {
    this.admit = ({ signal }) => {
      const prompt = {
        call: this.context,
        handler: this.#handler('onPermission'),
        signal,
        timeoutMs: this.permissionTimeoutMs,
      };
      return askPermission(prompt, this.#around.runtime);
    };
  }

  requestInteraction(
    { message, fields: asked = [], url }: FormRequest,
    source: BrokerContext,
  ): AnswerInput | Promise<AnswerInput> {
    const { context: call } = this;
    const { events, held } = this.#around.runtime;
    const { interactionId } = source;
    // A copy, since the answer is checked against the original.
    const fields = structuredClone(asked);
    const requester = { name: call.provider, provider: call.provider, tool: call.tool };
    const form: Form =
      url === undefined ? { message, requester, fields } : { message, requester, fields, url };
    const handler = this.#handler('onInteraction');
    this.#openForm = interactionId;
    held.interactions++;
    events.emit('interaction_request', { call, interactionId, form });
    return handler
      ? handler(form, new FormContext(source, call))
      : { action: 'decline', reason: 'unattended' };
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
        call: this.context,
        interactionId,
        answer: structuredClone(answer),
      });
    }
  }

  /** Returns what the caller's handler does, so that the broker can catch an async one that rejects. */
  onProgress(progress: Progress): unknown {
    this.#around.runtime.events.emit('call_progress', { call: this.context, progress });
    return this.#options.onProgress?.(progress);
  }

  onEnd(outcome: Outcome): void {
    const { events } = this.#around.runtime;
    this.#around.onCallEnded();
    if (events.has('call_ended')) events.emit('call_ended', { call: this.context, ...outcome });
  }

  #reportPhase(phase: CallPhase, timer: 'running' | 'off'): void {
    this.#around.runtime.events.emit('call_phase', { call: this.context, phase, timer });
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
