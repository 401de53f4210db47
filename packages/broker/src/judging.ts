import type { Failure } from '#protocol';
import { dispatch, refusalOf } from './admission.js';
import { finish, PAST_DEADLINE } from './ending.js';
import { type Event, stay, type Transition } from './events.js';
import type { Judging } from './state.js';

/** The provider has not heard of the call, so it is told nothing, and there is no prompt to wait for. */
function turnAway(state: Judging, failure: Failure): Transition {
  const ending = finish(state, { type: 'reject', failure }, false);
  return { ...ending, effects: [{ type: 'abort_prompt', why: failure.detail }, ...ending.effects] };
}

export function whileJudging(state: Judging, event: Event): Transition {
  switch (event.type) {
    case 'judge_allowed':
      return dispatch(
        { ...state.terms, hasAdmitHook: event.hasAdmitHook, canReconcile: event.canReconcile },
        event.frame,
      );
    case 'judge_refused':
      return turnAway(state, refusalOf(event.error));
    case 'cancel':
      return turnAway(state, { code: 'cancelled', detail: event.detail, cause: event.cause });
    case 'deadline':
      return turnAway(state, { code: 'timed_out', detail: PAST_DEADLINE });
    case 'connection_lost':
      return turnAway(state, { code: 'capability_lost', detail: event.detail });
    default:
      return stay(state);
  }
}
