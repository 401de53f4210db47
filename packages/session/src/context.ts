import type { Host } from 'capbroker/host';
import type { Core, Restorer } from '#host';
import type { Clock, Log } from '#protocol';
import type { Changes } from './changes.js';
import type { Fingerprints } from './fingerprints.js';
import type { SessionLimits } from './limits.js';
import type { SessionsOptions } from './options.js';
import type { Store } from './store/store.js';

/** What the parts of one session server share. */
export interface Context {
  readonly host: Host;
  readonly core: Core;
  readonly restorer: Restorer;
  readonly options: SessionsOptions;
  /** Whether the host's own handlers are shown the sessions' requests too. */
  readonly alsoAsksHost: boolean;
  readonly store: Store;
  readonly changes: Changes;
  readonly fingerprints: Fingerprints;
  readonly limits: SessionLimits;
  readonly clock: Clock;
  readonly log: Log;
}

/** Why a session takes no more work. */
export type Closing = 'deleted' | 'shutdown';
