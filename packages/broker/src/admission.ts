import { CapabilityError, type Failure, type FrameOf, messageOf, Refused } from '#protocol';
import { fail, finish, violation } from './ending.js';
import { START_EXECUTION_TIMER, STOP_TIMER, say, type Transition } from './events.js';
import type { Admitting, Dispatched, Running, Terms } from './state.js';

/** Sends a call. It is the first transition of one that need not wait to be judged. */
export function dispatch(terms: Terms, frame: FrameOf<'call' | 'service_call'>): Transition {
  const admitted = frame.kind === 'client.capability.call' && frame.admitted === true;
  const isDurable = frame.kind === 'client.capability.call' && frame.durable === true;
  return {
    state: { phase: 'dispatched', terms: isDurable ? { ...terms, isDurable } : terms, admitted },
    effects: [START_EXECUTION_TIMER, { type: 'send', frame }],
  };
}

export function onAccepted(state: Dispatched): Transition {
  if (!state.terms.hasAdmitHook) return admit(state);
  return { state: { phase: 'admitting', terms: state.terms }, effects: [STOP_TIMER, { type: 'run_admit' }] };
}

/** The commit point. From here the tool may run, even if this frame's write fails: a replay can deliver it. */
export function admit(state: Dispatched | Admitting): Transition {
  return {
    state: { phase: 'accepted', terms: state.terms, forms: 0, incoming: undefined },
    effects: [START_EXECUTION_TIMER, say(state, 'client.capability.admitted')],
  };
}

/** What the rejection of a `judge` or `admit` hook makes of the call. */
export function refusalOf(cause: unknown): Failure {
  if (cause instanceof Refused) return cause.failure;
  const detail = messageOf(cause);
  if (cause instanceof CapabilityError && cause.code === 'store_failed') {
    return { code: cause.code, ran: 'no', detail, cause };
  }
  return { code: 'denied', detail, cause };
}

export function onRefused(state: Admitting, error: unknown): Transition {
  return finish(state, { type: 'reject', failure: refusalOf(error) });
}

/** A provider's word that the tool did nothing. A code of its own becomes `provider_rejected`. */
function turnedDown({ code, message }: FrameOf<'rejected' | 'not_begun'>): Failure {
  const known = code === 'invalid_arguments' || code === 'provider_overloaded' || code === 'unknown_tool';
  return { code: known ? code : 'provider_rejected', detail: messageOf(message) };
}

export function onRejected(state: Dispatched, frame: FrameOf<'rejected'>): Transition {
  return fail(state, turnedDown(frame), 'finished');
}

/** The provider hands its admission back unused. Part of a result is proof that it did use it. */
export function onNotBegun(state: Running, frame: FrameOf<'not_begun'>): Transition {
  if (state.incoming) return violation(state, 'not_begun came after result_start');
  const { code, message } = frame;
  const failure: Failure =
    code === 'capability_lost' ? { code, detail: messageOf(message) } : turnedDown(frame);
  return fail(state, failure, 'finished');
}
