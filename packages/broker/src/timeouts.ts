import type { Timeouts } from './options.js';

/** Says what is wrong with a duration that a timer would misread, such as NaN or a string. */
export function checkDuration(name: string, ms: unknown): string | undefined {
  if (ms === undefined || (typeof ms === 'number' && ms >= 0)) return undefined;
  return `${name} must be a number of milliseconds, 0 or more (Infinity turns it off), not ${String(ms)}`;
}

export function checkTimeouts({ timeoutMs, interactionTimeoutMs, deadlineMs }: Timeouts): string | undefined {
  return (
    checkDuration('timeoutMs', timeoutMs) ??
    checkDuration('interactionTimeoutMs', interactionTimeoutMs) ??
    checkDuration('deadlineMs', deadlineMs)
  );
}
