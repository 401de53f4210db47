import type { Host } from 'capbroker/host';
import type { Limits } from '#protocol';
import type { ManualClock } from '../manual-clock.js';
import type { Invariant } from './invariants.js';
import type { Own } from './own-setting.js';
import type { TraceEntry } from './trace.js';
import type { Setup } from './transcript.js';

/** What one simulation is played in. */
export interface Setting {
  readonly setup: Setup;
  readonly host: Host;
  readonly clock: ManualClock;
  readonly limits: Limits;
  /** The user's own code. Provider `a` publishes its tools in place of the puppets. */
  readonly own: Own | undefined;
  /** Kept in a replay, and for a user's own code, which may not fail twice. */
  readonly trace: TraceEntry[] | undefined;
  /** Pairs of a phase and an event that came in it. */
  readonly reached: Set<string>;
  /** Records the run's first violation. It cannot throw, since the host would contain that. */
  flag(invariant: Invariant, message: string, kind?: string): void;
}

/** So that both are tried, a rogue that speaks JSON sends the frames of these without having asked for them. */
export const rogueFeatures = ({ encoding }: Setup): string[] =>
  encoding === 'cbor' ? ['not_begun', 'reconcile', 'reattach'] : [];
