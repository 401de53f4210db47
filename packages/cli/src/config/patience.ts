// Apps give each server its own time limits, and a host has one of each for all. It takes the longest,
// so that nothing is cut off sooner than its app would.
import * as z from 'zod';
import { DEFAULT_TIMEOUT_MS, defaultLimits } from '#protocol';
import { numeral } from './settings.js';

/** The longest that a timer can wait. */
const LONGEST_MS = 2 ** 31 - 1;

const time = numeral((value) => value >= 0, 'must be a number').nullish();

export const patienceSchema = z.object({
  // Other apps write "30s" here, and such an entry has always started.
  timeout: time.catch(undefined),
  tool_timeout_sec: time,
  startup_timeout_sec: time,
  startup_timeout_ms: time,
});

/** A time limit that one entry asks for. */
export interface Wish {
  readonly limit: 'timeoutMs' | 'startupMs';
  readonly key: string;
  readonly ms: number;
}

export function wishesOf(written: z.output<typeof patienceSchema>, timeoutUnit = 1): Wish[] {
  const wish = (limit: Wish['limit'], key: keyof typeof written, unit: number): Wish[] => {
    const given = written[key];
    return given ? [{ limit, key, ms: Math.min(Math.ceil(given * unit), LONGEST_MS) }] : [];
  };
  return [
    ...wish('timeoutMs', 'timeout', timeoutUnit),
    ...wish('timeoutMs', 'tool_timeout_sec', 1000),
    ...wish('startupMs', 'startup_timeout_sec', 1000),
    ...wish('startupMs', 'startup_timeout_ms', 1),
  ];
}

/** The host's limits where the wishes raise them, and a warning for each limit on a call that is not kept as written. */
export function grant(
  wishes: readonly (Wish & { readonly where: string })[],
  ownTimeoutMs: number | undefined,
) {
  const longest = (wanted: Wish['limit'], usual: number) => {
    const most = wishes.reduce(
      (most, { limit, ms }) => (limit === wanted ? Math.max(most, ms) : most),
      usual,
    );
    return most > usual ? most : undefined;
  };
  const timeoutMs = ownTimeoutMs ?? longest('timeoutMs', DEFAULT_TIMEOUT_MS);
  const actual = timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const told = actual === Infinity ? 'no time limit' : `${actual} ms`;
  return {
    timeoutMs,
    startupMs: longest('startupMs', defaultLimits.startupMs),
    warnings: wishes
      .filter(({ limit, ms }) => limit === 'timeoutMs' && ms !== actual)
      .map(
        ({ where, key }) =>
          `${where}: "${key}" has no effect here. Every call has ${told}; "timeouts" sets that.`,
      ),
  };
}
