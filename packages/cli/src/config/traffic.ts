import type { Call, Host } from 'capbroker/host';
import { CallTable, systemClock, waitAtMost } from '#protocol';

/** A call of a service waits for no person, and may be one that never ends. */
const SERVICE_MS = 5_000;

interface Flight {
  readonly call: Call;
  /** Those who wait for its end. */
  readonly waiters: (() => void)[];
}

/** The calls that are in flight on a host. */
export class Traffic {
  readonly #flights = new CallTable<Flight>();

  constructor(host: Host) {
    // A call from an earlier life of the host is not started again.
    for (const event of ['call_started', 'call_phase', 'permission_request', 'interaction_request'] as const)
      host.on(event, ({ call }) => this.#add(call));
    for (const event of ['call_ended', 'call_parked'] as const)
      host.on(event, ({ call: { invocationId } }) => {
        for (const wake of this.#flights.get(invocationId)?.waiters ?? []) wake();
        this.#flights.delete(invocationId);
      });
  }

  /** Resolves when the calls that a provider has now have ended. Undefined if it has none of a tool. */
  tools(provider: string): Promise<unknown> | undefined {
    const ends = this.#endsOf(provider, false);
    return ends.length > 0 ? Promise.all(ends) : undefined;
  }

  /** Gives the calls of a provider's services a moment to end. */
  services(provider: string): Promise<unknown> {
    return waitAtMost(systemClock, Promise.all(this.#endsOf(provider, true)), SERVICE_MS, 'drain');
  }

  #endsOf(provider: string, ofServices: boolean): Promise<void>[] {
    return this.#flights
      .all()
      .filter(({ call }) => call.provider === provider && (call.service !== undefined) === ofServices)
      .map(({ waiters }) => new Promise((resolve) => waiters.push(resolve)));
  }

  #add(call: Call): void {
    if (!this.#flights.has(call.invocationId)) this.#flights.set(call.invocationId, { call, waiters: [] });
  }
}
