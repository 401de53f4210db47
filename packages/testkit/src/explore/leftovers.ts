import { InvocationBroker } from 'capbroker/broker';
import { FORGERIES, type Forgery, forge } from '../fuzz/forgeries.js';
import { type ModelTerms, newModel } from '../fuzz/model-state.js';
import { ManualClock } from '../manual-clock.js';
import type { Counterexample } from './graph.js';
import { CONNECTION_LOST } from './moves.js';

const registration = { connectionId: '1', registrationId: '1' };
const invocationId = 'call';
const never = () => new Promise<never>(() => {});

function leavesSomething(terms: ModelTerms, frames: readonly Forgery[]): boolean {
  const { limits } = terms;
  const clock = new ManualClock();
  const broker = new InvocationBroker({
    limits,
    senderFor: () => ({ send: never }),
    scheduleTimeout: clock.scheduleTimeout,
  });
  const descriptor = { name: 'tool', inputSchema: {}, readOnly: terms.admittedAtOnce };
  broker
    .invoke({
      invocationId,
      registration,
      binding: { offerId: '1', hostPathAccess: 'none', descriptor },
      args: {},
      admit: terms.asksPermission ? never : undefined,
      requestInteraction: terms.hasFormHandler ? never : undefined,
      onChunk: terms.hasConsumer ? never : undefined,
      resetTimeoutOnProgress: terms.resetOnProgress,
    })
    .catch(() => {});
  for (const name of frames)
    broker.accept(registration.connectionId, forge(name, invocationId, newModel(), limits));
  void broker.releaseConnection(registration.connectionId);
  clock.advance(limits.withdrawalMs);
  return broker.size > 0 || broker.holdsRegistration(registration) || clock.pending().length > 0;
}

/**
 * Ends a call of this kind in the real broker, after each frame that can follow its acceptance. `step` knows
 * nothing of the broker's tables and a host does not show them, so only here can a leak in them be seen.
 */
export function findLeftover(terms: ModelTerms): Counterexample | undefined {
  const opening: Forgery[] = terms.admittedAtOnce ? [] : ['accepted'];
  const frames = FORGERIES.map((name) => [...opening, name]).find((some) => leavesSomething(terms, some));
  const { limits: _limits, ...kind } = terms;
  return (
    frames && {
      invariant: 'nothing-left',
      message: 'the broker still holds a call that has ended',
      terms: kind,
      events: [...frames, CONNECTION_LOST],
    }
  );
}
