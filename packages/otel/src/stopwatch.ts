import type { RecordedCall } from '#host';

/** In seconds. What is neither a person's nor the provider's is the host's: rules, writes, queues and restarts. */
export interface Times {
  readonly total: number;
  readonly person: number;
  readonly provider: number;
}

type Party = 'person' | 'provider' | 'host';

function awaitedBy({ phase, interactionId, decision, admitted }: RecordedCall): Party {
  if (interactionId !== undefined) return 'person';
  switch (phase) {
    case 'awaiting_permission':
      return decision ? 'host' : 'person';
    case 'judging':
      // A call that an earlier life of the host admitted has no other phase until its provider is back.
      return admitted ? 'provider' : 'host';
    case 'admitting':
    case 'withdrawing':
      return 'host';
    default:
      return 'provider';
  }
}

/** Gives each moment of a call to whoever it was waiting for. */
export class Stopwatch {
  readonly #spentMs = { person: 0, provider: 0, host: 0 };
  #party: Party;
  #since: number;

  constructor(call: RecordedCall, now: number) {
    this.#party = awaitedBy(call);
    this.#since = now;
  }

  /** Call it after each change of the record. */
  lap(call: RecordedCall, now: number): Times {
    this.#spentMs[this.#party] += now - this.#since;
    this.#party = awaitedBy(call);
    this.#since = now;
    const { person, provider, host } = this.#spentMs;
    return { total: (person + provider + host) / 1000, person: person / 1000, provider: provider / 1000 };
  }
}
