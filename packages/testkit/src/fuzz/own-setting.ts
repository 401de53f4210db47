import type { Tool } from 'capbroker/provider';
import type { Invariant } from './invariants.js';
import type { OwnCode } from './own-code.js';
import { OwnHost } from './own-host.js';
import { OwnWork, type Patience } from './own-work.js';

/** A user's own code, within one run. */
export interface Own {
  readonly code: OwnCode;
  readonly tools: readonly Tool[];
  readonly work: OwnWork;
  readonly host: OwnHost;
}

export function ownOf(
  code: OwnCode,
  patience: Patience,
  flag: (invariant: Invariant, message: string) => void,
): Own | undefined {
  const work = new OwnWork(patience);
  const host = new OwnHost(code, work, (message) => flag('host-bug', message));
  return code.tools && { code, tools: code.tools, work, host };
}
