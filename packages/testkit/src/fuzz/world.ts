import type { Setting } from './setting.js';
import type { WatchedCall } from './watched-call.js';

/** What the parts of one simulation share. */
export interface World extends Setting {
  readonly calls: Map<number, WatchedCall>;
  readonly callsById: Map<unknown, WatchedCall>;
}
