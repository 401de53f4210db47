// An entry may ask for more time than the host gives, but not for less: apps disagree on whether `timeout` is in
// seconds or milliseconds, and a wrong guess would cut every call short.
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

/** The limits that one entry raises, and why each wish about a call that is not met is not. */
export function grant(wishes: readonly Wish[], hostTimeoutMs: number | undefined) {
  const raised = (wanted: Wish['limit'], usual: number) => {
    const most = Math.max(usual, ...wishes.filter(({ limit }) => limit === wanted).map(({ ms }) => ms));
    return most > usual ? most : undefined;
  };
  const timeoutMs = hostTimeoutMs === undefined ? raised('timeoutMs', DEFAULT_TIMEOUT_MS) : undefined;
  const actual = timeoutMs ?? hostTimeoutMs ?? DEFAULT_TIMEOUT_MS;
  const told = actual === Infinity ? 'no time limit' : `${actual} ms`;
  return {
    limits: { timeoutMs, startupMs: raised('startupMs', defaultLimits.startupMs) },
    unmet: wishes
      .filter(({ limit, ms }) => limit === 'timeoutMs' && ms !== actual)
      .map(({ key }) => ({ key, why: `Its calls have ${told}; "timeouts" sets that.` })),
  };
}
