import type { ConnectionError, Link } from '#protocol';
import type { Gate } from './gate.js';
import type { Identity } from './names.js';
import type { Source } from './record/target.js';
import type { ProviderHealth } from './types.js';

/** How a provider that the host starts or dials is doing. */
export interface Standing {
  readonly name: string;
  readonly sessionId: string | undefined;
  readonly state: ProviderHealth['state'] | 'closed';
  readonly reason: string | undefined;
  readonly gate: Gate | undefined;
  /** Stands in for the host's own, in calls to this provider. */
  readonly timeoutMs: number | undefined;
}

/** One connected process of a provider, as its registrations and the calls routed to it know it. */
export interface Instance extends Omit<Identity, 'provenance'>, Source {
  readonly id: string;
  readonly instance: string;
  readonly link: Link;
  /** Why its link ended, once it has. */
  readonly ended: ConnectionError | undefined;
  /** Set if the host starts or dials its provider. */
  readonly ward: Standing | undefined;
  /** Takes its tools off the list until it next registers. Its calls go on. */
  withdraw(): void;
  /** Tells the provider to drop a replaced registration once nothing needs it. */
  releaseIfUnused(registrationId: string): void;
}
