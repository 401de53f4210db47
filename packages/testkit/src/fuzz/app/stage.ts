import type { Host } from 'capbroker/host';
import type { Limits } from '#protocol';
import type { ManualClock } from '../../manual-clock.js';
import type { Invariant } from '../invariants.js';
import type { Setup } from './transcript.js';

/** What every part of a run shares. */
export interface Stage {
  readonly setup: Setup;
  readonly host: Host;
  readonly clock: ManualClock;
  readonly limits: Limits;
  flag(invariant: Invariant, message: string): void;
  /** Flags unless `seen` is the same as `due`. */
  expect(invariant: Invariant, what: string, seen: unknown, due: unknown): void;
  note(from: string, to: string, text: string): void;
}
