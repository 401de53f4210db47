import type { CallPhase, Outcome } from 'capbroker/broker';
import type { Answer, Form, Progress } from '#protocol';
import type { Decision } from '../permissions/decision.js';
import type { Target } from './target.js';

/** Everything that can happen to the record of a call. `started` is always first, and `ended` last. */
export type CallChange =
  | { readonly type: 'started' }
  /** Its provider was restarting, and is back. The tool may have changed meanwhile. */
  | { readonly type: 'rerouted'; readonly target: Target }
  | { readonly type: 'phase'; readonly phase: CallPhase; readonly timer: 'running' | 'off' }
  /** It is being judged, and will have a decision before it ends. This comes again, with `asked`, if that is to ask. */
  | { readonly type: 'judging'; readonly asked?: Decision }
  | { readonly type: 'permission_asked'; readonly asked: Decision }
  /** It may run, or it may not. With an `ending`, this also closes the permission request. */
  | { readonly type: 'decided'; readonly decision: Decision<'allow' | 'deny'> }
  /** Nothing but its journals stands between the call and its tool. */
  | { readonly type: 'admitted' }
  | { readonly type: 'progress'; readonly progress: Progress }
  | { readonly type: 'form_opened'; readonly interactionId: string; readonly form: Form }
  /** There is no `answer` if the form was withdrawn. */
  | { readonly type: 'form_closed'; readonly interactionId: string; readonly answer: Answer | undefined }
  /** `isShared` says that the app gets this same result, and may alter it. */
  | { readonly type: 'ended'; readonly outcome: Outcome; readonly isShared: boolean };
