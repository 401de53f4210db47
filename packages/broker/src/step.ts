import {
  DetailedError,
  type Failure,
  type FrameOf,
  messageOf,
  type ProviderFrame,
  UnsendableError,
  unsendable,
} from '#protocol';
import { admit, onAccepted, onNotBegun, onRefused, onRejected } from './admission.js';
import { park, whileDetached } from './durable.js';
import { fail, finishWithdrawal, interrupt, LET_GO, PAST_DEADLINE, violation } from './ending.js';
import { type Effect, type Event, START_EXECUTION_TIMER, say, stay, type Transition } from './events.js';
import {
  onAnswered,
  onAnswerWritten,
  onFormDismissed,
  onFormExpired,
  onFormRequested,
  onFormWithdrawn,
  onHandlerFailed,
} from './interaction.js';
import { whileJudging } from './judging.js';
import { isWithheld, onChunk, onChunkConsumed, onResult, onResultEnd, onResultStart } from './result.js';
import { whileSettled } from './settled.js';
import {
  type Draining,
  type Live,
  PERMISSION_PROMPT,
  type Running,
  type State,
  type Withdrawing,
} from './state.js';

/** All the rules of a call: what an event makes of a state, and what must be done about it. Pure. */
export function step(state: State, event: Event): Transition {
  if (state.phase === 'ended' || state.phase === 'parked') return stay(state);
  if (state.phase === 'settled') return whileSettled(state, event);
  if (state.phase === 'withdrawing') return whileWithdrawing(state, event);
  if (event.type === 'park' && state.phase !== 'draining') return park(state);
  if (state.phase === 'judging') return whileJudging(state, event);
  if (state.phase === 'detached') return whileDetached(state, event);

  switch (event.type) {
    case 'cancel':
      return interrupt(state, 'cancelled', event.detail, event.cause);
    case 'deadline':
      return interrupt(state, 'timed_out', PAST_DEADLINE);
    case 'consumer_failed':
      return interrupt(state, 'delivery_failed', `onChunk failed: ${messageOf(event.error)}`, event.error);
    default:
      return state.phase === 'draining' ? whileDraining(state, event) : whileLive(state, event);
  }
}

/** The first cause of an ending wins, so all that matters now is when the prompt closes. */
function whileWithdrawing(state: Withdrawing, event: Event): Transition {
  switch (event.type) {
    case 'admit_allowed':
    case 'admit_refused':
      return state.prompt === PERMISSION_PROMPT ? finishWithdrawal(state) : stay(state);
    case 'answered':
    case 'handler_failed':
      return state.prompt === event.form ? finishWithdrawal(state) : stay(state);
    case 'timer':
      return event.timer === 'withdrawal' ? finishWithdrawal(state) : stay(state);
    case 'connection_lost':
      return stay({ ...state, connected: false });
    case 'held':
      return stay({ ...state, connected: true });
    default:
      return stay(state);
  }
}

function whileDraining(state: Draining, event: Event): Transition {
  // Its `release` was lost with the link.
  if (event.type === 'held') return { state, effects: [say(state, 'client.capability.release'), LET_GO] };
  return event.type === 'chunk_consumed' ? onChunkConsumed(state) : stay(state);
}

/** An event about a form counts only in the phase that waits for it, and only for the latest form. */
function whileLive(state: Live, event: Event): Transition {
  const { phase } = state;
  switch (event.type) {
    case 'frame':
      return onFrame(state, event.frame, event.spareBytes);
    case 'malformed_frame':
      return violation(state, event.problem);
    case 'connection_lost':
      return interrupt(state, 'connection_lost', event.detail);
    case 'write_failed':
      return onWriteFailed(state, event);
    case 'admit_allowed':
      return phase === 'admitting' ? admit(state) : stay(state);
    case 'admit_refused':
      return phase === 'admitting' ? onRefused(state, event.error) : stay(state);
    case 'answered':
      return phase === 'awaiting_interaction' && state.forms === event.form
        ? onAnswered(state, event.answer)
        : stay(state);
    case 'handler_failed':
      return phase === 'awaiting_interaction' && state.forms === event.form
        ? onHandlerFailed(state, event.error)
        : stay(state);
    case 'form_dismissed':
      return phase === 'awaiting_interaction' ? onFormDismissed(state) : stay(state);
    case 'answer_written':
      return phase === 'delivering_interaction_result' && state.forms === event.form
        ? onAnswerWritten(state)
        : stay(state);
    case 'answer_write_failed':
      return phase === 'delivering_interaction_result' && state.forms === event.form
        ? interrupt(
            state,
            'delivery_failed',
            `the answer could not be sent: ${messageOf(event.error)}`,
            event.error,
          )
        : stay(state);
    case 'chunk_consumed':
      return phase === 'dispatched' || phase === 'admitting' ? stay(state) : onChunkConsumed(state);
    case 'timer':
      if (event.timer === 'interaction' && phase === 'awaiting_interaction') return onFormExpired(state);
      return event.timer === 'execution' && executionTimerRuns(state)
        ? interrupt(state, 'timed_out', 'the provider took longer than timeoutMs')
        : stay(state);
    default:
      return stay(state);
  }
}

/** Whether the call is on the provider's time, as opposed to a person's or the caller's own. */
export function executionTimerRuns(state: State): boolean {
  if (state.phase === 'chunked') return !isWithheld(state.incoming);
  return (
    state.phase === 'dispatched' ||
    state.phase === 'accepted' ||
    state.phase === 'delivering_interaction_result'
  );
}

function onWriteFailed(
  state: Live,
  { kind, error: cause }: Extract<Event, { type: 'write_failed' }>,
): Transition {
  const isCall = kind === 'client.capability.call' || kind === 'client.capability.service_call';
  // The provider's reply proves that the call arrived, whatever the write reports afterwards.
  if (isCall && state.phase !== 'dispatched') return stay(state);
  if (isCall && cause instanceof UnsendableError) return fail(state, unsendable(cause), 'gone');
  return interrupt(state, 'delivery_failed', `a write to the provider failed: ${messageOf(cause)}`, cause);
}

function outOfOrder(state: Live, { kind }: ProviderFrame): Transition {
  return violation(state, `${kind} came while the call was ${state.phase}`);
}

function onFrame(state: Live, frame: ProviderFrame, spareBytes: number): Transition {
  // They are about a call that is over or away, so they can only be left from before it was sent again.
  if (frame.kind === 'client.capability.held' || frame.kind === 'client.capability.reconciled')
    return stay(state);
  if (state.phase === 'admitting') return outOfOrder(state, frame);
  if (state.phase !== 'dispatched') return onToolFrame(state, frame, spareBytes);
  if (frame.kind === 'client.capability.rejected') return onRejected(state, frame);
  if (state.admitted) {
    return onToolFrame(
      { phase: 'accepted', terms: state.terms, forms: 0, incoming: undefined },
      frame,
      spareBytes,
    );
  }
  return frame.kind === 'client.capability.accepted' ? onAccepted(state) : outOfOrder(state, frame);
}

function onToolFrame(
  state: Running,
  frame: Exclude<ProviderFrame, FrameOf<'held' | 'reconciled'>>,
  spareBytes: number,
): Transition {
  const formIsOpen = state.phase === 'awaiting_interaction';
  switch (frame.kind) {
    case 'client.capability.accepted':
    case 'client.capability.rejected':
      return outOfOrder(state, frame);
    case 'client.capability.failed': {
      const detail = messageOf(frame.message);
      if (frame.outcomeUnknown)
        return fail(state, { code: 'outcome_unknown', reason: 'connection_lost', detail }, 'finished');
      const more = frame.meta && { cause: new DetailedError(detail, frame.meta) };
      return fail(state, { code: 'provider_failed', detail, ...more }, 'finished');
    }
    case 'client.capability.not_begun':
      return onNotBegun(state, frame);
    case 'client.capability.progress': {
      const report: Effect = { type: 'report_progress', frame };
      const restarts = state.terms.resetTimeoutOnProgress && executionTimerRuns(state);
      return { state, effects: restarts ? [START_EXECUTION_TIMER, report] : [report] };
    }
    case 'client.capability.interaction_request':
      return onFormRequested(state, frame);
    case 'client.capability.interaction_withdrawn':
      // A withdrawal of any other form crossed its answer on the wire.
      return formIsOpen && state.interactionId === frame.interactionId ? onFormWithdrawn(state) : stay(state);
  }
  if (formIsOpen) {
    const finished =
      frame.kind === 'client.capability.result' || frame.kind === 'client.capability.result_end';
    const failure: Failure = { code: 'provider_failed', detail: 'it sent its result while a form was open' };
    return fail(state, failure, finished ? 'finished' : 'working');
  }
  switch (frame.kind) {
    case 'client.capability.result':
      return onResult(state, frame);
    case 'client.capability.result_start':
      return onResultStart(state, frame);
    case 'client.capability.result_chunk':
      return onChunk(state, frame, spareBytes);
    case 'client.capability.result_end':
      return onResultEnd(state, frame);
  }
}
