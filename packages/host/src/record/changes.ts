import type { CallPhase, Outcome, Reconciliation } from 'capbroker/broker';
import type { Answer, Form, Progress } from '#protocol';
import type { Decision } from '../permissions/decision.js';
import type { Target } from './target.js';

/** Everything that can happen to the record of a call. `started` is first. `parked` or `ended` is last, but for `reconciled`. */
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
  /** It is the call's form number `count`. `askedAs` is the provider's id for it, if `form` is enough to open it again. */
  | {
      readonly type: 'form_opened';
      readonly interactionId: string;
      readonly form: Form;
      readonly count: number;
      readonly askedAs: string | undefined;
    }
  /** There is no `answer` if the form was withdrawn. */
  | { readonly type: 'form_closed'; readonly interactionId: string; readonly answer: Answer | undefined }
  /** `isShared` says that the app gets this same result, and may alter it. */
  | { readonly type: 'ended'; readonly outcome: Outcome; readonly isShared: boolean }
  /** It is left, with its prompt, for the host's next life. */
  | { readonly type: 'parked' }
  /** Its outcome was unknown, and its provider has now said what happened. */
  | { readonly type: 'reconciled'; readonly reconciliation: Reconciliation };
