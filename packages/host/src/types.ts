import type { CallContext, Timeouts } from 'capbroker/broker';
import type {
  AnswerInput,
  Caller,
  Clock,
  Form,
  GrantScope,
  Limits,
  Log,
  Logger,
  PermissionMode,
  Progress,
  RefusedTool,
  ScheduleTimeout,
  ToolDescriptor,
  ToolResult,
} from '#protocol';

/** A tool that can be called. */
export interface ToolInfo extends Readonly<ToolDescriptor> {
  readonly provider: string;
  readonly offerId: string;
  /** The version of its offer. */
  readonly version: string;
}

/** One connected instance of a provider. */
export interface ProviderInfo {
  readonly name: string;
  readonly instance: string;
  /** Set if the provider is visible to one session alone. */
  readonly sessionId: string | undefined;
  /** `down` while the link waits to be resumed, or an MCP server to be restarted. */
  readonly link: 'up' | 'down';
  readonly tools: readonly string[];
  readonly refused: readonly RefusedTool[];
}

/** How a provider that the host starts or dials is doing. */
export interface ProviderHealth {
  readonly name: string;
  /** One that has `failed` will not be started again. */
  readonly state: 'starting' | 'up' | 'restarting' | 'failed';
  /** Why it is down: for a child, its exit code and last lines of stderr. It quotes the provider, so show it as text. */
  readonly reason?: string;
  /** Set if the provider is visible to one session alone. */
  readonly sessionId?: string;
}

/** A call, as policies, prompts and events see it. */
export interface Call extends CallContext {
  readonly invocationId: string;
  /** The tool's bare name. */
  readonly tool: string;
  readonly provider: string;
  /** As they were when the call was made. Changing them changes nothing that runs. Only a policy sees secrets. */
  readonly args: unknown;
  readonly definition: ToolInfo;
  /** Who asked, if that is known. */
  readonly caller?: Caller;
  /** Set for a call of a service. `tool` is then `serviceId.method`, and `args` is its input. */
  readonly service?: { readonly serviceId: string; readonly version: string; readonly method: string };
}

/** Which call a form belongs to. */
export interface InteractionContext {
  /** Aborts when the form must close unanswered. The handler should then settle, either way. */
  readonly signal: AbortSignal;
  readonly interactionId: string;
  readonly invocationId: string;
  readonly sessionId: string | undefined;
  readonly tool: string;
}

/** Shows a form to a person, and gives their answer. */
export type InteractionHandler = (
  form: Form,
  context: InteractionContext,
) => AnswerInput | Promise<AnswerInput>;

export type PolicyDecision = 'allow' | 'ask' | 'deny';
/** Decides whether a call runs, is refused, or is put to a person. */
export type Policy = (call: Call) => PolicyDecision | Promise<PolicyDecision>;

/**
 * Decides for what it matches. In a name, `*` stands for any text; one left out matches all. A rule for every tool of a
 * provider also decides for its MCP resources and prompts.
 */
export interface Rule {
  readonly provider?: string;
  /** A bare name, `provider/name`, or the name that models and MCP clients see. */
  readonly tool?: string;
  /** In place of `tool`: the URI of an MCP resource, such as `file:///etc/*`. */
  readonly resource?: string;
  /** In place of `tool`: the name of an MCP prompt, written in any way that a tool's may be. */
  readonly prompt?: string;
  /** A condition in CEL over `args`, `tool` and `caller`. One that cannot be evaluated never loosens the outcome. */
  readonly when?: string;
  readonly decision: PolicyDecision;
  /** With `ask`: the ids or roles of those who may say yes. The caller never may, and no grant or mode stands in. */
  readonly approvers?: readonly string[];
}

/** Marks secrets of the tools that it matches, which it names as a `Rule` does. */
export interface SecretRule extends Pick<Rule, 'provider' | 'tool'> {
  /** Paths in the arguments, such as `password` or `users.*.pin`, where `*` is any key or index. */
  readonly args?: readonly string[];
  /** Names of fields in the tool's forms. */
  readonly fields?: readonly string[];
}

/** The answer to a permission prompt. It cannot change the call's arguments. */
export interface Permission {
  readonly decision: 'allow' | 'deny';
  /** How long an allow lasts. Default: `'once'`. */
  readonly scope?: GrantScope;
  /** Binds the grant that `scope` makes to these very arguments. */
  readonly sameArgs?: boolean;
  /** Who decided. */
  readonly approver?: string;
  /** Their roles, for a rule whose `approvers` name one. */
  readonly roles?: readonly string[];
  /** Where they were asked, such as `'terminal'`. */
  readonly surface?: string;
  /** Default: `'person'`. */
  readonly by?: 'person' | 'connector' | 'nobody';
  /** Why. It goes into the audit trail, and a denial's is told to the caller. */
  readonly reason?: string;
}

/** What a permission prompt is told, besides its call. */
export interface PermissionContext {
  /** Aborts when the prompt must close unanswered. */
  readonly signal: AbortSignal;
  /** The rule or the mode that asks. */
  readonly reason?: string;
  /** The ids or roles of those whose yes counts, if the rule names any. */
  readonly approvers?: readonly string[];
}

/** Asks a person whether a call may run. */
export type PermissionHandler = (call: Call, context: PermissionContext) => Permission | Promise<Permission>;

/** Somewhere a person can be asked. */
export interface Sink {
  onInteraction?: InteractionHandler;
  onPermission?: PermissionHandler;
}

/** What stands behind one session. */
export interface SessionSink extends Sink {
  /** Read at each call. */
  readonly permissionMode?: PermissionMode;
  /** Records that a call is about to be admitted. The tool runs only if it resolves. */
  journal?(call: Call): Promise<void>;
}

export interface HostTimeouts extends Timeouts {
  /** How long a permission prompt, or a policy's promise, may take before the call is denied. Default: off. */
  permissionTimeoutMs?: number;
}

/** A host's handlers, rules and limits, and the defaults of its calls. */
export interface HostOptions extends Sink, HostTimeouts {
  /** Decides before anything is sent to the provider. Default: allow. */
  policy?: Policy;
  /** The first that matches a tool decides for it, unless the policy denies the call. */
  rules?: readonly Rule[];
  /** What to mask wherever a call is stored or shown, besides what schemas and forms mark. */
  secrets?: readonly SecretRule[];
  /** For every call that does not say. Default: `'two-step'`. */
  admission?: CallOptions['admission'];
  limits?: Partial<Limits>;
  /** Without one the host is silent. */
  logger?: Logger;
  scheduleTimeout?: ScheduleTimeout;
  now?: () => number;
}

/** Settings and handlers for one call. */
export interface CallOptions extends CallContext, Sink, HostTimeouts {
  /** Who asks, for the rules, the grants and the audit trail. It is not sent to the provider. */
  caller?: Caller;
  /**
   * `'immediate'` lets the tool start as soon as the call arrives, which saves a round trip. The price is that a call
   * lost on its way is `ran: 'maybe'`. One that asks permission, or that a session keeps, takes two steps regardless.
   */
  admission?: 'two-step' | 'immediate';
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Takes a streamed result. Return a promise to slow the tool down. Without it, a stream is gathered into one blob. */
  onChunk?: (chunk: Uint8Array) => unknown;
}

/** The options of a call that an adapter makes for its client. */
export interface AdapterCallOptions extends CallOptions {
  /** Asks the caller itself for permission. It is passed over where a rule names approvers. */
  onConsent?: PermissionHandler;
  /** Whether its own `onInteraction` may be given this form. If not, the session's or the host's is. */
  takesForm?(form: Form): boolean;
  /** Others who cannot be told from this caller may use its session, so no yes lasts for that session. */
  sharesSession?: boolean;
}

/** One call of a service's method. */
export interface ServiceCall
  extends Pick<CallOptions, 'sessionId' | 'signal' | 'timeoutMs' | 'deadlineMs' | 'onProgress'> {
  serviceId: string;
  version: string;
  method: string;
  input?: unknown;
}

/** Whose view of the tools is meant. Without a session, only the providers that everyone sees. */
export interface Scope {
  readonly sessionId?: string;
}

/** The tools as they were at one moment. They stay callable, even if replaced, until it is released. */
export interface ToolSnapshot extends Disposable {
  readonly tools: readonly ToolInfo[];
  call(name: string, args?: unknown, options?: Omit<CallOptions, 'sessionId'>): Promise<ToolResult>;
  release(): void;
}

/** How patiently a host closes. */
export interface CloseOptions {
  /** How long running calls have to finish. Default: 0. */
  readonly drainMs?: number;
  /** With `false`, forms and permission prompts, open or yet to come, end at once as `unattended`. Default: true. */
  readonly waitForPeople?: boolean;
}

/** What the host is holding. All are 0 when it is idle and alone. */
export interface HostStats {
  readonly connections: number;
  readonly invocations: number;
  /** Open forms and permission prompts. */
  readonly interactions: number;
  readonly timers: number;
  readonly bufferedBytes: number;
}

/** What the host lends to something that it owns. */
export interface OwnerContext {
  /** Aborts when the host begins to close. */
  readonly signal: AbortSignal;
  readonly clock: Clock;
  readonly log: Log;
  readonly limits: Limits;
  /** What the host holds against `limits.maxBufferedBytes`. Add the bytes that you queue, and take them off again. */
  readonly budget?: { bufferedBytes: number };
}
