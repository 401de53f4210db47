import type { CallOptions, Host, ToolInfo } from 'capbroker/host';
import type { CallRecord, McpServerEntry, PromptBlock, StopReason } from '#contract';
import type { Caller, Logger, ScheduleTimeout, ToolResult } from '#protocol';
import type { AuthenticateCaller, HttpOptions } from '#transport';
import type { Retain, SessionLimits } from './limits.js';

/** A turn that has ended, as the next ones are told of it. */
export interface PastTurn {
  readonly prompt: string;
  readonly text: string;
  readonly stopReason: StopReason;
  readonly calls: readonly CallRecord[];
  /** The blocks that `prompt` was made of. */
  readonly content?: readonly PromptBlock[];
  /** What it gave to `remember`, in order. */
  readonly notes?: readonly string[];
}

/** One turn, as `runTurn` is given it. What it emits or calls after it has ended is ignored or refused. */
export interface Turn {
  readonly sessionId: string;
  readonly turnId: string;
  /** Whoever sent the prompt. The turn's calls are theirs. */
  readonly caller: Caller;
  readonly cwd: string | undefined;
  readonly model: string | undefined;
  /** `content` as one text. */
  readonly prompt: string;
  readonly content: readonly PromptBlock[];
  /** Oldest first. */
  readonly history: readonly PastTurn[];
  /** As they were when the turn began. They stay callable throughout. */
  readonly tools: readonly ToolInfo[];
  /** Aborts when the turn is cancelled. */
  readonly signal: AbortSignal;
  emitText(text: string): void;
  emitThought(text: string): void;
  /** Stores a note for later turns, which no client sees. The secrets of the turn's calls so far are masked in it. */
  remember?(note: string): void;
  /** Calls one of `tools`. Its forms, permission and progress go to the session, and it ends with the turn. */
  call(name: string, args?: unknown, options?: TurnCallOptions): Promise<ToolResult>;
}

export type TurnCallOptions = Pick<CallOptions, 'signal' | 'timeoutMs' | 'onProgress' | 'meta'> & {
  /** Is told the `callId` by which the session, and later turns, know the call. */
  onStart?(callId: string): void;
};

/** Does the work of a turn. It may resolve with a `StopReason`; a throw ends the turn as `error`. */
export type RunTurn = (turn: Turn) => unknown;

/** The host, where to keep its sessions, and how their turns run. */
export interface SessionsOptions {
  readonly host: Host;
  /** A SQLite file. Default: memory. */
  readonly store?: string;
  /** Background calls, with their forms and permission requests, go on after a restart. It needs `store`. Default: false. */
  readonly durable?: boolean;
  /** Drops the arguments and results of old calls, and remembers their ids. Default: keep everything. */
  readonly retain?: Retain;
  /** Default: `commandTurns`, which needs no model. */
  readonly runTurn?: RunTurn;
  /** The models that a session may choose. The first is the default. Without a list, any name will do. */
  readonly models?: readonly string[];
  /** Throws to refuse a switch of model. */
  checkModel?(model: string, context: { readonly sessionId: string; readonly signal: AbortSignal }): unknown;
  /**
   * Lets `POST /api/sessions` carry `mcpServers`, and so lets any admin start programs. Pass
   * `(server) => connectMcp(host, server)`.
   */
  startMcpServer?(
    server: McpServerEntry & { readonly name: string; readonly sessionId: string },
  ): Promise<{ close(): Promise<void> }>;
  readonly limits?: Partial<SessionLimits>;
  readonly logger?: Logger;
  readonly scheduleTimeout?: ScheduleTimeout;
  readonly now?: () => number;
}

/** Sessions, and where to serve them. */
export interface ServeOptions extends SessionsOptions, HttpOptions {
  /** Lets in users besides the holder of `token`, and says who each is and which roles they have. */
  readonly authenticate?: AuthenticateCaller;
  /** Files to serve with no token, by path, such as the inspector's. */
  readonly pages?: Readonly<Record<string, { readonly type: string; readonly body: string }>>;
}

/** A session server that is listening. */
export interface SessionServer extends AsyncDisposable {
  readonly url: string;
  readonly token: string;
  /** Ends or parks the sessions' work as a restart would, and keeps the sessions. The host stays open. */
  close(): Promise<void>;
}
