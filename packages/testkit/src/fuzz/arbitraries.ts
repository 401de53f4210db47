import fc from 'fast-check';
import { defaultLimits, type RawFrame } from '#protocol';
import { TROUBLES, type Trouble } from './choose.js';
import { FORGERIES, forge } from './forgeries.js';
import type { Setup } from './transcript.js';

/** The makings of one run. Each number picks the next step from among those that are possible at that moment. */
export interface Schedule {
  readonly setup: Setup;
  readonly troubles: readonly Trouble[];
  readonly choices: readonly number[];
}

/** Any schedule, for a fast-check property. */
export const scheduleArbitrary: fc.Arbitrary<Schedule> = fc.noBias(
  fc.record({
    setup: fc.record(
      {
        b: fc.constantFrom('rogue', 'rogue', 'honest', 'absent'),
        encoding: fc.constantFrom('cbor', 'json'),
        slowWrites: fc.constantFrom(false, false, true),
      },
      { noNullPrototype: true },
    ),
    troubles: fc.subarray([...TROUBLES]),
    choices: fc.array(fc.noShrink(fc.integer()), { minLength: 4, maxLength: 60, size: 'max' }),
  }),
);

/** Any frame that a provider might send about a call, in or out of order, valid or not. For `broker.accept`. */
export function providerFrameArbitrary(invocationId: string): fc.Arbitrary<RawFrame> {
  return fc
    .tuple(fc.constantFrom(...FORGERIES), fc.nat(2), fc.nat(3))
    .map(([name, forms, chunks]) =>
      forge(
        name,
        invocationId,
        { open: null, forms, result: { stream: false, declared: null, chunks, bytes: 5 * chunks } },
        defaultLimits,
      ),
    );
}
