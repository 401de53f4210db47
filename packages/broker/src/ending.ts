import { describeLimit, type Failure, type Limits, type Ran } from '#protocol';
import { type Effect, STOP_TIMER, say, type Transition } from './events.js';
import {
  type Detached,
  type Draining,
  hasOpenForm,
  isCommitted,
  type Live,
  PERMISSION_PROMPT,
  type State,
  type Terms,
  type Withdrawing,
} from './state.js';

/** What the provider is owed when a call fails: a `cancel` if it is still working, and a `release` if it is there. */
type Provider = 'working' | 'finished' | 'gone';

export const PAST_DEADLINE = 'the call passed its deadlineMs';

export const LET_GO: Effect = { type: 'let_go' };

/** Ends a call that has no prompt open. `release` is the last frame it sends, unless that must wait. */
export function finish(state: State, outcome: Effect, connected = true): Transition {
  const { terms } = state;
  const isInDoubt =
    terms.canReconcile === true && outcome.type === 'reject' && outcome.failure.code === 'outcome_unknown';
  if (!isInDoubt && !terms.isDurable)
    return {
      state: { phase: 'ended', terms },
      effects: connected
        ? [STOP_TIMER, say(state, 'client.capability.release'), LET_GO, outcome]
        : [STOP_TIMER, LET_GO, outcome],
    };
  const inquiry = isInDoubt && connected ? [say(state, 'client.capability.inquire')] : [];
  const keeping = keepingOf(terms);
  return {
    state: { phase: 'settled', terms, isInDoubt, unkept: keeping.length, connected },
    effects: [STOP_TIMER, ...inquiry, LET_GO, outcome, ...keeping],
  };
}

/** A provider forgets a durable call only once what it said is on disk. */
export const keepingOf = ({ isDurable }: Terms): Effect[] => (isDurable ? [{ type: 'await_kept' }] : []);

/** Decides that the call has failed. If a person is looking at a prompt, it is withdrawn first. */
export function fail(state: Live | Detached | Draining, failure: Failure, provider: Provider): Transition {
  const { terms } = state;
  const reject: Effect = { type: 'reject', failure };
  if (state.phase === 'draining') return { state: { phase: 'ended', terms }, effects: [reject] };

  const connected = provider !== 'gone' && state.phase !== 'detached';
  const cancel = connected && provider === 'working' ? [say(state, 'client.capability.cancel')] : [];
  if (state.phase === 'dispatched' || (state.phase !== 'admitting' && !hasOpenForm(state))) {
    const ending = finish(state, reject, connected);
    return { state: ending.state, effects: [...cancel, ...ending.effects] };
  }
  const prompt = state.phase === 'admitting' ? PERMISSION_PROMPT : state.forms;
  return {
    state: { phase: 'withdrawing', terms, prompt, failure, connected },
    effects: [
      ...cancel,
      { type: 'start_timer', timer: 'withdrawal' },
      { type: 'abort_prompt', why: failure.detail },
    ],
  };
}

/** The prompt has closed, or has been waited for long enough. */
export function finishWithdrawal(state: Withdrawing): Transition {
  return finish(state, { type: 'reject', failure: state.failure }, state.connected);
}

const UNADMITTED = {
  cancelled: 'cancelled',
  timed_out: 'timed_out',
  connection_lost: 'capability_lost',
  delivery_failed: 'capability_lost',
} as const;

/** The call is cut short from outside. Admission alone decides whether we can vouch that the tool did not run. */
export function interrupt(
  state: Live | Detached | Draining,
  reason: keyof typeof UNADMITTED,
  detail: string,
  cause?: unknown,
): Transition {
  const failure: Failure = isCommitted(state)
    ? { code: 'outcome_unknown', reason, detail, cause }
    : { code: UNADMITTED[reason], detail, cause };
  return fail(state, failure, reason === 'connection_lost' ? 'gone' : 'working');
}

export function violation(state: Live, problem: string): Transition {
  const ran: Ran = isCommitted(state) ? 'maybe' : 'no';
  return fail(
    state,
    { code: 'protocol_violation', ran, detail: `the provider broke the protocol: ${problem}` },
    'working',
  );
}

/** The running tool produced more than a limit allows. */
export function overLimit(state: Live, what: string, limit: keyof Limits): Transition {
  const detail = `${what} is over ${describeLimit(state.terms.limits, limit)}`;
  return fail(state, { code: 'limit_exceeded', ran: 'yes', detail }, 'working');
}
