import type { Failure, FormRequest, FrameOf, HostFrame, ProviderFrame, ToolResult } from '#protocol';
import type { State } from './state.js';

/** A call has at most one of these running. Starting one stops the other. */
export type CallTimer = 'execution' | 'interaction' | 'withdrawal';

/** Everything that can happen to a call. `form` is a form's number within the call. */
export type Event =
  /** `spareBytes` is what the host may still buffer. */
  | { readonly type: 'frame'; readonly frame: ProviderFrame; readonly spareBytes: number }
  | { readonly type: 'malformed_frame'; readonly problem: string }
  | {
      readonly type: 'judge_allowed';
      readonly frame: FrameOf<'call' | 'service_call'>;
      readonly hasAdmitHook: boolean;
      readonly canReconcile?: boolean;
    }
  | { readonly type: 'judge_refused'; readonly error: unknown }
  | { readonly type: 'admit_allowed' }
  | { readonly type: 'admit_refused'; readonly error: unknown }
  | { readonly type: 'answered'; readonly form: number; readonly answer: unknown }
  | { readonly type: 'handler_failed'; readonly form: number; readonly error: unknown }
  /** Nobody is left to answer. */
  | { readonly type: 'form_dismissed' }
  | { readonly type: 'answer_written'; readonly form: number }
  | { readonly type: 'answer_write_failed'; readonly form: number; readonly error: unknown }
  | { readonly type: 'write_failed'; readonly kind: HostFrame['kind']; readonly error: unknown }
  | { readonly type: 'chunk_consumed' }
  | { readonly type: 'consumer_failed'; readonly error: unknown }
  | { readonly type: 'timer'; readonly timer: CallTimer }
  | { readonly type: 'deadline' }
  | { readonly type: 'cancel'; readonly detail: string; readonly cause?: unknown }
  | { readonly type: 'connection_lost'; readonly detail: string }
  /** The host is stopping, and has the call in its store. */
  | { readonly type: 'park' }
  /** The same instance of its provider, on the link that the call now has, says that it holds it. */
  | { readonly type: 'held' }
  /** What the caller was last told is on disk. */
  | { readonly type: 'kept' }
  /** Nothing more will be heard of a settled call. */
  | { readonly type: 'abandon' };

/** What the driver must do, in order, once it has stored the next state. */
export type Effect =
  | { readonly type: 'send'; readonly frame: HostFrame }
  /** Send, and report how the write went. */
  | { readonly type: 'deliver_answer'; readonly form: number; readonly frame: FrameOf<'interaction_result'> }
  | { readonly type: 'start_timer'; readonly timer: CallTimer }
  | { readonly type: 'stop_timer' }
  | { readonly type: 'run_admit' }
  /** `askedAs` is the provider's id for it. */
  | {
      readonly type: 'open_form';
      readonly form: number;
      readonly request: FormRequest;
      readonly askedAs: string;
    }
  /** Abort the signal of the open form, or of the `locate`, `judge` or `admit` hook. */
  | { readonly type: 'abort_prompt'; readonly why: string }
  | { readonly type: 'report_progress'; readonly frame: FrameOf<'progress'> }
  | { readonly type: 'start_gathering'; readonly start: FrameOf<'result_start'> }
  | { readonly type: 'gather'; readonly data: Uint8Array }
  | { readonly type: 'feed_consumer'; readonly data: Uint8Array }
  /** The call no longer needs its connection or its registration. */
  | { readonly type: 'let_go' }
  | { readonly type: 'resolve'; readonly result: ToolResult }
  | { readonly type: 'resolve_gathered' }
  | { readonly type: 'reject'; readonly failure: Failure }
  | { readonly type: 'report_reconciled'; readonly frame: FrameOf<'reconciled'> }
  /** Raise `kept` once what was just reported is on disk. */
  | { readonly type: 'await_kept' };

/** A call's next state, and what must be done once that is stored. */
export interface Transition {
  readonly state: State;
  readonly effects: readonly Effect[];
}

export const START_EXECUTION_TIMER: Effect = { type: 'start_timer', timer: 'execution' };
export const STOP_TIMER: Effect = { type: 'stop_timer' };

export function stay(state: State): Transition {
  return { state, effects: [] };
}

/** Sends a frame that has nothing in it but the call's id. */
export function say(
  { terms }: State,
  kind: FrameOf<'admitted' | 'cancel' | 'release' | 'park' | 'inquire'>['kind'],
): Effect {
  return { type: 'send', frame: { kind, invocationId: terms.invocationId } };
}
