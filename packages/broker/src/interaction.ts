import {
  type Answer,
  checkAnswer,
  describeIssues,
  type Failure,
  type Field,
  type FrameOf,
  messageOf,
} from '#protocol';
import { fail, overLimit, violation } from './ending.js';
import { type Effect, START_EXECUTION_TIMER, type Transition } from './events.js';
import { carryOn } from './result.js';
import type { AwaitingInteraction, DeliveringInteractionResult, Running } from './state.js';

export function onFormRequested(
  state: Running,
  { interactionId, request }: FrameOf<'interaction_request'>,
): Transition {
  const { terms, incoming } = state;
  const misuse = (detail: string) => fail(state, { code: 'provider_failed', detail }, 'working');
  if (state.phase === 'awaiting_interaction') return misuse('it asked a second form while one was open');
  if (!terms.hasFormHandler) return misuse('it asked a form, and this call has no handler for forms');
  if (incoming && !incoming.flow) return violation(state, 'a form came in the middle of a finished result');

  const forms = state.forms + 1;
  const fields = request.fields ?? [];
  if (forms > terms.limits.maxFormsPerCall) return overLimit(state, 'the number of forms', 'maxFormsPerCall');
  if (fields.length > terms.limits.maxFormFields)
    return overLimit(state, `a form of ${fields.length} fields`, 'maxFormFields');
  return {
    state: { phase: 'awaiting_interaction', terms, forms, incoming, interactionId, fields },
    // The execution timer gives way to the form's own, which is off unless the caller set one.
    effects: [
      { type: 'start_timer', timer: 'interaction' },
      { type: 'open_form', form: forms, request, askedAs: interactionId },
    ],
  };
}

export function deliver(state: AwaitingInteraction, result: Answer, ...first: Effect[]): Transition {
  const { terms, forms, incoming, interactionId } = state;
  const { invocationId } = terms;
  const frame = {
    kind: 'client.capability.interaction_result',
    invocationId,
    interactionId,
    result,
  } as const;
  return {
    state: { phase: 'delivering_interaction_result', terms, forms, incoming },
    effects: [...first, START_EXECUTION_TIMER, { type: 'deliver_answer', form: forms, frame }],
  };
}

/** The handler has ended, so there is nothing to withdraw. */
function failWithFormClosed({ terms, forms }: AwaitingInteraction, failure: Failure): Transition {
  return fail({ phase: 'accepted', terms, forms, incoming: undefined }, failure, 'working');
}

export function answerOf(fields: readonly Field[], given: unknown): Answer | Failure {
  const checked = checkAnswer(fields, given);
  if ('answer' in checked) return checked.answer;
  return {
    code: 'invalid_answer',
    detail: `the answer does not fit the form: ${describeIssues(checked.issues)}`,
  };
}

export function onAnswered(state: AwaitingInteraction, given: unknown): Transition {
  const answer = answerOf(state.fields, given);
  return 'code' in answer ? failWithFormClosed(state, answer) : deliver(state, answer);
}

export const handlerFailure = (cause: unknown): Failure => ({
  code: 'interaction_failed',
  detail: `the form could not be shown: ${messageOf(cause)}`,
  cause,
});

export function onHandlerFailed(state: AwaitingInteraction, cause: unknown): Transition {
  return failWithFormClosed(state, handlerFailure(cause));
}

/** What the tool is told of a form that has expired, and how that is closed. */
export const EXPIRED: [Answer, Effect] = [
  Object.freeze({ action: 'cancel', reason: 'timed_out' }),
  { type: 'abort_prompt', why: 'nobody answered within interactionTimeoutMs' },
];

export function onFormExpired(state: AwaitingInteraction): Transition {
  return deliver(state, ...EXPIRED);
}

export function onFormDismissed(state: AwaitingInteraction): Transition {
  const abort: Effect = { type: 'abort_prompt', why: 'nobody is left to answer' };
  return deliver(state, { action: 'decline', reason: 'unattended' }, abort);
}

export function onFormWithdrawn(state: AwaitingInteraction): Transition {
  return carryOn(state, state.incoming, { type: 'abort_prompt', why: 'the tool withdrew the form' });
}

export function onAnswerWritten(state: DeliveringInteractionResult): Transition {
  return carryOn(state, state.incoming);
}
