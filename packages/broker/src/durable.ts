// A call that outlives its host: how one life leaves it, and how the next takes it up.
import type { Answer, FormRequest } from '#protocol';
import { fail, interrupt, LET_GO, PAST_DEADLINE } from './ending.js';
import { type Effect, type Event, STOP_TIMER, say, stay, type Transition } from './events.js';
import { answerOf, deliver, EXPIRED, handlerFailure } from './interaction.js';
import { carryOn } from './result.js';
import { type Detached, isCommitted, type Judging, type Live, type Terms } from './state.js';

/** What a store has of a call that was admitted in an earlier life of the host. */
export interface Past {
  /** Its outcome was unknown, and nothing is left but to ask its provider. */
  readonly isInDoubt?: boolean;
  /** How many forms it has raised. */
  readonly forms: number;
  /** The last of them, by the provider's id, unless that was withdrawn. It is open if it has no `answer`. */
  readonly form?: { readonly askedAs: string; readonly request: FormRequest; readonly answer?: Answer };
}

/** A call can be left for the next life if it has not been admitted, or if its provider will hold it. */
export function park(state: Judging | Live | Detached): Transition {
  const { terms, phase } = state;
  if (phase !== 'judging' && isCommitted(state) && !terms.isDurable) return stay(state);
  const isSent = phase !== 'judging' && phase !== 'detached';
  const told = isSent
    ? [say(state, terms.isDurable ? 'client.capability.park' : 'client.capability.release')]
    : [];
  return {
    state: { phase: 'parked', terms },
    effects: [STOP_TIMER, ...told, { type: 'abort_prompt', why: 'the host is stopping' }, LET_GO],
  };
}

/** The first transition of a call that was admitted in an earlier life. The execution timer waits for its provider. */
export function restore(terms: Terms, { isInDoubt, forms, form }: Past): Transition {
  if (isInDoubt) return stay({ phase: 'settled', terms, isInDoubt, unkept: 0, connected: false });
  const { askedAs: interactionId, answer } = form ?? {};
  const state: Detached = {
    phase: 'detached',
    terms,
    forms,
    incoming: undefined,
    interactionId,
    fields: undefined,
    answer,
  };
  if (!form || answer) return stay(state);
  const { request, askedAs } = form;
  return {
    state: { ...state, fields: request.fields ?? [] },
    effects: [
      { type: 'start_timer', timer: 'interaction' },
      { type: 'open_form', form: forms, request, askedAs },
    ],
  };
}

/** The provider is told of the last form, so that it withdraws that one or asks its next, and never asks it again. */
function reattach(state: Detached): Transition {
  const { terms, forms, incoming, interactionId, fields, answer } = state;
  const frame = {
    kind: 'client.capability.reattach',
    invocationId: terms.invocationId,
    interactionId,
  } as const;
  const send: Effect = { type: 'send', frame };
  if (interactionId === undefined) return carryOn(state, incoming, send);
  const asking = {
    phase: 'awaiting_interaction',
    terms,
    forms,
    incoming,
    interactionId,
    fields: fields ?? [],
  } as const;
  return answer ? deliver(asking, answer, send) : { state: asking, effects: [send] };
}

export function whileDetached(state: Detached, event: Event): Transition {
  const { fields } = state;
  const closed = { ...state, fields: undefined };
  const keep = (answer: Answer, ...effects: Effect[]) => ({
    state: { ...closed, answer },
    effects: [STOP_TIMER, ...effects],
  });
  switch (event.type) {
    case 'held':
      return reattach(state);
    case 'cancel':
      return interrupt(state, 'cancelled', event.detail, event.cause);
    case 'deadline':
      return interrupt(state, 'timed_out', PAST_DEADLINE);
    case 'connection_lost':
      return fail(state, { code: 'outcome_unknown', reason: 'host_restarted', detail: event.detail }, 'gone');
    case 'answered': {
      if (!fields) return stay(state);
      const answer = answerOf(fields, event.answer);
      return 'code' in answer ? fail(closed, answer, 'gone') : keep(answer);
    }
    case 'handler_failed':
      return fields ? fail(closed, handlerFailure(event.error), 'gone') : stay(state);
    case 'timer':
      return fields && event.timer === 'interaction' ? keep(...EXPIRED) : stay(state);
    default:
      return stay(state);
  }
}
