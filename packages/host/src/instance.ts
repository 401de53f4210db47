import type { ConnectionError, Link } from '#protocol';
import type { Identity } from './names.js';

/** One connected process of a provider, as its registrations and the calls routed to it know it. */
export interface Instance extends Identity {
  readonly id: string;
  readonly instance: string;
  readonly link: Link;
  /** Why its link ended, once it has. */
  readonly ended: ConnectionError | undefined;
  /** Tells the provider to drop a replaced registration once nothing needs it. */
  releaseIfUnused(registrationId: string): void;
}
