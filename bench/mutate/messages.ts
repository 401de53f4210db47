import * as z from 'zod';

export const FINDERS = ['fuzzer', 'explorer'] as const;
export type Finder = (typeof FINDERS)[number];

/** What a probe tells the process that started it, a line at a time. */
export const messageSchema = z.discriminatedUnion('is', [
  z.object({ is: z.literal('alive') }),
  z.object({ is: z.literal('looping') }),
  z.object({
    is: z.literal('passed'),
    always: z.array(z.string()),
    bySeed: z.array(z.tuple([z.int(), z.array(z.string())])),
  }),
  z.object({ is: z.literal('failed'), invariant: z.string(), message: z.string(), seed: z.int().optional() }),
]);
export type Message = z.output<typeof messageSchema>;
