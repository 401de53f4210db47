import type { Host } from 'capbroker/host';
import type { Tool } from 'capbroker/provider';
import type { Limits } from '#protocol';
import type { ManualClock } from '../manual-clock.js';
import type { Invariant } from './invariants.js';
import type { TraceEntry } from './trace.js';
import type { Setup } from './transcript.js';
import type { WatchedCall } from './watched-call.js';

/** What the parts of one simulation share. */
export interface World {
  readonly setup: Setup;
  readonly host: Host;
  readonly clock: ManualClock;
  readonly limits: Limits;
  /** The user's own tools, which provider `a` publishes in place of the puppets. */
  readonly tools: readonly Tool[] | undefined;
  readonly calls: Map<number, WatchedCall>;
  readonly callsById: Map<unknown, WatchedCall>;
  /** Kept only in a replay. */
  readonly trace: TraceEntry[] | undefined;
  /** Pairs of a phase and an event that came in it. */
  readonly reached: Set<string>;
  /** Records the run's first violation. It cannot throw, since the host would contain that. */
  flag(invariant: Invariant, message: string): void;
}
