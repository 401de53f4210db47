import type {
  Answer,
  AnswerInput,
  Budget,
  CapabilityError,
  FormRequest,
  HostFrame,
  HostPathAccess,
  Limits,
  Logger,
  Progress,
  ScheduleTimeout,
  ToolDescriptor,
  ToolResult,
} from '#protocol';
import type { State } from './state.js';

/** Names one version of one connection's tools. */
export interface RegistrationRef {
  readonly connectionId: string;
  readonly registrationId: string;
}

/** Sends frames to one provider. */
export interface FrameSender {
  /** Rejecting with an `UnsendableError` promises that the frame did not leave. */
  send(frame: HostFrame): Promise<void>;
  /** The optional parts of the protocol that both ends have. */
  readonly features?: readonly string[];
}

/** How a broker reaches its connections and its clock. */
export interface BrokerOptions {
  /** The way to a provider, or undefined if that connection is gone. */
  senderFor(connectionId: string): FrameSender | undefined;
  /** The last call on this registration has let go of it. */
  onRegistrationIdle?(registration: RegistrationRef): void;
  scheduleTimeout?: ScheduleTimeout;
  limits?: Partial<Limits>;
  /** Hears of callbacks that threw. */
  logger?: Logger;
  /** Counts unfinished results toward `maxBufferedBytes` together with whatever else shares it. */
  budget?: Budget;
}

/** Where a call stands. To an observer, a stream that waits only for its consumer is still `chunked`. */
export type CallPhase = Exclude<
  State['phase'],
  'judging' | 'detached' | 'draining' | 'settled' | 'parked' | 'ended'
>;

/** How a call ended. */
export type Outcome = { readonly result: ToolResult } | { readonly error: CapabilityError };

/** What a provider has since said of a call that ended as `outcome_unknown`. */
export interface Reconciliation {
  readonly ran: 'yes' | 'no';
  /** Left out if it was too large for one message, or was a stream. */
  readonly result?: ToolResult;
  readonly error?: CapabilityError;
}

/** Bounds on a call, in milliseconds. `Infinity` turns one off. */
export interface Timeouts {
  /** The provider's time. It never counts a person's, and starts afresh after each form. Default: 150 s. */
  timeoutMs?: number;
  /** Start `timeoutMs` afresh whenever the tool reports progress. */
  resetTimeoutOnProgress?: boolean;
  /** How long a form stays open before the tool is told `{ action: 'cancel', reason: 'timed_out' }`. Default: off. */
  interactionTimeoutMs?: number;
  /** The whole call, people's time included. Default: off. */
  deadlineMs?: number;
}

export interface InvocationOptions extends Timeouts {
  registration: RegistrationRef;
  /** Must never have been used before. By default the broker makes one. */
  invocationId?: string;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Takes a stream's bytes. The next chunk waits until a returned promise resolves. */
  onChunk?(chunk: Uint8Array): unknown;
  /** For a call whose provider is away. It runs before all else, and `registration` and `binding` are read when it resolves. */
  locate?(context: { readonly signal: AbortSignal }): Promise<void>;
  /** Runs before anything is sent. The call goes on only if it resolves, and `admit` is read then. `signal` aborts if the call ends. */
  judge?(context: { readonly signal: AbortSignal }): Promise<void>;
  /** Runs after the provider accepts. The tool is admitted only if it resolves. */
  admit?(context: { readonly signal: AbortSignal }): Promise<void>;
  /** Shows a form. It must close the form and settle when `signal` aborts. */
  requestInteraction?(
    form: FormRequest,
    context: { readonly signal: AbortSignal; readonly interactionId: string },
    origin: { readonly form: number; readonly askedAs: string },
  ): AnswerInput | Promise<AnswerInput>;
  /** The call has changed phase, or its execution timer has stopped or started. */
  onPhase?(phase: CallPhase, timer: 'running' | 'off'): void;
  /** The open form is over. `answer` is what the tool is told; there is none if the form was withdrawn. */
  onFormClosed?(answer: Answer | undefined): void;
  /** Called just before the call's promise settles. */
  onEnd?(outcome: Outcome): void;
  /** Hears, at most once, what became of a call whose outcome was unknown. Without it, the provider is not asked. */
  onReconciled?(reconciliation: Reconciliation): void;
  /** Makes the call durable. It must resolve once what `onEnd` or `onReconciled` was last told is on disk. */
  kept?: () => Promise<unknown> | undefined;
  /** A durable call is left for a later life of the host. Nothing more is reported, and its promise never settles. */
  onParked?(): void;
}

/** Where a call comes from. It is passed on to the tool. */
export interface CallContext {
  readonly sessionId?: string;
  readonly turnId?: string;
  readonly toolCallId?: string;
  /** Sent only to an offer whose `hostPathAccess` is `'cwd'`. */
  readonly cwd?: string;
  readonly meta?: Record<string, unknown>;
}

/** The tool that a call goes to, and the terms of its offer. */
export interface Binding {
  readonly offerId: string;
  readonly hostPathAccess: HostPathAccess;
  readonly descriptor: ToolDescriptor;
}

/** One call of a tool. */
export interface InvokeOptions extends InvocationOptions {
  /** With `'immediate'` and no `admit` hook, any tool is admitted in the `call` frame, as a `readOnly` one is. */
  admission?: 'two-step' | 'immediate';
  binding: Binding;
  args: unknown;
  context?: CallContext;
}

/** One call of a service's method. */
export interface InvokeServiceOptions extends InvocationOptions {
  serviceId: string;
  version: string;
  method: string;
  input?: unknown;
}
