import type { AppCall } from './call.js';
import type { Stage } from './stage.js';
import type { Hook } from './transcript.js';

/** The stage, with its calls. */
export interface World extends Stage {
  readonly calls: ReadonlyMap<number, AppCall>;
  /** Whether the host has been told to close, and whether it has stopped waiting for people. */
  readonly isClosing: boolean;
  readonly isDeserted: boolean;
  /** The call that these arguments are of. */
  callOf(args: unknown): AppCall | undefined;
  /** Springs a trap that waits here, if one does. With `mayFail` it may throw, or give a rejection to return. */
  spring(hook: Hook, call?: AppCall, mayFail?: boolean): Promise<never> | undefined;
  /** The host must now log an error that quotes this. */
  expectLog(text: string): void;
}
