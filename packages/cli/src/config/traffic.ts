import type { Call, Host } from 'capbroker/host';
import { systemClock, waitAtMost } from '#protocol';

/** A call of a service waits for no person, and may be one that never ends. */
const SERVICE_MS = 5_000;

interface Flight {
  readonly call: Call;
  readonly ended: Promise<void>;
  end(): void;
}

/** The calls that are in flight on a host. */
export class Traffic {
  readonly #flights = new Map<string, Flight>();

  constructor(host: Host) {
    // A call from an earlier life of the host is not started again.
    for (const event of ['call_started', 'call_phase', 'permission_request', 'interaction_request'] as const)
      host.on(event, ({ call }) => this.#add(call));
    for (const event of ['call_ended', 'call_parked'] as const)
      host.on(event, ({ call: { invocationId } }) => {
        this.#flights.get(invocationId)?.end();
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
    return [...this.#flights.values()]
      .filter(({ call }) => call.provider === provider && (call.service !== undefined) === ofServices)
      .map(({ ended }) => ended);
  }

  #add(call: Call): void {
    if (this.#flights.has(call.invocationId)) return;
    let end = () => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#flights.set(call.invocationId, { call, ended, end });
  }
}
