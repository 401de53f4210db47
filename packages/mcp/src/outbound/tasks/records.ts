// A task is a call that its client asks after later. These are the terms in which its record is read.
import type { AdapterCallOptions, GivenPermission, StartedCall, ToolInfo } from '#host';
import type { Answer, CapabilityError, Form, Progress, ToolResult } from '#protocol';
import type { Judged } from '../failure.js';
import type { Awaited } from '../waiting.js';

/** A form or a permission request that waits. */
export type Question =
  | { readonly id: string; readonly form: Form }
  | {
      readonly id: string;
      readonly provider: string;
      readonly tool: string;
      readonly args: unknown;
      readonly approvers?: readonly string[];
      readonly reason?: string;
    };

export type Ending =
  | { readonly error: CapabilityError; readonly call?: Judged }
  /** `result` gives nothing once that is no longer kept. */
  | { readonly isError: boolean; readonly tool: ToolInfo | undefined; result(): ToolResult | undefined };

export interface TaskState {
  readonly taskId: string;
  readonly startedAt: number;
  readonly updatedAt: number;
  readonly progress?: Progress;
  readonly awaited?: Awaited;
  /** What its client could be asked. */
  question(): Question | undefined;
  readonly ending?: Ending;
}

export interface TaskCall {
  readonly name: string;
  readonly args: unknown;
  readonly options: AdapterCallOptions & { readonly sessionId: string };
  /** What its client can be asked. The rest goes to the session's surfaces, or the host's handlers. */
  readonly asks: { readonly forms: boolean; readonly consent: boolean };
  /** Whether it belongs in its person's list of tasks. */
  readonly isListed: boolean;
}

export interface BegunTask extends StartedCall {
  readonly taskId: string;
  readonly startedAt: number;
  /** Resolves once `get` would find it. Until this is called, nothing need be kept for that. */
  announce(): Promise<unknown>;
  /** Resolves when it no longer needs its session. */
  readonly over: Promise<unknown>;
}

/** Where tasks are kept. `person` is the id of a caller, and another person's task is not found. */
export interface TaskRecords {
  /** How long after its start a task is forgotten, if that goes by time alone. */
  readonly ttlMs: number | null;
  begin(call: TaskCall): BegunTask;
  get(taskId: string, person: string | undefined): TaskState | undefined;
  /** Newest first, from the task after the one that `after` names. */
  list(person: string | undefined, after: string | undefined, limit: number): TaskState[];
  /** Calls back when the task may have changed, until the returned function is called. */
  watch(taskId: string, callback: () => void): () => void;
  /** Does nothing if that question no longer waits. */
  answer(taskId: string, questionId: string, answer: Answer): unknown;
  decide(taskId: string, questionId: string, permission: GivenPermission): unknown;
  cancel(taskId: string): void;
  /** Cancels the tasks that cannot outlast the gateway. */
  close?(): void;
}
