import { describeLimit, type Limits, type Room } from '#protocol';

const MiB = 1024 * 1024;
/** V8 makes no longer string. */
const LONGEST_STRING = 500 * MiB;

/** With room for base64, so that a result just over the limit fails its own call and no other. */
export const roomFor = (what: string, limits: Limits): Room => ({
  bytes: Math.min(LONGEST_STRING, 2 * limits.maxResultBytes + 64 * MiB),
  complaint: `it wrote ${what} far over ${describeLimit(limits, 'maxResultBytes')}`,
});
