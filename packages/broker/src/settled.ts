// A call whose caller has its outcome, and whose provider still has the call.
import { errorFor, type FrameOf, messageOf } from '#protocol';
import { keepingOf } from './ending.js';
import { type Effect, type Event, say, stay, type Transition } from './events.js';
import type { Reconciliation } from './options.js';
import type { Settled } from './state.js';

/** Releases the provider once nothing more is to be learnt or stored. */
function goOn(state: Settled, ...effects: Effect[]): Transition {
  if (state.isInDoubt || state.unkept > 0) return { state, effects };
  const release = state.connected ? [say(state, 'client.capability.release')] : [];
  return { state: { phase: 'ended', terms: state.terms }, effects: [...release, ...effects] };
}

export function whileSettled(state: Settled, event: Event): Transition {
  switch (event.type) {
    case 'frame': {
      const { frame } = event;
      if (frame.kind !== 'client.capability.reconciled' || !state.isInDoubt) return stay(state);
      if (frame.ran === 'maybe') return goOn({ ...state, isInDoubt: false });
      const keeping = keepingOf(state.terms);
      const next = { ...state, isInDoubt: false, unkept: state.unkept + keeping.length };
      return goOn(next, { type: 'report_reconciled', frame }, ...keeping);
    }
    case 'kept':
      return goOn({ ...state, unkept: state.unkept - 1 });
    case 'connection_lost':
      return stay({ ...state, connected: false });
    case 'held': {
      const inquiry = state.isInDoubt ? [say(state, 'client.capability.inquire')] : [];
      return goOn({ ...state, connected: true }, ...inquiry);
    }
    case 'malformed_frame':
    case 'abandon':
      return goOn({ ...state, isInDoubt: false });
    default:
      return stay(state);
  }
}

/** What a provider's `yes` or `no` comes to. Whatever it says of an error, that has the same `ran`. */
export function reconciliationOf(
  label: string,
  { ran, result, message }: FrameOf<'reconciled'>,
): Reconciliation {
  const code = ran === 'yes' ? 'provider_failed' : 'provider_rejected';
  if (ran === 'yes' && result) return { ran, result };
  const error = message === undefined ? undefined : errorFor(label, { code, detail: messageOf(message) });
  return { ran: ran === 'yes' ? ran : 'no', ...(error && { error }) };
}
